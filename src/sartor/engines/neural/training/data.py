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

Encoded = dict[Pair, TokenPair]


class Trained(NamedTuple):
    held_out_loss: float | None
    unreached: Sequence[Pair]  # the run ended before their turn


class Data(NamedTuple):
    pairs: Sequence[Pair]
    held_out: Sequence[Pair]
    languages: Languages

    def encoded(self, vocabulary: Vocabulary) -> tuple[Encoded, Encoded]:
        def encode(raw: Sequence[Pair]) -> Encoded:
            masked = {p: own for p in raw if (own := mask_pair(p, [vocabulary.unreadable]))}
            masked = truecased(masked, lambda: count_forms(pair.target for pair in self.pairs))
            return {
                pair: vocabulary.encode_pair(*own)
                for pair in raw
                if (own := masked.get(pair)) and all(own) and vocabulary.can_learn(own.target)
            }

        if not (pairs := encode(self.pairs)):
            raise SartorError("the memory has no pairs to learn from")
        if len(pairs) < len(self.pairs):
            left_out = f"{len(self.pairs) - len(pairs):,}"
            log.info("Left out %s pairs whose codes or symbols disagree", left_out)
        return pairs, encode(self.held_out)
