"""A model cut down to the tokens that a memory uses, which trains much faster than the whole."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import torch

from sartor.engines.neural.model.checkpoint import Checkpoint
from sartor.engines.neural.model.network import TokenPair
from sartor.engines.neural.training.data import Encoded


class VocabularySubset:
    def __init__(self, whole: Checkpoint, pairs: Sequence[TokenPair]) -> None:
        self._whole, groups = whole, whole.tables()
        sides = [set(chain.from_iterable(side)) for side in zip(*pairs, strict=True)]
        used = list(map(sorted, sides if len(groups) == 2 else [set().union(*sides)]))
        self._numbers = [{token: number for number, token in enumerate(each)} for each in used]
        self._rows = {
            table: torch.tensor(tokens)
            for group, tokens in zip(groups, used, strict=True)
            for table in group
        }
        cut = {
            name: whole.tensors[name].index_select(dimension, rows)
            for (name, dimension), rows in self._rows.items()
        }
        self.checkpoint = replace(whole, tensors=whole.tensors | cut)

    def renumbered(self, pairs: Encoded) -> Encoded:
        source, target = self._numbers[0].__getitem__, self._numbers[-1].__getitem__
        return {
            raw: TokenPair(tuple(map(source, s)), tuple(map(target, t)))
            for raw, (s, t) in pairs.items()
        }

    def put_back(self, trained: Checkpoint) -> Checkpoint:
        tensors = dict(trained.tensors)
        for (name, dimension), rows in self._rows.items():
            whole = self._whole.tensors[name].float()
            tensors[name] = whole.index_copy(dimension, rows, tensors[name])
        return replace(self._whole, tensors=tensors)
