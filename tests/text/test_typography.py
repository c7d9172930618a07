import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import ScriptedEngine

from sartor import Translator
from sartor.text.folding import fold_marks
from sartor.text.inline.masking import Pair
from sartor.text.languages import Language
from sartor.text.quotations import find_quotations
from sartor.text.segmentation import Sentence
from sartor.text.typography import Typography, style_of, with_dashes_of

MARKS = "“”„«»‹›‘’‚–—"
GUILLEMETS = ('Open "a"', "Öffne »a«")


def restored(source, written, language, matches=(), memory=()):
    """A `~` is a no-break space."""

    def pairs(rows):
        return [Pair(*(side.replace("~", "\u00a0") for side in row)) for row in rows]

    typography = Typography(
        Sentence.whole(source), Language.parse(language), pairs(matches), style_of(pairs(memory))
    )
    return typography.restore(with_dashes_of(source, written)).replace("\u00a0", "~")


@pytest.mark.parametrize(
    ("source", "written", "language", "expected"),
    [
        ("Say “yes”", 'Sag "ja"', "de", "Sag „ja“"),
        ("Say “yes”", "Sag “ja”", "de-CH", "Sag «ja»"),
        ("Say ‘yes’", "Dis 'oui' à l'eau", "fr", "Dis «~oui~» à l’eau"),
        ("Say “yes”", 'Dis " oui ".', "fr", "Dis «~oui~»."),
        ("“Say ‘yes’ now”", "\"Mów 'tak' już\"", "pl", "„Mów «tak» już”"),
        ("Say “yes”", '说"是"吧', "zh-Hant", "说「是」吧"),
        ("Say “yes”", "Sag »ja«", "de", None),
        ('Say "yes", it\'s so', 'Dis "oui", c\'est ça', "fr", None),
        ("The users’ files", "Les fichiers d'utilisateurs", "fr", "Les fichiers d’utilisateurs"),
        ("Wait—or go", "Warte - oder geh", "de", "Warte – oder geh"),
        ("Wait — or go", "Жди - или иди", "ru", "Жди — или иди"),
        ("Use 5–10 of 2-3 at −4", "Nimm 5-10 von 2-3 bei -4", "de", "Nimm 5–10 von 2-3 bei −4"),
        ("Say &ldquo;yes&rdquo;", 'Sag "ja"', "de", "Sag „ja“"),
        ("Save as…", "Speichern unter...", "de", "Speichern unter…"),
        ("“It rains.", "Es regnet.", "de", "„Es regnet."),
        ("We stay.”", 'Wir bleiben."', "de", "Wir bleiben.“"),
        ("We stay”.", "Wir bleiben.", "de", "Wir bleiben“."),
        ("“It rains.", '"Es regnet".', "de", "„Es regnet."),
        ("Press Stop.”", 'Drücke "Stopp."', "de", "Drücke Stopp.“"),
        ("“Press Stop now.", 'Drücke "Stopp" jetzt.', "de", "„Drücke ‚Stopp‘ jetzt."),
        ("Next »", "Weiter »", "de", None),
        ("Hello, 1,500 people!", "你好, 1,500人!", "zh", "你好，1,500人！"),
        ("(such as PDF)", "（例如 PDF)", "zh", "（例如 PDF）"),
        ("发烧", "Fever，cough（dry）！", "en", "Fever, cough (dry)!"),
    ],
)
def test_with_no_pair_to_follow_the_source_and_the_language_decide(
    source, written, language, expected
):
    assert restored(source, written, language) == (expected or written)


@pytest.mark.parametrize("place", ["matches", "memory"])
@pytest.mark.parametrize(
    ("pairs", "source", "written", "expected"),
    [
        ([("a: b", "d’abord~: non")], "c: d", "l'eau: oui", "l’eau~: oui"),
        ([("It’s", "c'est")], "That’s it", "c’est ça", "c'est ça"),
        ([("“a”", "«~a~»")], '"b" ("c d")', '"b" ("c d")', "«~b~» («~c d~»)"),
        ([GUILLEMETS], 'See "b"', "Siehe „b“", "Siehe »b«"),
        ([('"a"', '"a"'), ("“a”", "„a“")], '"b" or “c”', '"b" oder "c"', '"b" oder „c“'),
        ([("‘a “b” c’", "«a “b” c»")], "‘d “e” f’", '"d "e" f"', "«d “e” f»"),
        ([GUILLEMETS, GUILLEMETS, ('"a"', '"a"')], 'See "b"', 'Siehe "b"', None),
        ([GUILLEMETS], 'Type f("a", "b")', 'Tippe f("a", "b")', None),
        ([GUILLEMETS], "Type 'b'", "Tippe 'b'", None),
        ([GUILLEMETS], 'A pipe of 5"', 'Ein Rohr von 5"', None),
        ([('<a b="c">“d”</a>', '<a b="c">„d“</a>')], '"e"', '"e"', "„e“"),
        ([("a – b", "a — b")], "c – d", "c - d", "c — d"),
        ([("a – b", "a — b")], "x - y", "x - y", None),
    ],
)
def test_the_pairs_are_followed(place, pairs, source, written, expected):
    assert restored(source, written, "de", **{place: pairs}) == (expected or written)


def test_the_matches_come_before_the_rest_of_the_memory():
    memory = [('"a"', "„a“"), ("a", "l’a")]
    assert restored('"b"', '"b" d\'a', "fr", [GUILLEMETS], memory) == "»b« d’a"


def test_a_fragment_gets_no_hyphen_that_its_source_lacks():
    assert with_dashes_of("pause", "-Pause") == "Pause"
    assert with_dashes_of("use -v", "-v nutzen") == "-v nutzen"


@given(st.text(MARKS + "\"' \u00a0a1.(你「」", max_size=14))
def test_any_run_of_marks_folds_in_order_and_keeps_its_words(text):
    marks = sorted(span for q in find_quotations(text) for span in (q.opener, q.closer) if span)
    assert all(text[start:end].strip() for start, end in marks)
    folded, origins = fold_marks(text, MARKS)
    assert len(folded) == len(origins)
    assert origins == sorted(origins)
    for result in (folded, restored(text, folded, "fr", [GUILLEMETS])):
        assert list(filter(str.isalnum, result)) == list(filter(str.isalnum, text))


@pytest.mark.parametrize(
    ("text", "mark"),
    [("Open the old tank of the barn.", "'"), ("Open the window by hand now.", "’")],
)
def test_only_a_close_match_passes_on_a_style_that_the_memory_does_not_have(text, mark, tmp_path):
    rows = [f"Fill bucket {n}.\tL’eau du seau {n}.\n" for n in range(5)]
    (tmp_path / "m.tsv").write_text("".join(rows) + "Open the old tank.\tL'ouvrir.\n", "utf-8")
    engine = ScriptedEngine(lambda request: "Ouvrez l'objet avec la main.")
    result = Translator(tmp_path / "m.tsv", source="en", target="fr", model=engine).translate(text)
    assert result.translation == f"Ouvrez l{mark}objet avec la main."
    assert engine.requests[0].examples[0].target == "L'ouvrir."
