import pytest
from scripted import answers
from tiny_models import FAMILIES

from sartor import Translator
from sartor.engines.neural.model.transformer import Transformer
from sartor.text.inline.masking import Pair

PAIR = Pair("We have closed the red door", "Wir haben die rote Tür geschlossen")
ORIGINS = {"Wir": "We", "rote": "red", "Tür": "door", "geschlossen": "closed"}


def engine_of(folder):
    return Translator(source="en", target="de", model=folder, precision="float32").engine


@pytest.mark.parametrize("disguise", [lambda a: a, lambda a: a.flip(0), lambda a: a.flip(2)])
def test_the_heads_that_align_are_found_wherever_they_are(t5_small, monkeypatch, disguise):
    """Flipped, they act as a token is predicted, or lie in the upper blocks."""
    real = Transformer.source_attention
    monkeypatch.setattr(Transformer, "source_attention", lambda *given: disguise(real(*given)))
    monkeypatch.setattr("sartor.engines.neural.loading._engines", {})
    (links,) = answers(engine_of(t5_small.folder).align, [PAIR])
    strongest = {
        PAIR.target[slice(*link.target)].strip(): PAIR.source[slice(*link.source)].strip()
        for link in sorted(links, key=lambda link: link.weight)
    }
    assert ORIGINS.items() <= strongest.items()


@pytest.mark.parametrize("family", FAMILIES)
def test_each_token_of_any_family_shares_out_a_weight_of_one(tiny_models, family):
    network = engine_of(tiny_models[family][0]).network
    alignment = network.alignment([[0, 8, 9]], network.encode([[5, 6, 7, 1]]))
    assert alignment.sum(-1).flatten().tolist() == pytest.approx([1, 1, 1], abs=1e-4)
