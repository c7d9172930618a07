import random
from functools import partial

import numpy as np
import pytest
from scripted import ScriptedScorer

from sartor import Memory, Translator
from sartor.engines import memory_grammar
from sartor.engines.calls import at_once
from sartor.engines.hiero import model
from sartor.engines.protocol import BIAS_WEIGHTS, Choices, Depth
from sartor.pipeline import tuning
from sartor.pipeline.bias_fitting import fitted_weights
from sartor.pipeline.settings import Settings

WORDS = [(f"{a}{b}ing", f"{b}{a}ung") for a in "bd" for b in "aeiou"]


def choices_under(weights, generator, tokens=20, noise=0.0):
    """Of a model whose right tokens are drawn by its scores and a bias with those weights."""
    scores, ngrams = generator.normal(0, 2, (tokens, 8)), generator.random((tokens, 8, 4)) ** 4
    totals = 0.7 * (scores + ngrams @ weights) + generator.gumbel(size=scores.shape)
    blurred = scores + generator.normal(0, noise, scores.shape)
    return Choices(blurred, ngrams, totals == totals.max(1, keepdims=True))


class Forcing(ScriptedScorer):
    """It translates word for word, unless it is weak, and is best at one depth."""

    capabilities = ScriptedScorer.capabilities._replace(forces=True)

    def __init__(self, scale=1.0, depth=Depth.NORMAL, is_weak=False):
        super().__init__()
        self.name, self.scale, self.depth = f"{scale} {depth} {is_weak}", scale, depth
        self.answer = lambda request: " ".join(
            dict(WORDS).get(word, word)[:: -1 if is_weak else 1] for word in request.text.split()
        )

    def force(self, waiting, share):
        def choices(request):
            generator = np.random.default_rng(list(request.reference.encode()))
            weights = self.scale * np.array(BIAS_WEIGHTS)
            return choices_under(weights, generator, noise=2 * (request.depth != self.depth))

        return at_once(waiting, partial(map, choices))


@pytest.fixture
def memory(tmp_path, monkeypatch):
    """One word has one of several endings, so that the grammar is often unsure."""
    monkeypatch.setenv("SARTOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(memory_grammar, "MIN_PAIRS", 100)
    monkeypatch.setattr(tuning, "MIN_MEMORY", 100)
    monkeypatch.setattr(tuning, "GRAMMAR_SHARE", 0.25)
    generator, rows = random.Random(0), []
    for _ in range(500):
        sources, targets = zip(*generator.sample(WORDS, generator.randint(4, 6)), strict=True)
        targets = [t + generator.choice("nsr") * (t[:2] == "ab") for t in targets]
        rows.append(f"{' '.join(sources)}\t{' '.join(targets)}\n")
    (tmp_path / "m.tsv").write_text("".join(rows))
    return Memory(tmp_path / "m.tsv", source="en", target="de")


def settings_for(memory, engine, **options):
    translator = Translator(memory, model=engine, **options)
    translator.tune()
    return translator._route.settings


def test_the_fit_finds_the_weights_that_made_the_sample():
    generator, weights = np.random.default_rng(0), [3.0, 0.5, 0.0, 2.0]
    sample = [choices_under(weights, generator) for _ in range(800)]
    assert fitted_weights(sample, BIAS_WEIGHTS) == pytest.approx(weights, abs=0.2)


def test_chance_is_seldom_a_clear_gain_and_one_sentence_never():
    noise = np.random.default_rng(0).normal(size=(1000, 64))
    assert 0 < sum(map(tuning.is_clear_gain, noise)) < 40
    assert sum(map(tuning.is_clear_gain, noise + 0.6)) > 950
    assert not tuning.is_clear_gain([100.0] + [0.0] * 63)


def test_defaults_that_suit_the_model_stay(memory):
    assert settings_for(memory, Forcing()) == Settings()


def test_another_model_gets_other_settings_which_last(memory):
    weak = partial(Forcing, scale=3.0, depth=Depth.SHALLOW, is_weak=True)
    settings = settings_for(memory, weak())
    assert settings.depth is Depth.SHALLOW
    assert settings.sure_posterior < Settings().sure_posterior
    assert sum(settings.bias_weights) == pytest.approx(3 * sum(BIAS_WEIGHTS), rel=0.2)

    later = weak()
    assert settings_for(memory, later) == settings
    assert not later.requests
    Translator(memory, model=later).translate("baing beta being")
    assert later.requests[0].bias_weights == settings.bias_weights
    assert later.requests[0].depth is Depth.SHALLOW
    assert Translator(memory, model=Forcing())._route.settings == Settings()


def test_the_fast_effort_keeps_taking_the_grammars_output(memory):
    assert settings_for(memory, Forcing(), effort="fast").sure_posterior == 0


def test_grammar_weights_that_do_not_suit_the_memory_are_replaced(memory, monkeypatch):
    monkeypatch.setitem(model.DEFAULT_WEIGHTS, "PassThrough", 3.0)
    weights = settings_for(memory, Forcing()).grammar_weights
    assert weights[model.FEATURES.index("PassThrough")] < 3.0
