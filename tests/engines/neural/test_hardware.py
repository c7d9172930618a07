from types import SimpleNamespace

import pytest
import torch

from sartor import SartorError
from sartor.engines.neural import hardware
from sartor.engines.neural.hardware import choose_device, choose_precision

NO_KERNEL = "CUDA error: no kernel image is available for execution on the device"


def fit_card(monkeypatch, error=None):
    def ones(size, device):
        assert device == "cuda"
        if error:
            raise error
        return torch.zeros(size)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", ones)


def test_a_card_that_works_is_the_default(monkeypatch):
    fit_card(monkeypatch)
    assert [choose_device(name).type for name in (None, "cuda", "cpu")] == ["cuda", "cuda", "cpu"]


def test_a_card_that_torch_has_no_kernels_for_is_passed_over(monkeypatch, caplog):
    fit_card(monkeypatch, RuntimeError(f"{NO_KERNEL}\nAdvice on debugging"))
    assert choose_device(None).type == "cpu"
    assert f"({NO_KERNEL}); using the CPU" in caplog.text
    with pytest.raises(SartorError, match=f"cannot use the GPU .{NO_KERNEL}.$"):
        choose_device("cuda")


@pytest.mark.parametrize(
    ("instructions", "translating", "training"),
    [
        ("", torch.float32, torch.float32),
        ("int8", torch.int8, torch.float32),
        ("int8 bf16", torch.int8, torch.bfloat16),
        ("int8 bf16 amx", torch.bfloat16, torch.bfloat16),
    ],
)
def test_the_precision_follows_the_processor(monkeypatch, instructions, translating, training):
    for owner, name, part in (
        (hardware, "has_int8", "int8"),
        (torch.backends.mkldnn, "is_available", "bf16"),
        (torch.ops.mkldnn, "_is_mkldnn_bf16_supported", "bf16"),
        (torch.cpu, "_is_avx512_bf16_supported", "bf16"),
        (torch.cpu, "_is_amx_tile_supported", "amx"),
    ):
        monkeypatch.setattr(owner, name, lambda part=part: part in instructions, raising=False)
    assert choose_precision(None, torch.device("cpu")) == translating
    assert choose_precision(None, torch.device("cpu"), trains=True) == training


@pytest.mark.parametrize(("device", "trains"), [("cuda", False), ("cpu", True)])
def test_int8_is_refused_where_it_cannot_work(device, trains):
    with pytest.raises(SartorError, match="int8 is only for translating"):
        choose_precision("int8", torch.device(device), trains)


@pytest.mark.parametrize(("gigabytes", "factor"), [(1, 1), (8, 4), (80, 40)])
def test_batches_grow_with_a_cards_memory(monkeypatch, gigabytes, factor):
    card = SimpleNamespace(total_memory=gigabytes * 10**9)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda device: card)
    assert hardware.batch_factor(torch.device("cuda"), 10**9) == factor
    assert hardware.batch_factor(torch.device("cpu"), 10**9) == 1
