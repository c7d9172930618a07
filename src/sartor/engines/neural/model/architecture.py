"""What tells the families of networks apart, read from a checkpoint's config.json."""

from dataclasses import dataclass
from typing import Any, Literal

from sartor.errors import SartorError

Family = Literal["t5", "marian", "m2m_100", "rnnsearch"]


@dataclass(frozen=True)
class Architecture:
    family: Family
    start_token: int
    end_token: int
    pad_token: int
    max_positions: int
    dropout: float = 0.0  # for RNNsearch, while it is trained; the rest is for Transformers
    encoder_layers: int = 1
    decoder_layers: int = 1
    encoder_heads: int = 1
    decoder_heads: int = 1
    activation: str = ""
    norm_first: bool = True
    norm_epsilon: float = 1e-5
    embedding_scale: float = 1.0
    attention_scale: float | None = None  # None is the usual 1 / sqrt(head width)
    output_scale: float = 1.0
    max_relative_distance: int = 128

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "Architecture":
        family = config.get("model_type")
        if family == "t5":
            return _t5(config)
        if family in ("marian", "m2m_100"):
            return _marian_or_m2m(config)
        if family == "rnnsearch":
            return Architecture(family, *_control_tokens(config), max_positions=1024)
        raise SartorError(f"models of type {family!r} are not supported; use T5, Marian or M2M100")


def _control_tokens(config: dict[str, Any]) -> tuple[int, int, int]:
    return config["decoder_start_token_id"], config["eos_token_id"], config["pad_token_id"]


def _t5(config: dict[str, Any]) -> Architecture:
    activation = config.get("feed_forward_proj", "relu")
    scaled = config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True))
    return Architecture(
        family="t5",
        encoder_layers=config["num_layers"],
        decoder_layers=config.get("num_decoder_layers") or config["num_layers"],
        encoder_heads=config["num_heads"],
        decoder_heads=config["num_heads"],
        activation="gelu_new" if activation == "gated-gelu" else activation.removeprefix("gated-"),
        start_token=config.get("decoder_start_token_id", 0),
        end_token=config.get("eos_token_id", 1),
        pad_token=config.get("pad_token_id", 0),
        max_positions=config.get("n_positions", 512),
        norm_epsilon=config.get("layer_norm_epsilon", 1e-6),
        attention_scale=1.0,
        output_scale=config["d_model"] ** -0.5 if scaled else 1.0,
        max_relative_distance=config.get("relative_attention_max_distance", 128),
    )


def _marian_or_m2m(config: dict[str, Any]) -> Architecture:
    is_m2m = config["model_type"] == "m2m_100"
    return Architecture(
        config["model_type"],
        *_control_tokens(config),
        max_positions=config["max_position_embeddings"],
        encoder_layers=config["encoder_layers"],
        decoder_layers=config["decoder_layers"],
        encoder_heads=config["encoder_attention_heads"],
        decoder_heads=config["decoder_attention_heads"],
        activation=config["activation_function"],
        norm_first=is_m2m,
        embedding_scale=config["d_model"] ** 0.5 if config.get("scale_embedding", is_m2m) else 1.0,
    )
