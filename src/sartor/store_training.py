"""Trains a store's own model: from a pretrained one at first, and later on the new pairs alone."""

import logging
import math
import random
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sartor.cache import digest
from sartor.engines.model_folder import read_seen
from sartor.engines.store_model import base_of, pairs_in_scope, usable
from sartor.errors import NoGainError, SartorError
from sartor.formats.temporary import held
from sartor.memory.memory import Memory, PathName
from sartor.memory.snapshot import Confirmed
from sartor.memory.splitting import (
    NONE_SEEN,
    Fingerprints,
    apart_from,
    fingerprints_of,
    unseen,
    without_repeats,
)
from sartor.memory.store_models import Base, RunPairs, StoreModel, StoreModels
from sartor.text.inline.masking import Pair
from sartor.training import (
    HELD_OUT,
    MAX_MINUTES,
    Pairs,
    Training,
    draw_held_out,
    faulty_among,
    fine_tune,
    listed,
    refuse_as_base,
)

log = logging.getLogger(__name__)

REPLAY = 0.5  # old pairs for each new one, against forgetting
MINUTES, PAIRS_A_RUN = 4, 40_000  # at least; what a run does not reach is left for the next
SCREENING = 3000  # old pairs, beside which new ones are judged
MIN_VALIDATION = 50  # pairs
MAX_HELD_OUT = 2 * HELD_OUT  # beyond that, the earliest are given up for training

_NO_PAIRS = RunPairs(*[NONE_SEEN] * len(RunPairs._fields))


def train_store(
    memory: Memory,
    *,
    model: PathName | None = None,
    dev: Pairs | None = None,
    training: Training | None = None,
    redo: bool = False,
) -> bool:
    """Trains the model that translators of this store then use. Says whether there is a new one.

    It resumes a run that was stopped, or goes on from the store's model, unless told to `redo`.
    """
    if len(memory.paths) != 1 or not memory.store_models:
        raise SartorError(
            "only a single store can have a model of its own; put the pairs into one"
            " with `sartor memory add`, or name a folder for the model with -o"
        )
    memory, training = memory.between(None, None), training or Training()
    (store,), validation = memory.store_models, listed(dev)
    refuse_as_base(model, memory)
    with _locked(store, memory):
        store.tidy()
        run = _run_for(memory, model, validation, training.seed, redo)
        if not run:
            log.info("Nothing is new since the store's model was trained; --redo starts again")
            return False
        is_better = _carry_out(run, memory, validation, training)
        known = (run.model.pairs() if is_better else run.pairs).known
    if count := len(np.setdiff1d(memory.snapshot().fingerprints(), known)):
        log.info("Pairs that this run did not get to: %s; train again for those", f"{count:,}")
    return is_better


class _Run(NamedTuple):
    model: StoreModel
    pairs: RunPairs
    start: StoreModel | None  # that it goes on from


@contextmanager
def _locked(store: StoreModels, memory: Memory) -> Iterator[None]:
    store.create()
    scope = [each.code for each in memory.languages], memory.origins
    (lock := store.folder / f"{digest(scope)}.lock").touch(0o600)
    with ExitStack() as stack:
        try:
            stack.enter_context(held(lock))
        except BlockingIOError:
            raise SartorError(f"{store.store_name}: its model is being trained already") from None
        except OSError:  # a file system without locks
            pass
        yield


def _run_for(
    memory: Memory, model: PathName | None, dev: list[Pair] | None, seed: int, redo: bool
) -> _Run | None:
    """The one that was stopped, or a new one. None if there is nothing to learn."""
    (store,), origins, present = memory.store_models, memory.origins, pairs_in_scope(memory)
    models = [each for each in store.listed() if each.serves(memory.languages)]
    own = [each for each in models if each.origins == origins]
    # With none named, it stays with the pretrained model that was chosen before.
    latest = own[0] if own else usable(models, origins, present)
    base = base_of(model) if model else latest.base if latest else None
    alike = [each for each in models if each.base == base]
    for stopped in (each for each in alike if each in own and each.state_file.exists()):
        start = next((each for each in alike if each.path.name == stopped.start), None)
        if bool(start) == bool(stopped.start) and not (redo and start):
            return _Run(stopped, stopped.pairs(), start)
    if start := None if redo else usable(alike, origins, present):
        base, before = start.base, start.pairs()
        if np.isin(present, np.union1d(before.known, before.learnt)).all():
            return None
    else:
        base, before = _pretrained(base.name if base else None, memory, present)
    if not (pairs := _plan(memory, before, dev, seed)):
        if not start:
            raise SartorError("the memory has no pairs to learn from")
        return None
    for each in own:
        if not (each.is_finished or each.is_erased):
            each.delete()
    run = store.begin(memory.languages, origins, base, start, len(memory), pairs)
    store.tidy()  # a pair may have been erased while the others were screened
    return _Run(run, pairs, start)


