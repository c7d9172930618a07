import copy
import math

import pytest
import torch
from tiny_models import FAMILIES, VOCABULARY, load

from sartor.engines.neural.adaptation import calibration, steps
from sartor.engines.neural.adaptation.steps import AdaptationSet, adapt
from sartor.engines.neural.hardware import has_int8
from sartor.engines.neural.model.lowrank import DAMPING, Factors, whitened
from sartor.engines.neural.model.network import TokenPair
from sartor.engines.protocol import Depth

EXAMPLES = [
    TokenPair((5, 9, 7, 3), (0, 8, 12, 30, 3)),
    TokenPair((6, 9, 3), (0, 14, 3)),
    TokenPair((20, 21, 22, 23, 3), (0, 8, 40, 41, 42, 3)),
]
TUNED = "wo.weight", "fc2.weight"
QUERY = TokenPair((5, 9, 22, 3), (0, 8, 12, 41, 3))


@torch.no_grad()
def logits(network, pair, update):
    return network.output(
        network.decode([pair.target[:-1]], network.encode([pair.source], [update]), [update])
    )


def reference_logits(model, pair):
    return model(
        torch.tensor([pair.source]), decoder_input_ids=torch.tensor([pair.target[:-1]])
    ).logits[0]


def slowly_whitened(inputs, outputs):
    """With the covariances multiplied out."""
    left, right = (
        torch.linalg.inv(
            part.T @ part / part.square().sum(1).mean() + damping * torch.eye(part.shape[1])
        )
        for part, damping in zip((outputs, inputs), reversed(DAMPING), strict=True)
    )
    direction = left @ (gradient := outputs.T @ inputs) @ right
    return direction, float((direction * gradient).sum())


