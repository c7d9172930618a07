"""Which of its stores' trained models a memory may use, and what the user is told about that.

The one rule: a model is used only if all that it has learnt lies in the pairs now in scope.
"""

import logging
import shlex
import threading
import time
from contextlib import suppress
from os import fspath
from pathlib import Path

import numpy as np

from sartor.cache import digest, read_entry, write_entry
from sartor.engines.model_folder import read_manifest
from sartor.errors import SartorError
from sartor.memory.memory import Memory, PathName
from sartor.memory.splitting import Fingerprints, fingerprints_of
from sartor.memory.store_models import Base, Origins, StoreModel, StoreModels
from sartor.text.languages import Languages

log = logging.getLogger(__name__)

WORTH_TRAINING = 1000  # pairs
GROWTH, MIN_GROWTH = 0.1, 500  # a share, and pairs: from both on, it is worth going on
ADVICE_EVERY = 24 * 3600  # seconds


def base_of(model: PathName) -> Base:
    if not Path(model).is_dir():
        return Base(fspath(model), fspath(model))
    from sartor.engines.neural import hub

    with hub.explain_damage(model):
        return Base(str(Path(model).resolve()), hub.fingerprint(Path(model)))


def pairs_in_scope(memory: Memory) -> Fingerprints:
    # In this order, a pair that is being corrected is found in one place or the other.
    return np.append(memory.snapshot().fingerprints(), fingerprints_of(memory.superseded()))


def usable(models: list[StoreModel], origins: Origins, present: Fingerprints) -> StoreModel | None:
    """The latest for these very origins, or else the largest."""
    fit = (each for each in models if each.is_finished and each.lies_within(present))
    return max(
        fit,
        key=lambda each: (True, each.date) if each.origins == origins else (False, each.size),
        default=None,
    )


def train_command(
    store: StoreModels, languages: Languages, origins: Origins, model: PathName | None = None
) -> str:
    words = ["sartor", "train", "-m", store.store_name]
    words += "--from", str(languages[0]), "--to", str(languages[1])
    words += (word for origin in origins or () for word in ("--origin", origin))
    return shlex.join(words + (["--model", fspath(model)] if model else []))


def erasure_notice(store: StoreModels, model: StoreModel) -> str:
    command = train_command(store, model.languages, model.origins, model.base.name)
    return f"The store's model had learnt a pair that was erased, and is deleted; run `{command}`"


class ModelChoice:
    """Follows erasures and training, by any process. Threads may share it.

    With a `base`, it takes only what was trained from that.
    """

    def __init__(self, memory: Memory, base: PathName | None) -> None:
        self._memory, self._base, self._stores = memory, base, memory.store_models
        self._lock, self._revision = threading.Lock(), object()
        self._chosen: StoreModel | None = None
        self.notice = ""  # the latest, which is not repeated

    def current(self) -> StoreModel | None:
        with self._lock:
            revision = self._memory.erasures, [store.revision for store in self._stores]
            if revision != self._revision:
                self._chosen, notice = self._choose()
                if notice and notice != self.notice:
                    log.log(logging.INFO if self._chosen else logging.WARNING, "%s", notice)
                self._revision, self.notice = revision, notice
            return self._chosen

    def advise(self) -> None:
        """Says if training would pay, at most once a day."""
        model, memory = self.current(), self._memory
        if not self._stores or (not model and (self.notice or read_manifest(self._base))):
            return
        ids = memory.snapshot().ids
        sizes = {each: len(ids.get(each.store, ())) for each in self._stores}
        store = self._store_of(model) if model else max(sizes, key=sizes.__getitem__)
        command = train_command(store, memory.languages, memory.origins, self._base)
        if not model and sizes[store] >= WORTH_TRAINING:
            advice = f"Training on the store's {sizes[store]:,} pairs is likely to pay: `{command}`"
        elif model and (new := sizes[store] - model.size) >= max(MIN_GROWTH, GROWTH * model.size):
            advice = f"The store has grown by {new:,} pairs; to train on just those: `{command}`"
        else:
            return
        entry = f"advice-{digest([store.folder, memory.languages, memory.origins, model])}"
        if time.time() - (read_entry(entry) or 0) > ADVICE_EVERY:
            write_entry(entry, time.time())
            log.info("%s", advice)

    def _choose(self) -> tuple[StoreModel | None, str]:
        memory = self._memory
        if not (models := self._candidates()):
            return None, ""
        runs = [each for each in models if not each.is_erased]
        present = pairs_in_scope(memory) if runs else fingerprints_of([])
        # It may be another origin's. Or the store was replaced, or an erasure was cut short.
        if unfit := {self._store_of(each) for each in runs if not each.lies_within(present)}:
            for store in unfit:
                with suppress(SartorError, OSError):  # it is not used, even if it has to stay
                    store.tidy()
            models = self._candidates()
        if model := usable(list(filter(self._has_same_base, models)), memory.origins, present):
            name, count = self._store_of(model).store_name, len(model.pairs().learnt)
            notice = f"Using the model {model.base.name}, trained on {count:,} pairs of {name}"
            lost = [each for each in models if each.origins == memory.origins != model.origins]
            return model, "\n".join(filter(None, [self._reason(lost), notice]))
        return None, self._reason(models)

    def _reason(self, models: list[StoreModel]) -> str:
        """Why none of them is used. A client is not told of another client's."""
        languages, own = self._memory.languages, self._memory.origins
        related = [m for m in models if not (own and m.origins and {*own}.isdisjoint(m.origins))]
        for model in sorted(related, key=lambda each: each.origins != own):
            store = self._store_of(model)
            if model.is_erased:
                return erasure_notice(store, model._replace(origins=own))
            remedy = f"run `{train_command(store, languages, own, model.base.name)}`"
            if model.is_finished and not self._has_same_base(model):
                return f"The store's model is not used, as {self._base} has changed; {remedy}"
            if model.is_finished and own and own != model.origins:
                return f"The store's model is not used, as it has learnt other origins; {remedy}"
        return ""

    def _candidates(self) -> list[StoreModel]:
        listed = (model for store in self._stores for model in store.listed())
        models = [each for each in listed if each.serves(self._memory.languages)]
        if models and self._base:
            name = base_of(self._base).name
            return [each for each in models if each.base.name == name]
        return models

    def _has_same_base(self, model: StoreModel) -> bool:
        return not self._base or model.base == base_of(self._base)

    def _store_of(self, model: StoreModel) -> StoreModels:
        return next(each for each in self._stores if each.folder == model.path.parent)
