"""Reads off the decoder's attention which source words a translation's words stem from.

The lower blocks look at the origin of the token that they are fed. That is twice as accurate as
where the upper blocks look for the token that they predict.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from sartor.neural.lowrank import Batch
from sartor.neural.network import Decoding, Network
from sartor.neural.vocabulary import Vocabulary
from sartor.text.masking import Pair
from sartor.text.projection import Link, Links

LINKS_A_TOKEN = 4


@torch.no_grad()
def align(network: Network, vocabulary: Vocabulary, pairs: Sequence[Pair]) -> list[Links]:
    sources = [
        vocabulary.source.encode_with_spans(vocabulary.readable(pair.source)) for pair in pairs
    ]
    targets = [vocabulary.target.encode_with_spans(pair.target) for pair in pairs]
    context = network.encode([vocabulary.encode_source(pair.source) for pair in pairs])
    decoding = Decoding(
        network, [vocabulary.target_prefix + tokens for tokens, _ in targets], context
    )
    attention: list[Tensor] = []
    decoding.run(
        decoding.embedded,
        range((len(network.decoder_blocks) + 1) // 2),
        Batch(decoding.packing),
        attention,
    )
    prefixes = len(vocabulary.target_prefix), len(vocabulary.source_prefix)
    weights = torch.stack(attention).mean(dim=(0, 2))[:, prefixes[0] :, prefixes[1] :]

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
