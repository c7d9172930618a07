"""Zhang and Zong's study, on any corpus: what each kind of rule is worth."""

import logging
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import mean, median_low
from typing import NamedTuple

from sartor.cache import digest
from sartor.engines.hiero import training
from sartor.engines.hiero.extraction.corpus import Limits
from sartor.engines.hiero.learning import is_fitting
from sartor.engines.hiero.model import DEFAULT_WEIGHTS, Model
from sartor.engines.hiero.rules.filters import CONFIGURATIONS, PATTERNS, Filter
from sartor.engines.hiero.rules.roles import Role
from sartor.engines.hiero.tokens import find_reserved
from sartor.engines.hiero.tuning.tuner import Tuner, TuningPair, tuning_pairs
from sartor.errors import SartorError
from sartor.evaluation.scores import Scorer
from sartor.memory.splitting import fingerprints_of
from sartor.research.runs import Runs
from sartor.text.inline.masking import Masked, Pair, mask
from sartor.text.languages import Languages, direction
from sartor.text.segmentation import Sentence

log = logging.getLogger(__name__)

LIMITS = Limits(target_span=15, is_tight=False)  # Chiang's on the source side, as in the paper
TIMED_SENTENCES = 100
BASELINES = ("ALL", "CR")
TABLES = {
    "configurations": {name: Filter(configuration=name) for name in CONFIGURATIONS},
    "roles": {
        f"no {role.name}": Filter(frozenset([role])) for role in Role if role is not Role.LPR
    },
    "patterns": {
        f"no ({', '.join(names)})": Filter.parse(patterns=names)
        for names in (*PATTERNS, "".join(PATTERNS))
    },
}


@dataclass
class FilterRun:
    """One filter, tuned with each seed."""

    rules: float  # a test sentence
    milliseconds: float  # of CPU time a sentence, to extract and decode
    translations: list[list[str]]


class Row(NamedTuple):
    name: str
    rules: float
    share: float  # of all rules
    bleu: float  # the mean over seeds
    runs: list[float]
    p_values: dict[str, float]  # of its median run against that of each baseline
    milliseconds: float


class Ablation(NamedTuple):
    languages: str
    pairs: int
    test_pairs: int
    signature: str
    tables: dict[str, list[Row]]


@dataclass
class AblationStudy:
    """Each finished run is kept in `folder`, and is not made again for the same data."""

    pairs: Sequence[Pair]
    dev: Sequence[Pair] | None
    test: Sequence[Pair]
    languages: Languages
    seeds: Sequence[int]
    folder: Path

    def __post_init__(self) -> None:
        known = set(self.pairs)
        usable = [p for p in self.test if p not in known and is_fitting(p) and _masked(p)[1].text]
        if not usable:
            raise SartorError("the test set has no pairs that the memory lacks")
        if left_out := len(self.test) - len(usable):
            log.info("Leaving out %d test pairs that are in the memory, or unfit", left_out)
        self.test = usable

    def carry_out(self, tables: Sequence[str]) -> Ablation:
        """The result also has any other table whose runs are all there."""
        tables = [t for t, own in TABLES.items() if t in tables or all(map(self._runs.get, own))]
        filters = {"ALL": Filter()} | {n: f for table in tables for n, f in TABLES[table].items()}
        runs = {name: self._run(name, chosen) for name, chosen in filters.items()}
        scorer, references = Scorer(self.languages[1]), [pair.target for pair in self.test]
        scores, typical = {}, {}
        for name, run in runs.items():
            scores[name] = [scorer.bleu(texts, references) for texts in run.translations]
            typical[name] = run.translations[scores[name].index(median_low(scores[name]))]

        def row(name: str, run: FilterRun) -> Row:
            baselines = (each for each in BASELINES if each in runs and each != name)
            p_values = {b: scorer.p_value(typical[name], typical[b], references) for b in baselines}
            share, bleu = run.rules / (runs["ALL"].rules or 1), mean(scores[name])
            return Row(name, run.rules, share, bleu, scores[name], p_values, run.milliseconds)

        rows = {name: row(name, run) for name, run in runs.items()}
        return Ablation(
            direction(self.languages),
            len(self.pairs),
            len(self.test),
            scorer.signature("BLEU"),
            {table: [rows[name] for name in TABLES[table] | {"ALL": None}] for table in tables},
        )

    def _run(self, name: str, chosen: Filter) -> FilterRun:
        if stored := self._runs.get(name):
            return FilterRun(**stored)
        (untuned, dev), (model, test) = self._dev, self._test
        log.info("Tuning and testing %s", name)
        tuned = Tuner(untuned.model, dev, chosen).tune(model.weights, self.seeds)
        tester = Tuner(model, test, chosen)
        translations = [list(map(_unmasked, self.test, tester.translations(w))) for w in tuned]
        timed, start = replace(model, weights=tuned[0], filter=chosen), time.process_time()
        for pair in test[:TIMED_SENTENCES]:
            timed.translate(pair.reading)
        milliseconds = 1000 * (time.process_time() - start) / len(test[:TIMED_SENTENCES])
        run = FilterRun(tester.rules / len(test), milliseconds, translations)
        self._runs.keep(name, asdict(run))
        return run

    @cached_property
    def _runs(self) -> Runs:
        data = [fingerprints_of(each).tobytes() for each in (self.pairs, self.dev or (), self.test)]
        grounds = data, self.languages, list(self.seeds), LIMITS, DEFAULT_WEIGHTS
        return Runs(self.folder, digest(grounds))

    @cached_property
    def _dev(self) -> tuple[training.UntunedModel, list[TuningPair]]:
        untuned = training.prepare(self.pairs, self.dev, (), self.seeds[0], LIMITS)
        if len(untuned.dev) < training.MIN_TUNING_PAIRS:
            raise SartorError(
                f"tuning takes {training.MIN_TUNING_PAIRS} pairs; give more with --dev"
            )
        return untuned, tuning_pairs(untuned.model, untuned.dev)

    @cached_property
    def _test(self) -> tuple[Model, list[TuningPair]]:
        untuned, _ = self._dev
        model = untuned.completed(untuned.model.weights, Filter())
        masked = [Pair(_masked(pair)[1].text, pair.target) for pair in self.test]
        return model, tuning_pairs(model, masked)


def _masked(pair: Pair) -> tuple[str, Masked, str]:
    """Its source as one sentence, with what lies before and after it."""
    before, sentence, after = Sentence.whole(pair.source).trimmed()
    return before, mask(sentence, [find_reserved]), after


def _unmasked(pair: Pair, translation: str) -> str:
    before, masked, after = _masked(pair)
    return before + masked.unmask(translation) + after
