"""Finds the attention heads that align words, by showing the model numbers and their copy.

Which they are differs from model to model. t5-small's look at a token's source when it is fed,
in the lower blocks; others look there a step earlier, when they predict it.
"""

import random
from collections.abc import Sequence

import torch
from torch import Tensor

from sartor.engines.neural.model.transformer import Transformer
from sartor.engines.neural.tokenization.vocabulary import Vocabulary

ROWS = 4
ORDER = (0, 1, 3, 2, 4, 5)  # of the copy; a head that only counts positions misses the swap
SHARPNESS = 8  # the power of a head's accuracy that gives its weight


@torch.no_grad()
def weigh_heads(network: Transformer, vocabulary: Vocabulary) -> Tensor:
    """Weights for `source_attention`, which sum to 1."""
    generator, sources, targets, links = random.Random(0), [], [], []
    for row in range(ROWS):
        numbers = list(map(str, generator.sample(range(10, 100), len(ORDER))))
        source, source_places = _joined(
            vocabulary.source_prefix, list(map(vocabulary.source.encode, numbers))
        )
        target, target_places = _joined(
            vocabulary.target_prefix, [vocabulary.target.encode(numbers[n]) for n in ORDER]
        )
        sources.append([*source, vocabulary.end])
        targets.append(target)
        for number, places in zip(ORDER, target_places, strict=True):
            links += [(row, at, column) for at in places for column in source_places[number]]
    attention = network.source_attention(targets, network.encode(sources))
    rows, tokens, columns = zip(*links, strict=True)
    accuracy = attention[:, rows, :, tokens, columns].sum(0)
    weights = (SHARPNESS * accuracy.log()).flatten().softmax(0)
    return weights.view(2, 1, -1, 1, 1)


def _joined(prefix: list[int], words: Sequence[list[int]]) -> tuple[list[int], list[range]]:
    """The tokens, and where each word's are."""
    tokens, places = list(prefix), []
    for word in words:
        places.append(range(len(tokens), len(tokens) + len(word)))
        tokens += word
    return tokens, places