def tune_with_autograd(model, adaptation_set, prefix_length, depth):
    """The same recipe the slow way: transformers' model, autograd, and real weight updates."""
    model = copy.deepcopy(model)
    encoder, decoder = (
        [w for name, w in model.named_parameters() if side in name and name.endswith(TUNED)]
        for side in ("encoder.", "decoder.")
    )
    weights = {
        Depth.SHALLOW: decoder[len(decoder) // 2 :],
        Depth.NORMAL: decoder,
        Depth.DEEP: encoder + decoder,
    }[depth]
    sizes = [float(weight.detach().norm()) for weight in weights]
    recorded, first_inputs, learnt = {}, {}, set()
    for module in model.modules():
        if isinstance(module, torch.nn.Linear):
            module.register_forward_hook(lambda m, x, y: recorded.update({m.weight: (x[0], y)}))
    for index in steps.schedule(len(adaptation_set.examples)):
        if (pair := adaptation_set.examples[index]) in learnt:
            continue
        labels = torch.tensor(pair.target[prefix_length:])
        scores = reference_logits(model, pair)[prefix_length - 1 :]
        scores = scores - steps.MARGIN * torch.nn.functional.one_hot(labels, VOCABULARY)
        loss = torch.nn.functional.cross_entropy(scores, labels, reduction="sum")
        if loss <= steps.ENOUGH:
            learnt.add(pair)
        latest = [recorded[weight][0].detach().flatten(0, -2) for weight in weights]
        inputs = first_inputs.setdefault(pair, latest)
        outputs = [recorded[weight][1] for weight in weights]
        steepest = [
            slowly_whitened(own, gradient.flatten(0, -2))
            for own, gradient in zip(inputs, torch.autograd.grad(loss, outputs), strict=True)
        ]
        slope = sum(size * own**0.5 for size, (_, own) in zip(sizes, steepest, strict=True))
        with torch.no_grad():
            for weight, size, (direction, own) in zip(weights, sizes, steepest, strict=True):
                rate = steps.STEP * adaptation_set.strength * loss / slope
                weight -= rate * size * direction / own**0.5
    return model


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("prefix_length", [1, 2])
@pytest.mark.parametrize("depth", [Depth.SHALLOW, Depth.NORMAL, Depth.DEEP])
def test_each_row_equals_real_weight_updates(
    tiny_models, family, prefix_length, depth, monkeypatch
):
    monkeypatch.setattr(steps, "TOP_K", VOCABULARY)
    folder, model = tiny_models[family]
    network = load(folder).tuned_to(depth)
    adaptation_sets = [
        AdaptationSet(EXAMPLES, 0.1),
        AdaptationSet([], 1.0),
        AdaptationSet(EXAMPLES[2:], 0.2),
    ]
    for adaptation_set, update in zip(
        adaptation_sets, adapt(network, adaptation_sets, prefix_length), strict=True
    ):
        expected = reference_logits(
            tune_with_autograd(model, adaptation_set, prefix_length, depth), QUERY
        ).detach()
        torch.testing.assert_close(logits(network, QUERY, update), expected, atol=2e-3, rtol=1e-3)
        assert ((expected - reference_logits(model, QUERY)).abs().max() > 0.1) == bool(
            adaptation_set.examples
        )


@pytest.mark.parametrize(("enough", "count"), [(0.0, 3), (1e9, 1)])
def test_an_example_takes_one_rank_a_token_and_no_step_once_it_is_learnt(
    tiny_models, monkeypatch, enough, count
):
    taken, step = [], steps._step
    monkeypatch.setattr(steps, "ENOUGH", enough)
    monkeypatch.setattr(steps, "_step", lambda *given: taken.append(step(*given)))
    (update,) = adapt(load(tiny_models["marian"][0]), [AdaptationSet(EXAMPLES[:1], 0.2)])
    assert len(taken) == count
    assert {len(each.inputs) for each in update.values()} == {len(EXAMPLES[0].target) - 1}


def test_the_general_model_is_untouched(tiny_models):
    network = load(tiny_models["marian"][0])
    before = logits(network, QUERY, {})
    adapt(network, [AdaptationSet(EXAMPLES, 1.0)])
    assert torch.equal(logits(network, QUERY, {}), before)


def test_a_whitened_step_spills_less_onto_inputs_that_only_share_the_mean():
    torch.manual_seed(0)
    mean = 3 * torch.randn(200)
    gradient = Factors(mean + torch.randn(10, 200), torch.randn(10, 20))

    def spill(change):
        def effect(inputs):
            return (inputs @ change.inputs.T @ change.outputs).norm()

        return effect(mean + torch.randn(10, 200)) / effect(gradient.inputs)

    assert spill(whitened([gradient])[0][0]) < 0.85 * spill(gradient)


@pytest.mark.parametrize("value", [0.0, math.nan, math.inf])
def test_a_zero_or_non_finite_gradient_spoils_neither_its_row_nor_the_others(
    tiny_models, monkeypatch, value
):
    network = load(tiny_models["t5"][0])
    (alone,) = adapt(network, [AdaptationSet(EXAMPLES[:1], 0.2)])
    honest = steps._loss_and_gradient

    def spoilt(output, shortlist, states, labels):
        loss, gradient = honest(output, shortlist, states, labels)
        return loss, torch.full_like(gradient, value) if 14 in labels else gradient

    monkeypatch.setattr(steps, "_loss_and_gradient", spoilt)
    bad, good = adapt(
        network, [AdaptationSet(EXAMPLES[1:2], 0.2), AdaptationSet(EXAMPLES[:1], 0.2)]
    )
    assert not bad
    torch.testing.assert_close(
        logits(network, QUERY, good), logits(network, QUERY, alone), atol=1e-3, rtol=1e-3
    )


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.int8])
@pytest.mark.parametrize("family", FAMILIES)
def test_one_step_size_teaches_every_family(tiny_models, family, dtype):
    if dtype == torch.int8 and not has_int8():
        pytest.skip("this processor has no int8 products")
    network, example = load(tiny_models[family][0], dtype), EXAMPLES[0]
    (update,) = adapt(network, [AdaptationSet([example], 0.5)])
    before, after = (
        torch.nn.functional.cross_entropy(
            logits(network, example, each).float(), torch.tensor(example.target[1:])
        )
        for each in ({}, update)
    )
    assert after < 0.9 * before


def test_calibration_keeps_a_step_that_helps_and_shrinks_one_that_hurts(t5_small):
    def scale(strength):
        pair = t5_small.vocabulary.encode_pair
        adaptation_sets = [
            AdaptationSet([pair("The seal is open.", "Die Dichtung steht offen.")], strength)
        ]
        return calibration.find_scale(
            t5_small.network,
            adaptation_sets,
            [pair("The seal is very old.", "Die Dichtung ist sehr alt.")],
            1,
        )

    assert scale(0.2) == 1.0
    assert scale(20.0) < 0.2
