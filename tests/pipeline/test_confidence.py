import logging
import re

import numpy as np
import pytest
from grammars import toy_pairs
from hypothesis import given
from hypothesis import strategies as st
from samples import trans_unit, xliff_1, xliff_2
from scripted import ScriptedEngine, ScriptedScorer

from sartor import FileJob, Memory, Translator, train_hiero
from sartor.engines import memory_grammar
from sartor.engines.protocol import Output, WordScore
from sartor.evaluation.reliability import reliability_of
from sartor.pipeline import tuning
from sartor.pipeline.estimator import Estimator
from sartor.pipeline.values import Translation
from sartor.regression import logistic_regression
from sartor.text.differences import moved, share_kept
from sartor.text.words import word_spans, words

PAIRS = toy_pairs()


class Hesitant(ScriptedEngine):
    """Sure of all but what it makes of `odd`."""

    def __init__(self):
        super().__init__(lambda r: re.sub(r"(?<=[a-z])\b", "ö", r.text))

    def translate(self, requests):
        texts = [outputs[0].text for outputs in super().translate(requests)]
        scores = ([WordScore(w, -4 * (w == "oddö")) for w in [*words(t), ""]] for t in texts)
        return [[Output(t, scores=tuple(s))] for t, s in zip(texts, scores, strict=True)]


@pytest.fixture
def translator(monkeypatch):
    weights = Estimator({"bias": 2, "doubt": -4}, {"bias": 2, "mean doubt": -4})
    monkeypatch.setattr(Estimator, "default", lambda: weights)
    memory = Memory(source="en", target="de")
    memory.add("Yes", "Ja")
    return Translator(memory, model=Hesitant())


def marked(result):
    return [result.translation[start:end] for start, end in result.doubtful]


@pytest.mark.parametrize(
    "text",
    [
        "Take the odd one out now.",
        "It rains today. Take %s and the <b>odd</b> one out now.",
        '&Take 😀 the <a href="odd">first</a> odd one out now.',
    ],
)
def test_the_doubtful_word_is_marked_where_it_ends_up(translator, text):
    result, sure = translator.translate(text), translator.translate(text.replace("odd", "old"))
    assert "oddö" in marked(result)[0]
    assert '"' not in "".join(marked(result))
    assert not sure.doubtful
    assert 0 < result.confidence < sure.confidence < 1


def test_an_exact_match_and_a_number_are_sure(translator):
    assert [(r.confidence, r.doubtful) for r in translator.translate_all(["Yes", "42", ""])] == [
        (1, [])
    ] * 3


def test_what_has_been_typed_is_never_doubtful(translator):
    translator.engine.capabilities = translator.engine.capabilities._replace(takes_prefix=True)
    result = translator.complete("Take the odd one and the odd two.", "Nimm theö oddö")
    assert result.doubtful
    assert all(start >= len("Nimm theö oddö") for start, _ in result.doubtful)


@given(st.lists(st.sampled_from(["to", "be", "Or", ",", "not"]), max_size=12), st.data())
def test_spans_move_with_their_words(tokens, data):
    old = " ".join(tokens)
    spans = [span for span in word_spans(old) if data.draw(st.booleans())]
    new = "<i> " + "\n ".join(tokens).upper() + " </i>"
    assert [new[a:b] for a, b in moved(spans, old, new)] == [old[a:b].upper() for a, b in spans]


def test_the_share_kept_counts_words_or_chinese_characters():
    assert share_kept("a b c d", "a x c d e") == pytest.approx(0.6)
    assert share_kept("打开文件", "打开目录") == 0.5


def test_the_regression_finds_the_weights_that_made_the_labels():
    generator, weights = np.random.default_rng(0), np.array([1.5, -2, 0])
    signals = generator.normal(size=(2000, 3))
    labels = 1 / (1 + np.exp(-signals @ weights))
    for prior in (np.zeros(3), np.array([-6.0, 6, 6])):
        found = logistic_regression(signals, labels, prior, np.full(3, 0.01))
        assert found == pytest.approx(weights, abs=0.05)


