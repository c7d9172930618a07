"""Trains a model on a memory, and writes its folder. Each kind's libraries load only for it."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from os import fspath
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from sartor.cache import digest
from sartor.engines.model_folder import (
    Manifest,
    read_manifest,
    read_seen,
    refuse_to_fill,
    temporary_folder_for,
    write_manifest,
    write_seen,
)
from sartor.errors import SartorError
from sartor.memory.memory import Memory, PathName
from sartor.memory.splitting import (
    NONE_SEEN,
    Fingerprints,
    apart_from,
    draw,
    fingerprints_of,
    unseen,
    without_repeats,
)
from sartor.memory.store_models import state_file_of
from sartor.text.inline.masking import Pair

if TYPE_CHECKING:
    from sartor.engines.hiero.rules.filters import Filter
    from sartor.engines.neural.training.data import Data, Trained
    from sartor.engines.neural.training.loop import TrainingRun

log = logging.getLogger(__name__)

HELD_OUT, HELD_OUT_SHARE = 200, 0.05  # pairs, at most
TUNED_MINUTES = 4  # for each 10,000 pairs, and at least
MAX_MINUTES = 40

Pairs = Iterable[tuple[str, str]]


@dataclass(frozen=True)
class Training:
    """How a neural model is trained. It stops at `minutes` or `epochs`, whichever comes first."""

    minutes: float | None = None
    epochs: float | None = None
    seed: int = 0
    device: str | None = None
    precision: str | None = None
    watch: Callable[[float], None] = lambda share: None

    def __post_init__(self) -> None:
        if not all(limit is None or limit > 0 for limit in (self.minutes, self.epochs)):
            raise SartorError("minutes and epochs must be over 0")


def train_hiero(
    memory: Memory,
    folder: PathName,
    *,
    dev: Pairs | None = None,
    monolingual: Iterable[str] = (),
    rules: "Filter | None" = None,
    seed: int = 0,
) -> None:
    """`dev` has pairs to tune on, and `monolingual` more text in the target language."""
    from sartor.engines.hiero import storage, training

    refuse_to_fill(Path(folder))
    if rules and "LPR" in rules.as_options()["drop"]:
        raise SartorError("the role LPR cannot be dropped: every translation is built on it")
    pairs = memory.snapshot().pairs_to_learn()
    model = training.train(pairs, listed(dev), monolingual, rules, seed)
    model.made_from = memory.path_digests
    storage.save(model, memory.languages, Path(folder))


def train_tuned(
    memory: Memory,
    folder: PathName,
    *,
    model: PathName | None = None,
    dev: Pairs | None = None,
    training: Training = Training(),
) -> None:
    """Goes on training `model`, or the default one. `dev` has pairs to stop early by."""
    from sartor.engines.neural import defaults

    refuse_to_fill(Path(folder))
    refuse_as_base(model, memory)
    data = _split(memory, dev, training.seed, read_seen(Path(model)) if model else NONE_SEEN)
    fine_tune(*defaults.find_any_model(model, memory.languages), data, training, Path(folder))


def refuse_as_base(model: PathName | None, memory: Memory) -> None:
    if manifest := read_manifest(model):
        manifest.refuse_other_uses(fspath(model or ""), memory)
        if manifest.kind != "tuned":
            raise SartorError(f"{model}: a model of the kind {manifest.kind} cannot be tuned")


def fine_tune(
    name: str, base: Path, data: "Data", how: Training, folder: Path, *, must_gain: bool = False
) -> None:
    from sartor.engines.neural import hub
    from sartor.engines.neural.training import tuned

    minutes = min(TUNED_MINUTES * max(1, len(data.pairs) / 10_000), MAX_MINUTES)
    plan = _Plan(
        "tuned", {"base": name}, tuned.EPOCHS, minutes, read_seen(base), hub.fingerprint(base)
    )
    plan.run(partial(tuned.train, base), data, how, folder, must_gain)


def train_rnnsearch(
    memory: Memory,
    folder: PathName,
    *,
    size: str = "small",
    dev: Pairs | None = None,
    training: Training = Training(),
) -> None:
    """`size` is `small` or `paper`."""
    from sartor.engines.neural.training import scratch

    if size not in scratch.SIZES:
        raise SartorError(f"the size is {' or '.join(scratch.SIZES)}, not {size!r}")
    refuse_to_fill(Path(folder))
    data = _split(memory, dev, training.seed, NONE_SEEN)
    plan = _Plan("rnnsearch", {"size": size}, scratch.EPOCHS, MAX_MINUTES, NONE_SEEN)
    plan.run(partial(scratch.train, scratch.SIZES[size]), data, training, Path(folder))


@dataclass
class _Plan:
    kind: str
    settings: dict[str, str]
    epochs: float  # both by default
    minutes: float
    seen: Fingerprints  # by the model that it starts from
    fingerprint: str = ""  # of that model

    def run(
        self,
        train: Callable[["Data", "TrainingRun", Path], "Trained"],
        data: "Data",
        how: Training,
        folder: Path,
        must_gain: bool = False,
    ) -> None:
        from sartor.engines.neural.hardware import choose_device, choose_precision
        from sartor.engines.neural.training.loop import TrainingRun

        epochs, minutes = how.epochs or self.epochs, how.minutes or self.minutes
        seen, held_out = fingerprints_of(data.pairs), fingerprints_of(data.held_out)
        grounds = self.settings, self.fingerprint, seen.tobytes(), held_out.tobytes(), how.seed
        device, real = choose_device(how.device), folder.resolve()
        hardware = device, choose_precision(how.precision, device, trains=True)
        state_file = state_file_of(real)
        limits = epochs, 60 * minutes, how.seed
        run = TrainingRun(*limits, *hardware, state_file, digest(grounds), how.watch, must_gain)
        log.info(
            "Training on %s pairs, with %s held out, for up to %g epochs or %.3g minutes",
            *(f"{len(part):,}" for part in (seen, held_out)),
            epochs,
            minutes,
        )
        with temporary_folder_for(folder) as temporary:
            loss, unreached = train(data, run, temporary)
            settings = self.settings | ({} if loss is None else {"held_out_loss": round(loss, 3)})
            reached = np.setdiff1d(seen, fingerprints_of(unreached))
            write_seen(temporary, np.union1d(self.seen, reached), held_out)
            write_manifest(temporary, Manifest(self.kind, data.languages, settings))
        state_file.unlink(missing_ok=True)


def faulty_among(pairs: Sequence[Pair], beside: Sequence[Pair] = ()) -> set[Pair]:
    """Judged by each other, and by those `beside` them."""
    from sartor.engines.hiero.screening import find_suspects

    if faulty := set(find_suspects([*beside, *pairs])).difference(beside):
        count = f"{len(faulty):,}"
        log.info("Left out %s that look faulty; `sartor memory check` lists them", count)
    return faulty


def draw_held_out(pairs: Sequence[Pair], seed: int, seen: Fingerprints = NONE_SEEN) -> list[Pair]:
    return list(draw(unseen(pairs, seen), min(HELD_OUT, HELD_OUT_SHARE * len(pairs)), seed))


def _split(memory: Memory, dev: Pairs | None, seed: int, seen: Fingerprints) -> "Data":
    from sartor.engines.neural.training.data import Data

    pairs, held_out = without_repeats(memory.snapshot().pairs_to_learn()), listed(dev)
    faulty = faulty_among(pairs)
    if not (pairs := [pair for pair in pairs if pair not in faulty]):
        raise SartorError("the memory has no pairs to learn from")
    if held_out is None:
        held_out = draw_held_out(pairs, seed, seen)
    if not (kept := apart_from(pairs, held_out)):
        raise SartorError("the pairs to hold out are all that the memory has")
    return Data([pairs[index] for index in kept], held_out, memory.languages)


def listed(pairs: Pairs | None) -> list[Pair] | None:
    return None if pairs is None else [Pair(*pair) for pair in pairs]
