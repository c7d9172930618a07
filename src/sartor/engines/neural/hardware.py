"""Where a model runs, and in what precision."""

import logging
import warnings
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

from sartor.errors import SartorError
from sartor.resources import OtherPrograms, usable_cores

log = logging.getLogger(__name__)

Result = TypeVar("Result")

PRECISIONS = {"float32": torch.float32, "bfloat16": torch.bfloat16, "int8": torch.int8}
_CORES = min(torch.get_num_threads(), usable_cores())  # torch knows which are hyperthreads
_others = OtherPrograms()


def choose_device(name: str | None) -> torch.device:
    if name not in (None, "cpu", "cuda"):
        raise SartorError(f"the device is cpu or cuda, not {name!r}")
    if name == "cuda" and not torch.cuda.is_available():
        raise SartorError("no CUDA device is available to this build of torch")
    if name == "cpu" or not torch.cuda.is_available():
        return torch.device("cpu")
    if failure := _gpu_failure():
        message = f"torch {torch.__version__} cannot use the GPU ({failure})"
        if name:
            raise SartorError(message)
        log.warning("%s; using the CPU", message)
    return torch.device("cpu" if failure else "cuda")


def choose_precision(name: str | None, device: torch.device, trains: bool = False) -> torch.dtype:
    """The fastest that has instructions of its own: emulated, each is slower than float32."""
    takes_int8 = not trains and device.type == "cpu" and has_int8()
    if name:
        if name not in PRECISIONS:
            raise SartorError(f"the precision is one of {', '.join(PRECISIONS)}, not {name!r}")
        if name == "int8" and not takes_int8:
            raise SartorError("int8 is only for translating, on an x86 processor with AVX2")
        return PRECISIONS[name]
    if device.type == "cuda":
        is_fast = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if is_fast else torch.float32
    if has_bfloat16() and torch.cpu._is_amx_tile_supported():  # which FBGEMM does not use
        return torch.bfloat16
    if takes_int8:
        return torch.int8
    is_fast = has_bfloat16() and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if is_fast else torch.float32


def batch_factor(device: torch.device, footprint: int) -> int:
    """A CPU's batch takes about a worker's `footprint`. A GPU's may fill half of the card."""
    if device.type == "cpu":
        return 1
    return max(1, int(torch.cuda.get_device_properties(device).total_memory) // 2 // footprint)


def use_cores(share: float) -> None:
    """For the calling thread alone, which has a count of its own once it has asked for it.

    It takes none that is busy: each product would wait until the system gave that thread a turn.
    """
    count = max(1, min(int(share * _CORES), _others.cores_left()))
    if torch.get_num_threads() != count:
        torch.set_num_threads(count)


def on_all_cores(work: Callable[..., Result], *arguments: object) -> Result:
    """In a thread that ends: beside one more OpenMP team, the others sleep between products."""
    with ThreadPoolExecutor(1, initializer=use_cores, initargs=(1.0,)) as thread:
        return thread.submit(work, *arguments).result()


def on_each_core(work: Callable[..., object], arguments: Iterable[Sequence[object]]) -> None:
    """For calls that torch would not spread over the cores by itself."""
    with ThreadPoolExecutor(_CORES, initializer=use_cores, initargs=(0.0,)) as threads:
        list(threads.map(lambda own: work(*own), arguments))


def has_bfloat16() -> bool:
    """In oneDNN, which can be held back."""
    return bool(
        torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    )


def has_int8() -> bool:
    return torch.backends.quantized.engine in ("x86", "fbgemm") and torch.cpu._is_avx2_supported()


def _gpu_failure() -> str | None:
    """A card counts as available even if torch has no kernels for it. Only running one tells."""
    try:
        with warnings.catch_warnings(action="ignore"):  # they say the same, at length
            torch.ones(1, device="cuda").add(1).item()
    except Exception as error:  # of several classes, as CUDA starts on its first use
        return str(error).partition("\n")[0] or repr(error)
    return None
