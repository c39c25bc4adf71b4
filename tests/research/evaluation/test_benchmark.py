from biascore.models.encoder import Encoder
from biascore.research.evaluation import benchmark

TEXT = "The mayor gave a reckless plan. The board gave its annual report."


def test_the_share_outside_the_model_counts_only_time_in_its_layers(monkeypatch):
    setup, run = benchmark.Setup(device="cpu"), Encoder.run
    benchmark._warm_job(benchmark.OURS, setup)
    # The clock is read at the start, on each side of the one batch, and at the end.
    monkeypatch.setattr(benchmark, "perf_counter", iter([0, 1, 9, 10]).__next__)
    assert round(benchmark._outside_share(setup, [TEXT]), 6) == 0.2
    assert Encoder.run is run


def test_a_model_that_transformers_runs_has_no_such_share(tiny_detector):
    setup = benchmark.Setup(detector=str(tiny_detector), device="cpu")
    assert benchmark._outside_share(setup, [TEXT]) is None


def test_the_command_times_three_ways(cli, tiny_base, tmp_path):
    (story := tmp_path / "story.txt").write_text(TEXT)
    status, output, _ = cli("benchmark", story, "--base", tiny_base, "--rounds", 1)
    assert status == 0
    assert "Articles: 1. Sentences: 2." in output
    assert all(f"\n{way} " in output for way in (benchmark.PAPER, benchmark.PLAIN, benchmark.OURS))
    assert "outside the model's layers" in output
