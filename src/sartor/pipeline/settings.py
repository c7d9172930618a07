"""The settings that Sartor chooses for one model and memory."""

from typing import Any, NamedTuple

from sartor.engines.protocol import BIAS_WEIGHTS, Depth


class Settings(NamedTuple):
    depth: Depth = Depth.NORMAL
    sure_posterior: float = 0.7  # a hypothesis that is as likely needs no neural model
    bias_weights: tuple[float, ...] = BIAS_WEIGHTS
    grammar_weights: tuple[float, ...] = ()  # none for its own

    @staticmethod
    def from_json(stored: list[Any]) -> "Settings":
        depth, sure_posterior, *weights = stored
        return Settings(Depth(depth), sure_posterior, *map(tuple, weights))
