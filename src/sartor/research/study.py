"""The experiments of Li, Zhang and Zong, on any corpus and with any neural model."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sartor.cache import digest
from sartor.errors import SartorError
from sartor.evaluation.evaluate import BANDS, Progress, band_of, best_match, fair_pairs
from sartor.evaluation.scores import Scorer
from sartor.memory.splitting import fingerprints_of
from sartor.research.recipe import SIMILARITIES, Recipe
from sartor.research.runs import Runs
from sartor.text.inline.masking import Pair
from sartor.translator import Translator

log = logging.getLogger(__name__)

COUNTS = (1, 4, 16, 128)
MAX_COMPARED = 32  # pairs, up to which the other measures are tried too
PAPER = Recipe("paper")

Timed = list[tuple[str, float]]  # each sentence's translation, and its milliseconds


@dataclass(frozen=True)
class Outcome:
    bleu: float
    bands: dict[str, float]  # BLEU, for those with sentences
    p_value: float  # against the baseline
    milliseconds: float  # a sentence


@dataclass(frozen=True)
class Findings:
    model: str
    sentences: dict[str, int]  # by band
    signature: str
    counts: dict[str, dict[int, Outcome]]  # by measure, and by the number of pairs
    systems: dict[str, Outcome]


class Study:
    """It takes the first `size` test pairs of each band. Finished runs are kept in `folder`."""

    def __init__(
        self,
        translator: Translator,
        test: Sequence[Pair],
        size: int,
        folder: Path,
        progress: Progress,
    ) -> None:
        engine, memory = translator.engine, translator.memory
        if not engine.capabilities.scores:
            raise SartorError(f"{engine.name}: the study needs a neural model")
        self._translator, self._progress = translator, progress
        self._test: list[Pair] = []
        self._bands: dict[str, list[int]] = {band: [] for band in BANDS}
        self._far: list[int] = []
        for pair in fair_pairs(test, engine.seen):
            similarity = best_match(memory, pair.source).similarity
            if similarity < 1 and len(rows := self._bands[band_of(similarity)]) < size:
                rows.append(len(self._test))
                self._far += rows[-1:] * (similarity < PAPER.threshold)
                self._test.append(pair)
        if not self._test:
            raise SartorError("the memory has every test sentence already")
        given = translator.configuration
        data = (fingerprints_of(each).tobytes() for each in (self._test, memory.snapshot().pairs()))
        self._runs = Runs(folder, digest([*data, engine.fingerprint, given.beam, given.effort]))
        self._scorer = Scorer(translator.languages[1])

    def carry_out(self, counts: Sequence[int]) -> Findings:
        sources, references = [p.source for p in self._test], [p.target for p in self._test]
        baseline = self._run("baseline", None, sources)

        def outcome(run: Timed) -> Outcome:
            texts, others = ([text for text, _ in each] for each in (run, baseline))
            bands = {
                band: self._scorer.bleu([texts[r] for r in rows], [references[r] for r in rows])
                for band, rows in self._bands.items()
                if rows
            }
            p_value = self._scorer.p_value(texts, others, references)
            mean = sum(milliseconds for _, milliseconds in run) / len(run)
            return Outcome(self._scorer.bleu(texts, references), bands, p_value, mean)

        def fixed(measure: str, count: int) -> Timed:
            return self._run(f"{measure} {count}", Recipe("paper", measure, 0, count), sources)

        def with_far(name: str, recipe: Recipe) -> Outcome:
            run = self._run(name, recipe, [sources[row] for row in self._far])
            far = dict(zip(self._far, run, strict=True))
            return outcome([far.get(row, near) for row, near in enumerate(fixed("levenshtein", 1))])

        by_count = {
            measure: {
                count: outcome(fixed(measure, count))
                for count in sorted(counts)
                if measure == "levenshtein" or count <= MAX_COMPARED
            }
            for measure in SIMILARITIES
        }
        systems = {
            "baseline": outcome(baseline),
            "paper": with_far("paper", PAPER),
            "paper, phrases": with_far("paper phrases", replace(PAPER, coverage="phrases")),
            "default": outcome(self._run("default", Recipe(), sources)),
        }
        sentences = {band: len(rows) for band, rows in self._bands.items()}
        signature = self._scorer.signature("BLEU")
        return Findings(self._translator.engine.name, sentences, signature, by_count, systems)

    def _run(self, name: str, recipe: Recipe | None, sources: list[str]) -> Timed:
        """The sentences go one at a time, so that times compare."""
        if (stored := self._runs.get(name)) is not None:
            return list(stored)
        log.info("Running %s", name)
        translator = self._translator.with_memory(
            self._translator.memory if recipe else None, recipe
        )
        list(translator.translate_all(sources[:1]))  # builds whatever the recipe needs
        run = []
        for text in self._progress(sources, name, len(sources)):
            start = time.perf_counter()
            run.append(
                (translator.translate(text).translation, 1000 * (time.perf_counter() - start))
            )
        self._runs.keep(name, run)
        return run
