import pytest
from streamlit.testing.v1 import AppTest

from biascore.errors import ModelError
from biascore.models import hub, inference_queue, memory, registry
from biascore.models.cache import MODEL_CACHE
from biascore.models.memory import BUDGET_SETTING, budget_megabytes
from biascore.storage.paths import APP

MB = 10**6


@pytest.fixture
def system(tmp_path, monkeypatch):
    """Writes the files in which Linux tells of a process's control groups."""
    monkeypatch.setattr(memory, "_ROOT", tmp_path)
    monkeypatch.delenv(BUDGET_SETTING, raising=False)

    def write(groups, limits):
        files = {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
        for name, content in {"proc/self/cgroup": groups, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{content}\n")

    return write


@pytest.mark.parametrize(
    ("groups", "limits", "budget"),
    [
        ("0::/", {"memory.max": 690 * MB}, 140),
        ("0::/", {"memory.max": "max"}, 1100),
        ("0::/", {"memory.max": 2700 * MB}, 1100),
        ("0::/pod/app", {"pod/app/memory.max": "max", "pod/memory.max": 1200 * MB}, 650),
        ("5:cpu:/a\n4:memory:/a\n0::/", {"memory/a/memory.limit_in_bytes": 690 * MB}, 140),
        ("4:memory:/docker/hidden", {"memory/memory.limit_in_bytes": 690 * MB}, 140),
    ],
)
def test_the_budget_is_what_a_containers_limit_leaves(system, groups, limits, budget):
    system(groups, limits)
    assert budget_megabytes() == budget


def test_a_system_with_no_control_groups_has_the_usual_budget(system):
    assert budget_megabytes() == 1100


def test_the_smallest_budget_holds_the_default_model(system):
    system("0::/", {"memory.max": 512 * MB})
    weights, _ = registry.weight_files(str(registry.detector_folder(registry.DEFAULT)))
    assert sum(file.stat().st_size for file in weights) < budget_megabytes() * MB


def test_the_host_sets_the_budget(system, monkeypatch):
    system("0::/", {"memory.max": 690 * MB})
    monkeypatch.setenv(BUDGET_SETTING, " 600 ")
    assert budget_megabytes() == 600
    monkeypatch.setenv(BUDGET_SETTING, "1 GB")
    with pytest.raises(ModelError, match="whole number"):
        budget_megabytes()


def test_a_page_whose_models_cannot_fit_says_so_before_any_download(system, monkeypatch):
    system("0::/", {"memory.max": 690 * MB})
    monkeypatch.setattr(hub, "fetch", lambda *_, **__: pytest.fail("A download began."))
    monkeypatch.setattr(MODEL_CACHE, "megabytes", None)  # The page sets these two for good.
    monkeypatch.setattr(inference_queue, "_enabled", False)
    page = AppTest.from_file(APP / "pages" / "1_Attention.py", default_timeout=60).run()
    assert not page.exception
    assert "would take 500 MB" in page.error[0].value
    assert "allows 140" in page.error[0].value
