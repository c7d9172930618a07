"""The pairs of a run, as the pipeline will later show them to the model."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from sartor.engines.neural.model.network import TokenPair
from sartor.engines.neural.tokenization.vocabulary import Vocabulary
from sartor.errors import SartorError
from sartor.text.casing import count_forms, truecased
from sartor.text.inline.masking import Pair, mask_pair
from sartor.text.languages import Languages

log = logging.getLogger(__name__)


class Data(NamedTuple):
    pairs: Sequence[Pair]
    held_out: Sequence[Pair]
    languages: Languages

    def encoded(self, vocabulary: Vocabulary) -> tuple[list[TokenPair], list[TokenPair]]:
        def encode(raw: Sequence[Pair]) -> list[TokenPair]:
            masked = {p: own for p in raw if (own := mask_pair(p, [vocabulary.unreadable]))}
            masked = truecased(masked, lambda: count_forms(pair.target for pair in self.pairs))
            return [
                vocabulary.encode_pair(*pair)
                for pair in map(masked.get, raw)
                if pair and all(pair) and vocabulary.can_learn(pair.target)
            ]

        if not (pairs := encode(self.pairs)):
            raise SartorError("the memory has no pairs to learn from")
        if len(pairs) < len(self.pairs):
            left_out = f"{len(self.pairs) - len(pairs):,}"
            log.info("Left out %s pairs whose codes or symbols disagree", left_out)
        return pairs, encode(self.held_out)
