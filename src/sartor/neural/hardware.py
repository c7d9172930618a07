"""Where a model runs, and in what precision."""

import torch

from sartor.errors import SartorError

PRECISIONS = {"float32": torch.float32, "bfloat16": torch.bfloat16}


def choose_device(name: str | None) -> torch.device:
    if name not in (None, "cpu", "cuda"):
        raise SartorError(f"the device is cpu or cuda, not {name!r}")
    if name == "cuda" and not torch.cuda.is_available():
        raise SartorError("no CUDA device is available to this build of torch")
    return torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))


def choose_precision(name: str | None, device: torch.device) -> torch.dtype:
    """bfloat16 only where it has instructions of its own: emulated, it is slower than float32."""
    if name:
        if name not in PRECISIONS:
            raise SartorError(f"the precision is {' or '.join(PRECISIONS)}, not {name!r}")
        return PRECISIONS[name]
    if device.type == "cuda":
        is_fast = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        has_them = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))
        is_fast = has_them and torch.ops.mkldnn._is_mkldnn_bf16_supported()  # it can be held back
    return torch.bfloat16 if is_fast else torch.float32
