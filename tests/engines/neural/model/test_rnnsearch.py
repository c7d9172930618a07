import pytest
import torch

from sartor.engines.neural.adaptation import full_fine_tuning
from sartor.engines.neural.adaptation.steps import AdaptationSet, adapt
from sartor.engines.neural.decoding.search import GreedySearch, SearchQuery, beam_search
from sartor.engines.neural.model.checkpoint import Checkpoint
from sartor.engines.neural.model.network import TokenPair
from sartor.engines.neural.model.rnnsearch import initial_tensors
from sartor.engines.neural.training.scratch import CONFIG

PAIRS = [
    TokenPair((5, 9, 7, 1), (0, 8, 12, 30, 1)),
    TokenPair((6, 1), (0, 14, 1)),
    TokenPair((4,) * 9, (0, 3, 1)),
]
CPU = torch.device("cpu")


@pytest.fixture
def checkpoint():
    torch.manual_seed(0)
    tensors = initial_tensors(vocabulary=40, embedding=6, hidden=10)
    return Checkpoint(CONFIG, {name: t + 0.2 * torch.randn_like(t) for name, t in tensors.items()})


def slow_loss(tensors, pair):
    """The paper's equations, a token at a time, with torch's own GRU."""

    def linear(name, inputs):
        return tensors[f"{name}.weight"] @ inputs + tensors[f"{name}.bias"]

    def gru(name, inputs, state, more=()):
        parts = [f"{name}.input", *more]
        weight = torch.cat([tensors[f"{part}.weight"] for part in parts], 1)
        bias = sum(tensors[f"{part}.bias"] for part in parts)
        own = tensors[f"{name}.state.weight"], tensors[f"{name}.state.bias"]
        return torch.gru_cell(inputs[None], state[None], weight, own[0], bias, own[1])[0]

    def read(name, tokens):
        states = [torch.zeros(5)]
        for token in tokens:
            states.append(gru(name, embedding[token], states[-1]))
        return torch.stack(states[1:])

    embedding, loss = tensors["shared.weight"] * 6**0.5, 0
    backward = read("backward", pair.source[::-1]).flip(0)
    sources = torch.cat([read("forward", pair.source), backward], 1)
    state = linear("start", backward[0]).tanh()
    for fed, wanted in zip(pair.target, pair.target[1:], strict=False):
        energies = [
            (linear("attention.key", h) + linear("attention.query", state)).tanh() for h in sources
        ]
        summary = torch.cat([linear("attention.score", e) for e in energies]).softmax(0) @ sources
        state = gru("decoder", torch.cat([embedding[fed], summary]), state, ["decoder.context"])
        hidden = linear("readout", torch.cat([state, summary, embedding[fed]])).view(2, -1).amax(0)
        loss = loss - linear("shared", hidden).log_softmax(0)[wanted]
    return loss


def test_a_batch_gives_what_the_papers_equations_do(checkpoint):
    expected = torch.stack([slow_loss(checkpoint.tensors, pair) for pair in PAIRS])
    torch.testing.assert_close(checkpoint.network(CPU, torch.float32).losses(PAIRS, 1), expected)


def test_it_adapts_and_searches_as_the_transformer_does(checkpoint):
    network = checkpoint.network(CPU, torch.float32)
    updates = adapt(network, [AdaptationSet([pair] * 3, 0.5) for pair in PAIRS])
    assert (network.losses(PAIRS, 1, updates) < 0.7 * network.losses(PAIRS, 1)).all()
    queries = [SearchQuery(list(p.source), [0], 9, u) for p, u in zip(PAIRS, updates, strict=True)]
    steps = beam_search(network, dict(enumerate(queries)), 1)
    expected = {number: own for step in steps for number, own in step.items()}
    greedy, found = GreedySearch(network), {}
    for number, ((tokens, *_),) in expected.items():
        queries[number].likely = [[*tokens[:1], 5, 6, *tokens], [*tokens, 7, 7]]
        greedy.add({number: queries[number]})
        found |= greedy.step()
    while greedy:
        found |= greedy.step()
    assert all(found[n][0][:2] == best[:2] for n, (best,) in expected.items())


def test_the_dense_pass_is_adadelta_and_leaves_the_general_model_bit_for_bit(
    checkpoint, monkeypatch
):
    monkeypatch.setattr(full_fine_tuning, "PAIRS_A_STEP", 2)
    before = {name: tensor.clone() for name, tensor in checkpoint.tensors.items()}
    general = checkpoint.network(CPU, torch.float32)
    tuned = full_fine_tuning.tune_copy(checkpoint, general, PAIRS, 1, strength=1.0)
    torch.testing.assert_close(checkpoint.tensors, before, atol=0, rtol=0)

    weights = {name: tensor.requires_grad_() for name, tensor in before.items()}
    optimiser = torch.optim.Adadelta(
        weights.values(), full_fine_tuning.RATES["rnnsearch"], rho=0.95
    )
    for batch in (PAIRS[2:], PAIRS[:2]):
        optimiser.zero_grad()
        (sum(slow_loss(weights, pair) for pair in batch) / len(batch)).backward()
        optimiser.step()
    expected = torch.stack([slow_loss(weights, pair).detach() for pair in PAIRS])
    torch.testing.assert_close(tuned.losses(PAIRS, 1), expected, atol=1e-3, rtol=1e-3)
    assert (expected < general.losses(PAIRS, 1)).all()
