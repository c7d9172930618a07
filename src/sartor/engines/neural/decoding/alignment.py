"""Reads off the decoder's attention which source words a translation's words stem from."""

from collections.abc import Sequence

import torch
from torch import Tensor

from sartor.engines.neural.model.network import Network
from sartor.engines.neural.tokenization.vocabulary import Vocabulary
from sartor.text.inline.masking import Pair
from sartor.text.inline.projection import Link, Links
from sartor.text.words import Span

LINKS_A_TOKEN = 4


@torch.no_grad()
def align(network: Network, vocabulary: Vocabulary, pairs: Sequence[Pair]) -> list[Links]:
    sources = [vocabulary.source.encode_with_spans(vocabulary.readable(text)) for text, _ in pairs]
    targets = [vocabulary.target.encode_with_spans(pair.target) for pair in pairs]
    encoded = network.encode([vocabulary.encode_source(pair.source) for pair in pairs])
    fed = [vocabulary.target_prefix + tokens for tokens, _ in targets]
    prefixes = len(vocabulary.target_prefix), len(vocabulary.source_prefix)
    weights = network.alignment(fed, encoded)[:, prefixes[0] :, prefixes[1] :].cpu()
    return [
        _links(row, here, there)
        for row, (_, here), (_, there) in zip(weights, sources, targets, strict=True)
    ]


def _links(weights: Tensor, source: list[Span], target: list[Span]) -> Links:
    values, tokens = weights[: len(target), : len(source)].topk(min(LINKS_A_TOKEN, len(source)))
    return [
        Link(source[token], span, weight)
        for span, *best in zip(target, tokens.tolist(), values.tolist(), strict=True)
        for token, weight in zip(*best, strict=True)
    ]