def _pretrained(name: str | None, memory: Memory, present: Fingerprints) -> tuple[Base, RunPairs]:
    from sartor.engines.neural.defaults import find_any_model

    name, folder = find_any_model(name, memory.languages)
    if not np.isin(seen := read_seen(folder), present).all():
        raise SartorError(
            f"{name}: it has learnt pairs that the store lacks; name a folder with -o"
        )
    return base_of(name), _NO_PAIRS._replace(learnt=seen)


def _plan(memory: Memory, before: RunPairs, dev: list[Pair] | None, seed: int) -> RunPairs | None:
    """What to learn and what to hold out, given what earlier runs did."""
    pairs, generator = without_repeats(memory.snapshot().pairs_to_learn()), random.Random(seed)
    known = fingerprints_of(pairs)
    old, held_out = _pick(pairs, before.learnt), _pick(pairs, before.held_out)
    generator.shuffle(old)
    # A correction overrules the screening, also of a pair that was left out before.
    confirmed = fingerprints_of(pair for pair in pairs if isinstance(pair, Confirmed))
    suspects = np.setdiff1d(before.suspects, confirmed)
    new = unseen(pairs, np.concatenate([before.learnt, before.held_out, suspects]))
    # A short run would not unlearn a source's old translation. Unseen, the new one gets full steps.
    new = [new[n] for n in apart_from(new, old + memory.superseded())]
    faulty = faulty_among(new, beside=old[:SCREENING]) if new else set()
    new = [pair for pair in new if pair not in faulty]
    drawn = draw_held_out(new, seed)
    validation = drawn + held_out[: max(len(drawn), MIN_VALIDATION - len(drawn))]
    held_out = (drawn + held_out)[:MAX_HELD_OUT]
    if not (new := [new[n] for n in apart_from(new, held_out + (dev or []))]):
        return None
    replayed = old[: math.ceil(REPLAY * len(new))]
    if replayed:
        log.info("Going on from the store's model; new pairs: %s", f"{len(new):,}")
    training = fingerprints_of(new + replayed)
    return RunPairs(
        np.union1d(before.learnt, training),
        training,
        fingerprints_of(validation),
        fingerprints_of(held_out),
        np.union1d(suspects, fingerprints_of(faulty)),
        known,
    )


def _carry_out(run: _Run, memory: Memory, dev: list[Pair] | None, how: Training) -> bool:
    from sartor.engines.neural.hub import find_model
    from sartor.engines.neural.training.data import Data

    (store,), (model, plan, start) = memory.store_models, run

    def refuse_if_erased() -> None:
        if not model.path.exists():
            raise SartorError("a pair that was being learnt has been erased; train again")

    def watch(share: float) -> None:
        refuse_if_erased()
        how.watch(share)

    pairs = [*memory.snapshot().pairs(), *memory.superseded()]
    validation = _pick(pairs, plan.validation) if dev is None else dev
    data = Data(_pick(pairs, plan.training), validation, memory.languages)
    try:
        refuse_if_erased()
        first = start.folder if start else find_model(model.base.name)
        minutes = how.minutes or min(MINUTES * max(1, len(data.pairs) / PAIRS_A_RUN), MAX_MINUTES)
        limited = replace(how, minutes=minutes, watch=watch)
        fine_tune(model.base.name, first, data, limited, model.folder, must_gain=True)
        unreached = np.setdiff1d(plan.training, read_seen(model.folder))
        learnt, known = (np.setdiff1d(each, unreached) for each in (plan.learnt, plan.known))
        model.write(plan._replace(learnt=learnt, known=known))
    except NoGainError:
        model.delete()
        log.warning("Training gained nothing on the held-out pairs, and is not kept")
        if start and start.origins == model.origins:  # so that it waits for more pairs
            start._replace(size=model.size).write(start.pairs()._replace(known=plan.known))
        return False
    except (SartorError, OSError):
        refuse_if_erased()
        raise
    finally:
        if not (model.is_finished or model.state_file.exists()):
            model.delete()
        store.tidy()
    refuse_if_erased()
    for other in store.listed():
        is_same_scope = other.serves(model.languages) and other.origins == model.origins
        is_replaced = other.is_erased or other.base.name == model.base.name
        if other != model and is_same_scope and is_replaced:
            other.delete()
    return True


def _pick(pairs: Sequence[Pair], wanted: Fingerprints) -> list[Pair]:
    """Those that are there, in the order of their fingerprints."""
    found = dict(zip(fingerprints_of(pairs).tolist(), pairs, strict=True))
    return [found[each] for each in wanted.tolist() if each in found]
