import pytest
import torch

from sartor.engines.neural.model.linear import Linear


@pytest.mark.parametrize("sparse", [None, "inputs", "outputs"])
@pytest.mark.parametrize("density", [0.0, 0.05, 1.0])
def test_every_product_equals_the_plain_one(sparse, density):
    torch.manual_seed(0)
    weight, bias = torch.randn(40, 70), torch.randn(40)
    inputs, gradients = (torch.randn(9, n) * (torch.rand(9, n) < density) for n in (70, 40))
    layer = Linear(weight, bias, sparse)
    torch.testing.assert_close(layer(inputs), inputs @ weight.T + bias)
    torch.testing.assert_close(layer.transposed(gradients), gradients @ weight)
