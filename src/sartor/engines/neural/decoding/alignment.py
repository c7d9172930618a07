"""Reads off the decoder's attention which source words a translation's words stem from."""

from collections.abc import Sequence

import torch

from sartor.engines.neural.model.network import Network
from sartor.engines.neural.tokenization.vocabulary import Vocabulary
from sartor.text.inline.masking import Pair
from sartor.text.inline.projection import Link, Links

LINKS_A_TOKEN = 4


@torch.no_grad()
def align(network: Network, vocabulary: Vocabulary, pairs: Sequence[Pair]) -> list[Links]:
    sources = [
        vocabulary.source.encode_with_spans(vocabulary.readable(pair.source)) for pair in pairs
    ]
    targets = [vocabulary.target.encode_with_spans(pair.target) for pair in pairs]
    encoded = network.encode([vocabulary.encode_source(pair.source) for pair in pairs])
    fed = [vocabulary.target_prefix + tokens for tokens, _ in targets]
    prefixes = len(vocabulary.target_prefix), len(vocabulary.source_prefix)
    weights = network.alignment(fed, encoded)[:, prefixes[0] :, prefixes[1] :]

    found: list[Links] = []
    for row, (_, source_spans), (_, target_spans) in zip(weights, sources, targets, strict=True):
        best = row[: len(target_spans), : len(source_spans)].topk(
            min(LINKS_A_TOKEN, len(source_spans))
        )
        found.append(
            [
                Link(source_spans[token], span, weight)
                for span, tokens, values in zip(
                    target_spans, best.indices.tolist(), best.values.tolist(), strict=True
                )
                for token, weight in zip(tokens, values, strict=True)
            ]
        )
    return found
