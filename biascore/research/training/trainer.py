"""The one training loop, with a checkpoint so that a killed fit goes on where it was."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from biascore.storage import atomic, require_same_job

SAVE_EVERY_SECONDS = 60.0  # for each 200 MB of checkpoint, or writing would slow a large model
Batch = TypeVar("Batch")


class Trainer:
    def __init__(
        self,
        network: nn.Module,
        *,
        steps: int,
        learning_rate: float,
        warm_up: float,
        checkpoint: Path,
        job: str,
        mixed_precision: bool = False,
    ) -> None:
        """`job` is a hash of the data and the settings, which a checkpoint must match."""
        self.steps, self.step = steps, 0
        self.history: list[dict[str, float]] = []  # validation scores, an epoch each
        self.best_weights: dict[str, Tensor] = {}
        self._network, self._checkpoint, self._job = network, checkpoint, job
        self._learning_rate, self._warm_up = learning_rate, max(1.0, steps * warm_up)
        self._optimizer = torch.optim.AdamW(network.parameters(), fused=True)
        self._scaler = torch.amp.GradScaler(enabled=mixed_precision)
        self._save_at = time.monotonic() + SAVE_EVERY_SECONDS
        if checkpoint.exists():
            self._restore(torch.load(checkpoint, map_location="cpu"))

    def run(
        self,
        epochs: Sequence[Sequence[Batch]],
        loss_of: Callable[[Batch], Tensor],
        validate: Callable[[], dict[str, float]],
        *,
        best_by: str | None = None,
        patience: float = float("inf"),
    ) -> int:
        """Leaves the network at its best epoch, or else its last, and returns that epoch's number.

        `best_by` names one of `validate`'s scores. Stops after `patience` epochs with none better.
        """

        def best(history: list[dict[str, float]]) -> int:
            if not best_by or not history:
                return len(history)
            return int(np.argmax([scores[best_by] for scores in history])) + 1

        with tqdm(desc="Training", total=self.steps, initial=self.step, unit="step") as bar:
            while (epoch := len(self.history)) < min(len(epochs), best(self.history) + patience):
                self._network.train()
                for batch in epochs[epoch][self.step - sum(map(len, epochs[:epoch])) :]:
                    self._update(loss_of(batch))
                    bar.update()
                self._network.eval()
                with torch.no_grad():
                    scores = validate()
                is_best = bool(best_by) and best([*self.history, scores]) > epoch
                self._end_epoch(scores, is_best=is_best)
                bar.set_postfix(scores)
        if best_by:
            self._network.load_state_dict(self.best_weights)
        self._network.eval()
        return best(self.history)

    def _update(self, loss: Tensor) -> None:
        """Takes one step, with a learning rate that rises and then falls in straight lines."""
        decay = (self.steps - self.step) / max(1.0, self.steps - self._warm_up)
        share = min((self.step + 1) / self._warm_up, decay)
        self._optimizer.param_groups[0]["lr"] = self._learning_rate * share
        self._optimizer.zero_grad()
        self._scaler.scale(loss).backward()
        self._scaler.unscale_(self._optimizer)
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
        self._scaler.step(self._optimizer)
        self._scaler.update()
        self.step += 1
        if time.monotonic() >= self._save_at:
            self._save()

    def _end_epoch(self, scores: dict[str, float], *, is_best: bool) -> None:
        self.history.append(scores)
        if is_best:
            self.best_weights = {n: w.cpu().clone() for n, w in self._network.state_dict().items()}
        self._save()

    def _parts(self) -> dict[str, Any]:
        return {"network": self._network, "optimizer": self._optimizer, "scaler": self._scaler}

    def _save(self) -> None:
        saved = {name: part.state_dict() for name, part in self._parts().items()}
        saved |= {"job": self._job, "step": self.step, "history": self.history}
        saved |= {"best": self.best_weights, "random": torch.get_rng_state()}
        saved["cuda_random"] = torch.cuda.get_rng_state_all()
        with atomic(self._checkpoint) as scratch:
            torch.save(saved, scratch)
        waits = max(1.0, self._checkpoint.stat().st_size / 200e6)
        self._save_at = time.monotonic() + waits * SAVE_EVERY_SECONDS

    def _restore(self, saved: dict[str, Any]) -> None:
        about = "data or settings"
        require_same_job(self._checkpoint, {about: saved["job"]}, {about: self._job})
        for name, part in self._parts().items():
            part.load_state_dict(saved[name])
        self.step, self.history, self.best_weights = saved["step"], saved["history"], saved["best"]
        torch.set_rng_state(saved["random"])
        if saved["cuda_random"]:
            torch.cuda.set_rng_state_all(saved["cuda_random"])


def shuffled_batches(
    lengths: Sequence[int], size: int, random: np.random.Generator
) -> list[np.ndarray]:
    """Indices roughly by length, yet with other neighbours in every epoch."""
    order = np.argsort(lengths * random.uniform(0.8, 1.2, len(lengths)))
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    return [batches[index] for index in random.permutation(len(batches))]
