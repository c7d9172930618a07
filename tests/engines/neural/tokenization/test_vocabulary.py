import pytest
import transformers
from tiny_models import ENGLISH, FAMILIES, GERMAN, load

from sartor import Memory, SartorError, Translator
from sartor.engines.neural.decoding.search import SearchQuery, search
from sartor.engines.neural.tokenization.families import load_vocabulary
from sartor.engines.neural.tokenization.unknown_tokens import (
    repair_unknown_tokens,
    with_copied_words,
)
from sartor.text.languages import Language

pytestmark = pytest.mark.filterwarnings("ignore:Recommended")


def vocabulary_of(folder, source="en", target="de"):
    return load_vocabulary(
        folder, load(folder).architecture, Language.parse(source), Language.parse(target)
    )


@pytest.mark.parametrize(
    ("family", "tokenizer", "options", "prefix"),
    [
        ("marian", "MarianTokenizer", {}, ">>deu<< "),
        ("marian_separate", "MarianTokenizer", {}, ""),
        ("m2m_100", "M2M100Tokenizer", {"src_lang": "en", "tgt_lang": "de"}, ""),
        ("nllb", "NllbTokenizer", {"src_lang": "eng_Latn", "tgt_lang": "deu_Latn"}, ""),
    ],
)
def test_tokens_equal_transformers(tiny_models, family, tokenizer, options, prefix):
    folder, _ = tiny_models[family]
    ours, theirs = (
        vocabulary_of(folder),
        getattr(transformers, tokenizer).from_pretrained(folder, **options),
    )
    for source, target in zip(ENGLISH, GERMAN, strict=True):
        expected = theirs(prefix + source, text_target=target)
        assert ours.encode_source(source) == expected["input_ids"]
        assert [*ours.target_prefix[1:], *ours.target.encode(target), ours.end] == expected[
            "labels"
        ]
        assert ours.target.decode(ours.target.encode(target)) == target


def test_real_t5_tokens_equal_transformers(t5_small):
    theirs = transformers.AutoTokenizer.from_pretrained(t5_small.folder)
    text = 'The "valve" (no. 3) isn\'t open – yet.'
    assert (
        t5_small.vocabulary.encode_source(text)
        == theirs(f"translate English to German: {text}").input_ids
    )


@pytest.mark.parametrize(
    ("family", "source", "target"),
    [
        ("t5", "de", "en"),
        ("marian", "en", "fr"),
        ("marian_separate", "de", "en"),
        ("m2m_100", "en", "eo"),
    ],
)
def test_a_model_is_refused_for_languages_it_lacks(tiny_models, family, source, target):
    with pytest.raises(SartorError, match=f"does not translate {source} to {target}"):
        vocabulary_of(tiny_models[family][0], source, target)


@pytest.mark.parametrize("family", FAMILIES)
def test_even_a_random_model_keeps_the_codes_and_is_flagged(tiny_models, family):
    memory = Memory(source="en", target="de")
    memory.add("Close the door %s", "Schließen Sie die Tür %s")
    result = Translator(memory, model=tiny_models[family][0]).translate(
        "Close <b>the</b> door %d %s"
    )
    assert [result.translation.count(code) for code in ("<b>", "</b>", "%d", "%s")] == [1] * 4
    assert result.warnings


def test_what_t5_cannot_read_is_found(t5_small):
    text = "Mr Muñoz is naïve: 5 m² ≥ x… <?>"
    assert [text[start:end] for start, end in t5_small.unreadable(text)] == [
        "Muñoz",
        "m²",
        "≥",
        "<?>",
    ]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (
            "de",
            "Änderungen am Ölpreis in Österreich, für ältere Ärzte und Ältere, Öffnung, Ämter",
        ),
        ("fr", "À Noël, l'œuvre de ma sœur coïncide avec un vœu"),
        ("fr", "Êtes-vous sûr ? Ça va"),
        ("ro", "Țara și Ștefan"),
    ],
)
def test_letters_that_t5_lacks_are_filled_in(t5_small, language, text):
    tokenizer = t5_small.vocabulary.target
    gapped = tokenizer.decode(tokenizer.encode(text))
    assert gapped != text
    assert (
        repair_unknown_tokens(gapped, [], Language.parse(language), t5_small.vocabulary.lacks)
        == text
    )


@pytest.mark.parametrize(
    ("language", "gapped", "known", "expected"),
    [
        ("de", "in _rhus", "nach Århus", "in Århus"),
        ("de", "die _NDERUNG", "eine Änderung", "die ÄNDERUNG"),
        ("de", "die QUALIT_T", "", "die QUALITÄT"),
        ("de", "die _Regel", "", None),
        ("de", "auf _OK_ klicken", "„OK“", None),
        ("de", "unter _X1_", "", None),
        ("de", "die L_nge", "Länge", None),
        ("fr", "_ demain. _ lundi", "", "À demain. À lundi"),
        ("fr", "un _ deux", "", None),
        ("fr", "_X1", "", None),
    ],
)
def test_a_gap_is_filled_only_with_a_letter_that_the_model_lacks(language, gapped, known, expected):
    gapped = gapped.replace("_", "\ufffd")
    filled = repair_unknown_tokens(gapped, [known], Language.parse(language), "ÄÖÅÀ".__contains__)
    assert filled == (expected or gapped)


def test_a_gap_in_a_copied_word_is_filled_from_the_source():
    written = "\ufffdLOAD in Vilni\ufffds, \ufffdn \ufffdOK"
    assert (
        with_copied_words(written, "UNLOAD in Vilnius, OK") == "UNLOAD in Vilnius, \ufffdn \ufffdOK"
    )


@pytest.mark.parametrize("beam", [1, 3])
def test_a_control_token_is_never_written(t5_small, beam):
    """With no task before it, T5 fills in a gap, and starts with `<extra_id_0>`."""
    vocabulary = t5_small.vocabulary
    sentinel = vocabulary.target.id_of("<extra_id_0>")
    query = SearchQuery(
        [*vocabulary.source.encode("The lid of the"), sentinel, vocabulary.end], [0], 6
    )
    barred = vocabulary.control_tokens(len(t5_small.network.output.weight))
    assert sentinel in search(t5_small.network, [query], beam)[0][0].tokens
    tokens = search(t5_small.network, [query], beam, barred)[0][0].tokens
    assert all(map(vocabulary.target.is_text, tokens))
