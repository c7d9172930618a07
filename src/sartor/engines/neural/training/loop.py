"""Trains any network within a budget, keeps its best weights, and resumes if it was stopped."""

import logging
import math
import pickle
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple

import torch

from sartor.engines.neural.measures import token_log_likelihoods
from sartor.engines.neural.model.checkpoint import Checkpoint
from sartor.engines.neural.model.network import TokenPair
from sartor.engines.neural.model.packing import batches
from sartor.engines.neural.training.data import Encoded, Trained
from sartor.errors import NoGainError, SartorError
from sartor.formats.output import write_atomically

log = logging.getLogger(__name__)

CHECKS = 10  # on the held-out pairs, over a whole run, at most
REST = 5  # pairs learnt between checks, for each held-out one; else they eat up a short run
PATIENCE = 3  # checks in a row that find nothing better
SAVE_EVERY = 60  # seconds
MAX_TOKENS = 256  # on one side of a pair


class Method(NamedTuple):
    optimiser: Callable[[Checkpoint], torch.optim.Optimizer]
    batch_tokens: int
    warm_up: float  # the share of a run in which the rate rises
    cool_down: float  # and the share at its end in which it falls to nothing
    smoothing: float = 0.0
    dropout: float = 0.0


class TrainingRun(NamedTuple):
    """It ends with the epochs or the time, whichever comes first."""

    epochs: float
    seconds: float
    seed: int
    device: torch.device
    dtype: torch.dtype
    state_file: Path  # holds the run's state until it is finished
    digest: str  # of what the run is made from; a state with another is not resumed
    watch: Callable[[float], None]  # is told the share that is done
    must_gain: bool = False  # or it raises `NoGainError`


@dataclass
class _Position:
    steps: int = 0
    seconds: float = 0.0
    checks: int = 0
    next_check: float = 0  # the earliest step
    best_check: int = 0
    best_loss: float = math.inf


