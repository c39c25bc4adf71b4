"""The same scoring on the user's Ray cluster. Only the driver reads and writes files."""

import json
import os
from dataclasses import asdict
from typing import Any

import pyarrow as pa

from biascore.errors import BiascoreError, InputError
from biascore.research.collections.articles import Article
from biascore.research.collections.job import Job, Pending, Scored, Scorer

_NO_CLUSTER = (
    "--ray only joins a cluster that is already running. "
    "To use several processes on this machine, give --workers without --ray."
)


class _Worker:
    def __init__(self, job: Job, device: str) -> None:
        self._score = Scorer(job, device)

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        articles = [Article(**fields) for fields in json.loads(row["batch"])]
        return {"number": row["number"], "rows": json.dumps(self._score(articles))}


def _has_cuda() -> bool:
    import torch

    return torch.cuda.is_available()


def score_on_ray(pending: Pending, job: Job, *, address: str, workers: int, device: str) -> Scored:
    """Never starts a cluster: a new one calls cloud metadata addresses, whatever its settings."""
    if address in ("", "auto"):
        address = os.environ.get("RAY_ADDRESS") or "auto"
    if address == "local":
        raise InputError(_NO_CLUSTER)
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        import ray
    except ImportError as error:
        raise InputError("--ray needs Ray. In biascore's folder: pip install '.[ray]'") from error
    try:
        ray.init(address, log_to_driver=False)
    except (ConnectionError, ValueError, ray.exceptions.RayError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"Ray at {address!r} could not be joined: {cause} {_NO_CLUSTER}"
        ) from error
    try:
        ray.data.DataContext.get_current().enable_progress_bars = False
        resources = ray.cluster_resources()
        on_gpu = device.startswith("cuda")
        if device == "auto" and "GPU" in resources:  # Ray counts Apple's too.
            on_gpu = ray.get(ray.remote(num_gpus=1)(_has_cuda).remote())
        if resources.get(kind := "GPU" if on_gpu else "CPU", 0) < workers:
            raise InputError(f"Ray has fewer than {workers} {kind}s. Lower --workers.")
        # Batches wait in Ray's object store, which spills to disk.
        blocks = [
            ray.put(
                pa.table({"number": [number], "batch": [json.dumps([asdict(a) for a in batch])]})
            )
            for number, batch in pending
        ]
        if not blocks:
            return
        scored = ray.data.from_arrow_refs(blocks).map(
            _Worker,
            fn_constructor_args=(job, "cuda" if on_gpu else device),
            compute=ray.data.ActorPoolStrategy(size=workers),
            num_cpus=1,
            num_gpus=int(on_gpu),
        )
        for row in scored.iter_rows():
            yield int(row["number"]), json.loads(row["rows"])
    except (ConnectionError, ray.exceptions.RayError) as error:
        cause = str(error).strip().rpartition("\n")[2]
        raise BiascoreError(
            f"Ray stopped: {cause} Check that the cluster is up and "
            "that every node has biascore and the model. The same command then goes on."
        ) from error
    finally:
        ray.shutdown()
