"""BLEU, chrF and significance, as sacrebleu computes them."""

from collections.abc import Sequence
from dataclasses import dataclass

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.significance import PairedTest

from sartor.text.languages import Language

RESAMPLES = 1000


@dataclass(frozen=True)
class Score:
    bleu: float
    chrf: float


class Scorer:
    def __init__(self, language: Language) -> None:
        # Japanese and Korean have tokenisers of their own, but those need MeCab.
        tokenizer = "zh" if language.code == "zh" else "13a" if language.uses_spaces else "char"
        self._bleu, self._chrf = BLEU(tokenize=tokenizer, force=True), CHRF()

    def score(self, translations: Sequence[str], references: Sequence[str]) -> Score:
        chrf = self._chrf.corpus_score(translations, [references]).score
        return Score(self.bleu(translations, references), chrf)

    def bleu(self, translations: Sequence[str], references: Sequence[str]) -> float:
        return float(self._bleu.corpus_score(translations, [references]).score)

    def p_value(
        self, system: Sequence[str], baseline: Sequence[str], references: Sequence[str]
    ) -> float:
        """How often, by paired bootstrap, chance alone would set their BLEU this far apart."""
        if self.bleu(system, references) == self.bleu(baseline, references):
            return 1.0  # sacrebleu would count no resample as further apart
        systems = [("baseline", baseline), ("system", system)]
        test = PairedTest(
            systems, {"BLEU": self._bleu}, [references], test_type="bs", n_samples=RESAMPLES
        )
        _, results = test()
        return float(results["BLEU"][1].p_value)  # type: ignore[union-attr, arg-type]

    def signature(self, name: str) -> str:
        """Of `BLEU` or `chrF`, once something has been scored."""
        return str({"BLEU": self._bleu, "chrF": self._chrf}[name].get_signature())