class Trainer:
    def __init__(
        self,
        start: Checkpoint,
        pairs: Encoded,
        held_out: Encoded,
        prefix_length: int,
        method: Method,
        run: TrainingRun,
    ) -> None:
        self._encoded = {raw: own for raw, own in pairs.items() if max(map(len, own)) <= MAX_TOKENS}
        self._pairs = list(self._encoded.values())
        self._held_out = [pair for pair in held_out.values() if max(map(len, pair)) <= MAX_TOKENS]
        if not self._pairs:
            raise SartorError(f"the memory has no pairs of up to {MAX_TOKENS} tokens to learn from")
        self._prefix_length, self._method, self._run = prefix_length, method, run
        self._best, self._current = start, start.trainable(run.device)
        self._optimiser = method.optimiser(self._current)
        self._rates = [group["lr"] for group in self._optimiser.param_groups]
        self._at = _Position()
        self._epoch_steps = len(self._epoch(0))

    @property
    def outcome(self) -> Trained:
        """Its loss is a token's, with the best weights so far."""
        left = set(chain.from_iterable(self._epoch(0)[self._at.steps :]))
        unreached = [raw for raw, own in self._encoded.items() if own in left]
        has_run_out = self._at.seconds >= self._run.seconds  # and not ended early, or as told
        return Trained(self._at.best_loss if self._held_out else None, unreached * has_run_out)

    def train(self) -> Checkpoint:
        self._resume()
        at, saved = self._at, self._at.seconds
        started = time.monotonic() - at.seconds
        try:
            for batch in islice(self._batches(), at.steps, None):
                at.seconds = time.monotonic() - started
                done = max(
                    at.steps / self._epoch_steps / self._run.epochs, at.seconds / self._run.seconds
                )
                self._run.watch(min(done, 1))
                if done >= 1 or (done * CHECKS >= at.checks and at.steps >= at.next_check):
                    self._check(done)
                if done >= 1 or at.checks - at.best_check > PATIENCE:
                    break
                if at.seconds - saved > SAVE_EVERY:
                    self._save()
                    saved = at.seconds
                self._step(batch, done)
        except KeyboardInterrupt:
            self._save()
            log.info("Stopped; the same command goes on from here")
            raise
        if not at.best_check:
            if self._run.must_gain:
                raise NoGainError("training made the model no better on the held-out pairs")
            log.warning("Training made the model no better on the held-out pairs")
        return self._best

    def _epoch(self, number: int) -> list[list[TokenPair]]:
        generator = random.Random(f"{self._run.seed} {number}")
        pairs = generator.sample(self._pairs, len(self._pairs))
        groups = list(batches([max(map(len, pair)) for pair in pairs], self._method.batch_tokens))
        return [
            [pairs[index] for index in group] for group in generator.sample(groups, len(groups))
        ]

    def _batches(self) -> Iterator[list[TokenPair]]:
        for number in count():
            yield from self._epoch(number)

    def _step(self, batch: list[TokenPair], done: float) -> None:
        method, run = self._method, self._run
        ahead = done + 1 / self._epoch_steps / run.epochs  # so that the first step counts too
        factor = min(ahead / method.warm_up, 1, (1 - done) / method.cool_down)
        for group, rate in zip(self._optimiser.param_groups, self._rates, strict=True):
            group["lr"] = factor * rate
        torch.manual_seed(hash((run.seed, self._at.steps)))
        network = self._current.network(run.device, run.dtype, method.dropout)
        losses = network.losses(batch, self._prefix_length, smoothing=method.smoothing)
        # A pair weighs the same in every batch, whether that holds a few long ones or many short.
        (losses.sum() * self._epoch_steps / len(self._pairs)).backward()
        if losses.isfinite().all():
            self._optimiser.step()
        self._optimiser.zero_grad()
        self._at.steps += 1

    @torch.no_grad()
    def _check(self, done: float) -> None:
        """With no held-out pairs, the latest weights are taken for the best."""
        at, loss = self._at, -done
        tensors = {
            name: tensor.to("cpu", copy=True) for name, tensor in self._current.tensors.items()
        }
        latest = replace(self._current, tensors=tensors)
        if self._held_out:
            network = latest.network(self._run.device, self._run.dtype)
            tokens = sum(len(pair.target) - self._prefix_length for pair in self._held_out)
            scores = token_log_likelihoods(network, self._held_out, self._prefix_length)
            loss = -sum(map(sum, scores)) / tokens
            log.info("Epoch %.1f: held-out loss %.3f", at.steps / self._epoch_steps, loss)
        if loss < at.best_loss:
            self._best, at.best_loss, at.best_check = latest, loss, at.checks
        at.checks += 1
        at.next_check = at.steps + REST * self._epoch_steps * len(self._held_out) / len(self._pairs)

    def _save(self) -> None:
        state = {
            "digest": self._run.digest,
            "position": asdict(self._at),
            "best": self._best.tensors,
            "current": {name: tensor.detach() for name, tensor in self._current.tensors.items()},
            "optimiser": self._optimiser.state_dict(),
        }
        with write_atomically(self._run.state_file, is_private=True) as stream:
            torch.save(state, stream)

    @torch.no_grad()
    def _resume(self) -> None:
        if not self._run.state_file.exists():
            return
        try:
            state = torch.load(self._run.state_file, map_location="cpu", weights_only=True)
        except (RuntimeError, EOFError, pickle.UnpicklingError) as error:
            raise SartorError(
                f"{self._run.state_file}: damaged; delete it to start again"
            ) from error
        is_alike = _shapes(state["current"]) == _shapes(self._current.tensors)
        if state["digest"] != self._run.digest or not is_alike:
            log.info("Starting afresh, as the unfinished run had other pairs or options")
            return
        self._at = _Position(**state["position"])
        self._best = replace(self._best, tensors=state["best"])
        for name, tensor in self._current.tensors.items():
            tensor.copy_(state["current"][name])
        self._optimiser.load_state_dict(state["optimiser"])
        log.info("Resuming at epoch %.1f", self._at.steps / self._epoch_steps)


def _shapes(tensors: dict[str, torch.Tensor]) -> dict[str, torch.Size]:
    return {name: tensor.shape for name, tensor in tensors.items()}
