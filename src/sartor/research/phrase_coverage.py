"""What a sentence with no good match learns from: pairs that show its phrases."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

import numpy as np

from sartor.engines.hiero.phrases import Finding
from sartor.engines.protocol import Engine
from sartor.memory.coverage import Floats, greedy_cover
from sartor.text.inline.masking import Pair, mask_pair

TOP_K = 6  # of a phrase's pairs, so many of the shortest are scored: the likeliest is short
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
        shortest = [sorted(each.pairs, key=lambda p: len(p.target))[:TOP_K] for each in ranked]
        if len(self._scores) > MAX_SCORES:
            self._scores.clear()
        new = dict.fromkeys(
            p for own in shortest if len(own) > 1 for p in own if p not in self._scores
        )
        masked = [mask_pair(pair) or pair for pair in new]
        self._scores.update(zip(new, self._scorer.log_likelihoods(masked), strict=True))
        best = (max(own, key=lambda pair: self._scores.get(pair, 0)) for own in shortest)
        return list(dict.fromkeys(best))


def covering(findings: Sequence[Finding], length: int, limit: int) -> list[Pair]:
    """Pairs that together show the findings. `length` is the source's."""
    words = 1 + max((word for finding in findings for word in finding.words), default=0)
    by_pair: dict[Pair, Floats] = defaultdict(lambda: np.zeros(words))  # its worth for each word
    for finding in findings:
        # Never 0, since even a phrase that every pair has shows its words.
        worth = max(finding.score * finding.rarity, 1e-100) / len(finding.words)
        for pair in finding.pairs:
            by_pair[pair][list(finding.words)] += worth
    pairs, shown = list(by_pair), np.reshape(list(by_pair.values()), (-1, words))
    lengths = np.array([len(pair.source) / length for pair in pairs])
    cover = greedy_cover(shown, np.ones(words), lengths, SHOWN_DISCOUNT, np.zeros(len(pairs)))
    chosen: list[Pair] = []
    for row, _, gain in islice(cover, limit):
        if chosen and gain < MIN_SHARE * shown.max(axis=0).sum():
            break
        chosen.append(pairs[row])
    return chosen
