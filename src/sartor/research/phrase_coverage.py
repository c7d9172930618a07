"""What a sentence with no good match learns from: pairs that show its phrases."""

from collections.abc import Sequence

from sartor.engines.hiero.phrases import Finding
from sartor.engines.protocol import Engine
from sartor.text.inline.masking import Pair, mask_pair

RIVALS = 6  # of a phrase's pairs, so many of the shortest are scored: the likeliest is short
MAX_SCORES = 100_000
SHOWN_DISCOUNT = 0.3  # what a word is still worth once a chosen pair shows it
MIN_SHARE = 0.06  # a further pair must add this share of all that the findings are worth


class Likeliest:
    """Algorithm 1 of Li, Zhang and Zong: for each phrase, the model's likeliest pair."""

    def __init__(self, scorer: Engine) -> None:
        self._scorer = scorer
        self._scores: dict[Pair, float] = {}

    def pairs_for(self, findings: Sequence[Finding]) -> list[Pair]:
        """Those of the longest phrases first."""
        ranked = sorted(findings, key=lambda finding: (-len(finding.words), -finding.score))
        rivals = [sorted(each.pairs, key=lambda pair: len(pair.target))[:RIVALS] for each in ranked]
        if len(self._scores) > MAX_SCORES:
            self._scores.clear()
        new = dict.fromkeys(
            p for own in rivals if len(own) > 1 for p in own if p not in self._scores
        )
        masked = [mask_pair(pair) or pair for pair in new]
        self._scores.update(zip(new, self._scorer.log_likelihoods(masked), strict=True))
        best = (max(own, key=lambda pair: self._scores.get(pair, 0)) for own in rivals)
        return list(dict.fromkeys(best))


def covering(findings: Sequence[Finding], length: int, limit: int) -> list[Pair]:
    """In turn, the pair that shows most of what no earlier one does. `length` is the source's."""
    shown: dict[Pair, dict[int, float]] = {}  # what each pair is worth for each word
    for finding in findings:
        worth = finding.score * finding.rarity
        for pair in finding.pairs:
            own = shown.setdefault(pair, {})
            for word in finding.words:
                own[word] = own.get(word, 0) + worth / len(finding.words)
    best: dict[int, float] = {}
    for own in shown.values():
        best |= {word: max(worth, best.get(word, 0)) for word, worth in own.items()}
    left = dict.fromkeys(best, 1.0)

    def gain(pair: Pair) -> float:
        dilution = max(1.0, len(pair.source) / length) ** 0.5
        return float(sum(left[word] * worth for word, worth in shown[pair].items()) / dilution)

    chosen: list[Pair] = []
    while shown and len(chosen) < limit:
        pair = max(shown, key=gain)
        if chosen and gain(pair) < MIN_SHARE * sum(best.values()):
            break
        chosen.append(pair)
        for word in shown.pop(pair):
            left[word] *= SHOWN_DISCOUNT
    return chosen
