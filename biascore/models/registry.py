"""From a name, hub id or folder to a loaded model."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal
from weakref import WeakValueDictionary

from biascore.errors import ModelError
from biascore.models.manifest import USUAL_THRESHOLD, is_ours, read_manifest, threshold_of
from biascore.paths import MODELS

if TYPE_CHECKING:
    from biascore.models.bundled import BundledModel
    from biascore.models.checkpoints import CheckpointDetector, CheckpointTypes

DEFAULT = "biascore"
REPRODUCTIONS = ("bias-detector-repro", "da-roberta-repro")
PUBLISHED = ("bias-detector", "da-roberta")


@dataclass(frozen=True)
class NamedModel:
    source: str
    origin: Literal["bundled", "published", "added"]
    description: str
    multi_label: bool = False  # known from its paper, whatever its config says


def _bundled(name: str, description: str) -> NamedModel:
    return NamedModel(str(MODELS / name), "bundled", description)


def _published(source: str, makers: str, *, multi_label: bool = False) -> NamedModel:
    return NamedModel(source, "published", f"The published weights of {makers}", multi_label)


_OURS = _bundled(DEFAULT, "Our own weights, and the only ones that mark loaded words")
_DETECTORS = {
    DEFAULT: _OURS,
    REPRODUCTIONS[0]: _bundled(REPRODUCTIONS[0], "Our own weights, after the bias-detector recipe"),
    REPRODUCTIONS[1]: _bundled(REPRODUCTIONS[1], "Our own weights, after the DA-RoBERTa recipe"),
    PUBLISHED[0]: _published("himel7/bias-detector", "Ghosh, Mosharafa and Groh"),
    PUBLISHED[1]: _published("mediabiasgroup/da-roberta-babe-ft", "Krieger et al."),
}
_TYPE_MODELS = {
    DEFAULT: _OURS,
    "bias-type-classifier": _published(
        "maximuspowers/bias-type-classifier", "Powers et al.", multi_label=True
    ),
}


def named_detectors() -> dict[str, NamedModel]:
    return _with_added(_DETECTORS, "BIASCORE_DETECTORS")


def named_type_models() -> dict[str, NamedModel]:
    return _with_added(_TYPE_MODELS, "BIASCORE_TYPE_MODELS")


def _with_added(built_in: dict[str, NamedModel], setting: str) -> dict[str, NamedModel]:
    models = dict(built_in)
    for entry in filter(str.strip, os.environ.get(setting, "").split(",")):
        name, _, source = (part.strip() for part in entry.partition("="))
        if not name or not source or name in models:
            raise ModelError(
                f"{setting} has {entry.strip()!r}. Write each entry as NAME=SOURCE, with a name "
                "that is not taken, and commas between entries."
            )
        models[name] = NamedModel(source, "added", "Added by whoever runs this copy")
    return models


def detector_folder(name: str) -> Path:
    """Where the detector lies if it is local. For a hub id, the path does not exist."""
    return Path(_resolve(name, named_detectors()).source)


def default_threshold(name: str) -> float:
    """Without loading the model. An uploaded review can name anything, so only names count."""
    return threshold_of(detector_folder(name)) if name in named_detectors() else USUAL_THRESHOLD


def load_detector(name: str, *, device: str = "auto") -> "BundledModel | CheckpointDetector":
    source = _resolve(name, named_detectors()).source
    if _is_adapter(source):
        return _load_adapter(name, source, device)
    from biascore.models.checkpoints import CheckpointDetector

    return _shared(CheckpointDetector.from_pretrained, str(name), source, device)


def load_type_model(name: str, *, device: str = "auto") -> "BundledModel | CheckpointTypes":
    model = _resolve(name, named_type_models())
    if _is_adapter(model.source):
        if "types" not in read_manifest(Path(model.source)):
            raise ModelError(f"{name} has no type head. Add one with `biascore train-types`.")
        return _load_adapter(name, model.source, device)
    from biascore.models.checkpoints import CheckpointTypes

    return _shared(
        CheckpointTypes.from_pretrained, str(name), model.source, device, model.multi_label
    )


def weight_files(model: NamedModel) -> frozenset[Path]:
    """What loading it will read, downloaded now if need be."""
    from biascore.models.hub import fetch, fetch_checkpoint

    folder, base = Path(model.source), []
    if _is_adapter(model.source):
        manifest = read_manifest(folder)
        base = fetch(
            manifest["recipe"]["base"], ["model.safetensors"], revision=manifest["revision"]
        )
    elif not folder.is_dir():
        folder = fetch_checkpoint(model.source)
    own = list(folder.glob("*.safetensors")) or list(folder.glob("pytorch_model*.bin"))
    return frozenset(own + base)


def _resolve(name: str, named: dict[str, NamedModel]) -> NamedModel:
    name = str(name)
    if name in named:
        return named[name]
    folder = Path(name).expanduser()
    if name and folder.is_dir():
        return NamedModel(str(folder), "added", "")
    if name.count("/") == 1 and not name.startswith((".", "/", "~")):
        return NamedModel(name, "added", "")
    raise ModelError(
        f"There is no model {name!r} for this job. Choose from {', '.join(named)}, "
        "or give a folder or a hub id such as owner/model."
    )


def _is_adapter(source: str) -> bool:
    return is_ours(Path(source)) and bool(read_manifest(Path(source))["recipe"]["layers"])


def _load_adapter(name: str, source: str, device: str) -> "BundledModel":
    from biascore.models.bundled import BundledModel

    return _shared(BundledModel.from_pretrained, str(name), source, device)


_in_use: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()
_locks: dict[tuple[Any, ...], threading.Lock] = {}


def _shared(open_model: Callable[..., Any], name: str, source: str, *rest: Any) -> Any:
    """One copy of a model while anything holds it, unless its files have changed since."""
    changed = max((file.stat().st_mtime_ns for file in Path(source).glob("*")), default=0)
    key = (open_model, name, source, changed, *rest)
    with _locks.setdefault(key, threading.Lock()):
        model = _in_use.get(key)
        if model is None:
            model = _in_use[key] = open_model(name, source, *rest)
        return model
