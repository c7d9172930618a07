"""The settings that Sartor chooses for one model and memory."""

from typing import Any, NamedTuple

from sartor.engines.protocol import BIAS_WEIGHTS, Depth
from sartor.pipeline.effort import Effort


class Settings(NamedTuple):
    depth: Depth
    sure_posterior: float
    bias_weights: tuple[float, ...]
    grammar_weights: tuple[float, ...] = ()  # none for its own

    @staticmethod
    def default(effort: Effort) -> "Settings":
        weights = tuple(effort.bias * each for each in BIAS_WEIGHTS)
        return Settings(effort.depth, effort.sure_posterior, weights)

    @staticmethod
    def from_json(stored: list[Any]) -> "Settings":
        depth, sure_posterior, *weights = stored
        return Settings(Depth(depth), sure_posterior, *map(tuple, weights))
