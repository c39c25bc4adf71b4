"""From a name, hub id or folder to a loaded model."""

import hashlib
import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from biascore.errors import ModelError
from biascore.models.cache import MODEL_CACHE, ModelRequest
from biascore.models.manifest import MANIFEST, is_ours, read_manifest
from biascore.storage.paths import MODELS

if TYPE_CHECKING:
    from biascore.models.adapter_model import AdapterModel
    from biascore.models.checkpoints import CheckpointDetector, CheckpointTypes
    from biascore.models.findings_model import FindingsModel

AnyDetector: TypeAlias = "FindingsModel | AdapterModel | CheckpointDetector"
AnyTypeModel: TypeAlias = "FindingsModel | AdapterModel | CheckpointTypes"

DEFAULT = "biascore"
REPRODUCTIONS = ("bias-detector-repro", "da-roberta-repro")
PUBLISHED = ("bias-detector", "da-roberta")


@dataclass(frozen=True)
class NamedModel:
    source: str
    origin: Literal["bundled", "published", "added"]
    description: str
    multi_label: bool = False  # Its paper says so, whatever its config says.


def _bundled(name: str, about: str) -> NamedModel:
    return NamedModel(str(MODELS / name), "bundled", f"Our own weights, {about}")


def _published(source: str, makers: str, *, multi_label: bool = False) -> NamedModel:
    return NamedModel(source, "published", f"The published weights of {makers}", multi_label)


_DETECTORS = {
    DEFAULT: _bundled(DEFAULT, "and the only ones that give findings"),
    REPRODUCTIONS[0]: _bundled(REPRODUCTIONS[0], "after the bias-detector recipe"),
    REPRODUCTIONS[1]: _bundled(REPRODUCTIONS[1], "after the DA-RoBERTa recipe"),
    PUBLISHED[0]: _published("himel7/bias-detector", "Ghosh, Mosharafa and Groh"),
    PUBLISHED[1]: _published("mediabiasgroup/da-roberta-babe-ft", "Krieger et al."),
}
_TYPE_MODELS = {
    DEFAULT: _DETECTORS[DEFAULT],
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


def load_detector(name: str, *, device: str = "auto") -> AnyDetector:
    return MODEL_CACHE.get(_request(name, device, for_types=False))[0]


def load_pair(detector: str, types: str, *, device: str = "auto") -> tuple[Any, Any]:
    """In one request, so that the cache never drops the one to make room for the other."""
    requests = _request(detector, device, for_types=False), _request(types, device, for_types=True)
    detector_model, type_model = MODEL_CACHE.get(*requests)
    return detector_model, type_model


def fingerprints(detector: str, types: str) -> tuple[str, str]:
    """What the two models' `fingerprint` will be. They are downloaded now, but not loaded."""
    models = _resolve(detector, named_detectors()), _resolve(types, named_type_models())
    return _fingerprint(models[0].source), _fingerprint(models[1].source)


def revisions(detector: str, types: str) -> dict[str, str]:
    """The commit of each of the two models that comes from the hub, by its name."""
    models = _resolve(detector, named_detectors()), _resolve(types, named_type_models())
    commits = {str(detector): revision_of(models[0].source)}
    commits[str(types)] = revision_of(models[1].source)
    return {name: commit for name, commit in commits.items() if commit}


def revision_of(source: str) -> str:
    """Hub ids are not pinned, so results record the commit. A local folder has none."""
    return "" if Path(source).is_dir() else _folder(source).name


def weight_files(source: str) -> tuple[list[Path], list[Path]]:
    """A model's own weights and its base's, downloaded now if need be."""
    folder, base = Path(source), []
    manifest = read_manifest(folder) if is_ours(folder) else None
    if manifest and manifest.recipe and manifest.is_adapter:
        from biascore.models.hub import fetch

        base = fetch(manifest.recipe.base, ["model.safetensors"], revision=manifest.revision)
    return _own_weights(source), base


def _own_weights(source: str) -> list[Path]:
    folder = _folder(source)
    return sorted(folder.glob("*.safetensors")) or sorted(folder.glob("pytorch_model*.bin"))


def _folder(source: str) -> Path:
    """The hub's cache names a model's folder after its commit."""
    if Path(source).is_dir():
        return Path(source)
    if Path(source).is_absolute():
        raise ModelError(f"There is no model in {source}. Restore the folder, or install again.")
    from biascore.models.hub import fetch_checkpoint

    return fetch_checkpoint(source)


def _request(name: str, device: str, *, for_types: bool) -> ModelRequest:
    """Downloads happen here, before the cache is locked, so that nobody else waits for them."""
    from biascore.models.devices import pick_device

    name = str(name)
    model = _resolve(name, named_type_models() if for_types else named_detectors())
    device = str(pick_device(device))
    kind, options = _kind(name, model, for_types)
    own, base = weight_files(model.source)

    def load() -> Any:
        loaded = kind.from_pretrained(name, model.source, device, *options)
        loaded.fingerprint, loaded.revision = _fingerprint(model.source), revision_of(model.source)
        return loaded

    # Every file counts, since older weights can be moved in under a newer manifest.
    files = sorted(filter(Path.is_file, _folder(model.source).iterdir()))
    key = (kind, model.source, tuple(map(_version, files)), device, options)
    return ModelRequest(name, key, frozenset(own + base), load)


def _kind(name: str, model: NamedModel, for_types: bool) -> tuple[Any, tuple[bool, ...]]:
    """Each kind is imported only when it is wanted, since transformers takes seconds."""
    manifest = read_manifest(Path(model.source)) if is_ours(Path(model.source)) else None
    if manifest and manifest.findings:
        from biascore.models.findings_model import FindingsModel

        return FindingsModel, ()
    if manifest and manifest.is_adapter:
        if for_types and not manifest.types:
            raise ModelError(f"{name} has no type head. Name another model for types.")
        from biascore.models.adapter_model import AdapterModel

        return AdapterModel, ()
    from biascore.models.checkpoints import CheckpointDetector, CheckpointTypes

    return (CheckpointTypes, (model.multi_label,)) if for_types else (CheckpointDetector, ())


def _fingerprint(source: str) -> str:
    """The settings count as well as the weights, since they say what each output means."""
    weights = _own_weights(source)
    names = ("config.json", "tokenizer.json", MANIFEST)
    settings = [file.with_name(name) for file in weights[:1] for name in names]
    files = filter(Path.is_file, weights + settings)
    return hashlib.sha256(b"".join(_digest(f, _version(f)) for f in files)).hexdigest()[:16]


@lru_cache(maxsize=64)
def _digest(file: Path, version: object) -> bytes:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def _version(file: Path) -> tuple[int, ...]:
    """A copy can keep a file's size and its time of writing, but not its time of change."""
    facts = file.stat()
    return facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns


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
