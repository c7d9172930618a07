"""Forced decoding: the choices that a search would have, if it followed a given translation."""

from collections.abc import Sequence

import numpy as np
import torch

from sartor.engines.neural.decoding.search import TOP_K, SearchQuery, logits_of
from sartor.engines.neural.model.network import Network
from sartor.engines.neural.model.top_k import top_k
from sartor.engines.protocol import Choices


@torch.no_grad()
def force(
    network: Network, query: SearchQuery, tokens: list[int], barred: Sequence[int]
) -> Choices:
    """`tokens` include the end token."""
    encoded = network.encode([query.source], [query.update])
    states = network.decode([query.prefix + tokens[:-1]], encoded, [query.update])
    logits, best = top_k(logits_of(network, states[len(query.prefix) - 1 :], barred), TOP_K)
    candidates = best.tolist()
    ngrams = [query.bias.features(tokens[:at], own) for at, own in enumerate(candidates)]
    scores = logits.log_softmax(-1).cpu().numpy()
    return Choices(scores, np.array(ngrams), np.equal(candidates, np.array(tokens)[:, None]))
