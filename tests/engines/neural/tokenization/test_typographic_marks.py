"""Marks that OPUS-MT's vocabularies lack, from the tokenizer to the finished translation."""

import pytest
from tiny_models import save_plain_marian

from sartor import Memory, Translator
from sartor.engines.neural.tokenization.tokenizers import SpmTokenizer
from sartor.engines.neural.tokenization.unknown_tokens import repair_unknown_tokens
from sartor.engines.neural.tokenization.vocabulary import Vocabulary
from sartor.engines.protocol import Request
from sartor.memory.examples import Example
from sartor.text.languages import Language

pytestmark = pytest.mark.filterwarnings("ignore:Recommended")
OLDER, BIG = ["opus-mt-en-mg", "opus-mt-fr-pl"], ["opus-mt-tc-big-en-pt", "opus-mt-tc-big-fr-en"]


@pytest.fixture(scope="module")
def marian(tmp_path_factory):
    return save_plain_marian(tmp_path_factory.mktemp("plain"))


@pytest.fixture
def vocabulary(request, marian):
    folder = marian
    if request.param != "tiny":
        folder = request.getfixturevalue("shared_data").parent / "models" / request.param
    sides = [SpmTokenizer(folder / f"{s}.spm", folder / "vocab.json") for s in ("source", "target")]
    return Vocabulary(*sides, [], [], 0)


def with_each(*names):
    return pytest.mark.parametrize("vocabulary", names, indirect=True)


@with_each("tiny", *OLDER)
def test_both_sides_read_typographic_marks_as_plain_ones(vocabulary):
    typographic = "Don’t “end” ‘it’—or „Stop“ 5–10", "l’«\u00a0Arrêt\u00a0» – »ou«"
    plain = 'Don\'t "end" \'it\' - or "Stop" 5-10', 'l\'"Arrêt" - "ou"'
    assert vocabulary.encode_pair(*typographic) == vocabulary.encode_pair(*plain)
    assert vocabulary.unreadable(typographic[0]) == []


@with_each(*BIG)
def test_a_mark_is_tried_where_it_stands(vocabulary):
    def read(text):
        return vocabulary.source.decode(vocabulary.encode_source(text)[:-1])

    assert [read(text) for text in ("5–10", "a – “b”", "„b“")] == ["5-10", "a – “b”", '"b"']


@with_each("tiny", *OLDER, *BIG)
def test_spans_point_into_the_text_as_it_was(vocabulary):
    text = "„\u00a0Arrêt\u00a0“ ou—plus 5–10 jours"
    tokens, spans = vocabulary.target.encode_with_spans(text)
    assert all(map(vocabulary.target.is_text, tokens))
    for token, span in zip(tokens, spans, strict=True):
        if (piece := vocabulary.target.decode([token])).isalnum():
            assert text[slice(*span)].strip(" —") == piece


@with_each("tiny", *OLDER)
def test_an_arrow_is_masked_rather_than_read_as_a_quote(vocabulary):
    assert vocabulary.unreadable("Stop » end") == [(5, 6)]


@with_each("tiny", *OLDER, *BIG)
def test_only_a_letter_is_learnt_as_unknown(vocabulary):
    assert vocabulary.encode_target("le ⸢X1⸣ ou⸱le") == vocabulary.encode_target("le X1 ou le")
    assert not all(map(vocabulary.target.is_text, vocabulary.encode_target("le ꙮ")))


@with_each("opus-mt-fr-pl")
def test_a_vocabulary_with_all_its_letters_gets_none_invented(vocabulary):
    gapped = "\ufffd l\ufffdutilitaire"
    assert repair_unknown_tokens(gapped, [], Language.parse("fr"), vocabulary.lacks) == gapped


def test_an_example_that_would_lose_a_symbol_is_not_learnt(marian):
    engine = Translator(source="en", target="fr", model=marian).engine
    examples = [Example("5 euros", "5 €", 0.9), Example("5 days", "5 jours", 0.5)]
    adaptation_set = engine._adaptation_set(Request("10 euros", examples))
    assert adaptation_set.examples == [engine.vocabulary.encode_pair("5 days", "5 jours")]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Don't move the pump's lid.", "N'ôtez pas le couvercle de l'appareil."),
        ("Don’t move the pump’s lid.", "N’ôtez pas le couvercle de l’appareil."),
        ("Press “Stop” to end it.", "Appuyez sur «\u00a0Arrêt\u00a0» pour finir."),
        ("Wait 5–10 days—or more.", "Attendez 5–10 jours – ou plus."),
    ],
)
def test_the_source_s_typography_is_given_back(marian, source, expected):
    result = Translator(source="en", target="fr", model=marian).translate(source)
    assert (result.translation, result.warnings) == (expected, [])


def test_the_memory_s_typography_counts_from_the_next_sentence_on(marian):
    memory = Memory(source="en", target="fr")
    translator = Translator(memory, model=marian)
    assert '"Arrêt"' in str(translator.translate('Press "Stop" to end it.'))
    memory.add("A wholly “unrelated” line about winter", "L’hiver, «sans rapport» aucun")
    assert "sur «Arrêt» pour" in str(translator.translate('Press "Stop" to end it.'))
    assert "N’ôtez" in str(translator.translate("Don't move the pump's lid."))


def test_a_bracket_that_t5_lacks_does_not_come_back_as_a_letter(t5_small):
    memory = Memory(source="en", target="de")
    memory.add("Send faults to <help@example.org>.", "Senden Sie Fehler an <help@example.org>.")
    result = Translator(memory, model=t5_small).translate("Send ideas to <team@example.net>.")
    assert result.translation.endswith(" an <team@example.net>.")
    assert not result.warnings
