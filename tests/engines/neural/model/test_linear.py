import pytest
import torch

from sartor.engines.neural.hardware import has_int8
from sartor.engines.neural.model.linear import Linear
from sartor.engines.neural.model.products import balanced_int8_product, int8_product
from sartor.engines.neural.model.top_k import top_k


@pytest.mark.parametrize("sparse", [None, "inputs", "outputs"])
@pytest.mark.parametrize("density", [0.0, 0.05, 1.0])
def test_every_product_equals_the_plain_one(sparse, density):
    torch.manual_seed(0)
    weight, bias = torch.randn(40, 70), torch.randn(40)
    inputs, gradients = (torch.randn(9, n) * (torch.rand(9, n) < density) for n in (70, 40))
    layer = Linear(weight, bias, sparse)
    torch.testing.assert_close(layer(inputs), inputs @ weight.T + bias)
    torch.testing.assert_close(layer.transposed(gradients), gradients @ weight)


needs_int8 = pytest.mark.skipif(not has_int8(), reason="this processor has no int8 products")


def errors(found, exact):
    return (found - exact).norm(dim=1) / exact.norm(dim=1)


@needs_int8
@pytest.mark.parametrize("width", [70, 71])
def test_int8_is_close_for_tokens_of_any_size_whatever_their_batch(width):
    torch.manual_seed(0)
    weight, bias = torch.randn(40, width), torch.randn(40)
    inputs = torch.randn(9, width) * 10.0 ** torch.arange(-4, 5)[:, None]
    product = int8_product(weight, None)
    assert errors(product(inputs), inputs @ weight.T).max() < 0.02
    assert torch.equal(product(inputs)[:1], product(inputs[:1]))
    assert torch.equal(int8_product(weight, bias)(torch.zeros(1, width))[0], bias)


@needs_int8
@pytest.mark.parametrize("sign", [1, -1])
def test_int8_does_not_overflow_where_all_is_at_its_largest(sign):
    outputs = int8_product(torch.full((8, 64), float(sign)), None)(torch.ones(3, 64))
    torch.testing.assert_close(outputs, torch.full((3, 8), 64.0 * sign), rtol=0.01, atol=0)


@needs_int8
def test_a_large_column_does_not_round_the_others_away():
    torch.manual_seed(0)
    sizes = torch.tensor([300.0] + [1.0] * 63)
    weight, inputs = torch.randn(200, 64) * sizes, torch.randn(5, 64) / sizes
    plain, balanced = (
        errors(layout(weight, None)(inputs), inputs @ weight.T).max()
        for layout in (int8_product, balanced_int8_product)
    )
    assert balanced < 0.02 < 0.2 < plain


@pytest.mark.parametrize("size", [100, 64 * 20, 64 * 20 + 7])
def test_top_k_equals_the_plain_one(size):
    torch.manual_seed(size)
    scores = torch.randn(30, size)
    scores[0, :8] += 10  # all in one block
    scores[1, -3:] += 10  # after the last
    assert all(map(torch.equal, top_k(scores, 8), scores.topk(8)))
