import pytest
import torch

from sartor import SartorError
from sartor.engines.neural.hardware import choose_device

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