@pytest.fixture
def memory(tmp_path, monkeypatch):
    monkeypatch.setenv("SARTOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(tuning, "MIN_MEMORY", 100)
    (tmp_path / "m.tsv").write_text("".join(f"{s}\t{t}\n" for s, t in PAIRS), "utf-8")
    return Memory(tmp_path / "m.tsv", source="en", target="de")


def test_it_fits_itself_to_each_model_once_and_on_pairs_that_it_cannot_see(memory, caplog):
    def translator(name, answer):
        engine = ScriptedScorer()
        engine.name, engine.answer = name, answer
        return Translator(memory, model=engine)

    caplog.set_level(logging.INFO, "sartor")
    known, text = (
        {s.replace("%s", "X1"): t.replace("%s", "X1") for s, t in PAIRS},
        "Please open it.",
    )

    def rightly(request):
        is_seen = request.text in (example.source for example in request.examples)
        assert not is_seen or "hours" in request.text  # those differ in no more than a number
        return known.get(request.text, "Bitte öffnen.")

    def wrongly(request):
        return (
            " ".join(reversed(rightly(request).split()))
            if request.text in known
            else rightly(request)
        )

    good, bad = translator("good", rightly), translator("bad", wrongly)
    default = good.translate(text).confidence
    for each in (good, bad):
        each.tune()
    assert bad.translate(text).confidence < default < good.translate(text).confidence
    later = translator("bad", wrongly)
    later.tune()
    assert not later.engine.requests
    assert later.translate(text).confidence == bad.translate(text).confidence


def test_a_large_job_fits_it_and_one_of_exact_matches_does_not(memory):
    translator = Translator(memory, model=ScriptedScorer())
    list(translator.translate_all(source for source, _ in PAIRS))
    assert not translator.engine.requests
    list(translator.translate_all(["Open it."] * 200))
    assert len({request.text for request in translator.engine.requests}) > tuning.PAIRS / 2


def test_the_grammar_that_guides_a_held_out_pair_has_forgotten_it(memory, monkeypatch):
    monkeypatch.setattr(memory_grammar, "MIN_PAIRS", 100)
    memory.add("Please open the vault.", "Bitte den Tresor öffnen.")
    route = Translator(memory, model=ScriptedScorer())._route
    matches, rest = memory.hold_out(20, range(1, 30))
    part = route.for_part(rest).current_grammar
    assert (
        len(part.fingerprints)
        == len(rest)
        <= len(route.current_grammar.fingerprints) - len(matches)
    )


def test_the_hiero_engine_is_less_sure_of_words_that_it_lacks(memory, tmp_path):
    train_hiero(memory, tmp_path / "model", dev=[])
    translator = Translator(memory, model=tmp_path / "model")
    translator.tune()
    known, new = translator.translate_all(["Please open the valve.", "Please polish the gearbox."])
    assert known.confidence > new.confidence


def filled(translator, folder, name, content, **options):
    (folder / name).write_text(content, "utf-8")
    job = FileJob(folder / name, redo_fuzzy=True)
    return (result := job.run(translator, **options)).content.decode(), result


SURE, UNSURE = "Take the old one out now.", "Take odd odd odd"
PO = f'# Mine\n#: a.c:1\nmsgid "{SURE}"\nmsgstr ""\n\nmsgid "{UNSURE}"\nmsgstr ""\n'


def test_po_has_it_in_a_comment_that_a_later_run_replaces(translator, tmp_path):
    once, result = filled(translator, tmp_path, "a.po", PO)
    note = f"# Sartor: confidence {translator.translate(SURE).confidence:.2f}"
    assert f"# Mine\n{note}\n#: a.c:1\n#, fuzzy\n" in once
    assert filled(translator, tmp_path, "b.po", once)[0] == once
    assert (result.segments, result.unsure) == (2, 1)


def test_xliff_has_it_in_the_attributes_of_its_dialect(translator, tmp_path):
    confidence = translator.translate(SURE).confidence
    its = f'its:mtConfidence="{confidence:.2f}" its:annotatorsRef="mt-confidence|Sartor"'
    assert f"{its}>Takeö" in filled(translator, tmp_path, "a.xlf", xliff_1(trans_unit(SURE)))[0]
    second = xliff_2(f"<segment><source>{SURE}</source></segment>")
    assert f'<unit id="u0" {its}>' in filled(translator, tmp_path, "b.xlf", second)[0]
    marks = f'<seg-source><mrk mtype="seg" mid="1">{SURE}</mrk></seg-source>'
    marks += '<seg-defs xmlns="http://sdl.com/FileTypes/SdlXliff/1.0"><seg id="1"/></seg-defs>'
    trados = filled(translator, tmp_path, "c.sdlxliff", xliff_1(trans_unit(SURE, marks)))[0]
    assert f'origin-system="Sartor" percent="{round(100 * confidence)}"' in trados


@pytest.mark.parametrize(
    ("name", "content", "left"),
    [
        ("a.po", PO, f'\n\nmsgid "{UNSURE}"\nmsgstr ""\n'),
        ("a.xlf", xliff_1(trans_unit(SURE), trans_unit(UNSURE)), trans_unit(UNSURE)),
        ("a.html", f"<meta charset=utf-8><p>{SURE}</p><p>{UNSURE}</p>", f"<p>{UNSURE}</p>"),
        ("a.txt", f"{SURE}\n\n{UNSURE}\n", f"\n{UNSURE}\n"),
    ],
)
def test_a_weaker_segment_is_left_as_it_was(translator, tmp_path, name, content, left):
    least = translator.translate(SURE).confidence
    text, result = filled(translator, tmp_path, name, content, min_confidence=least)
    assert left in text
    assert "Takeö theö oldö" in text
    assert result.withheld == 1


def test_reliability_sets_the_confidence_against_the_references():
    results = [
        Translation("", "a b c d", "model", confidence=0.9),
        Translation("", "a b y z", "model", confidence=0.4, doubtful=[(2, 5)]),
    ]
    found = reliability_of(results, ["a b c d", "a b c d"])
    assert [(each.confidence, each.kept) for each in found.fifths] == [(0.4, 0.5), (0.9, 1)]
    assert (found.marked, found.lacking_marked) == (0.25, 0.5)
    assert (found.pearson, found.lacking_others) == pytest.approx((1, 1 / 6))
