import pytest
from hypothesis import given
from hypothesis import strategies as st

from sartor.text.folding import fold_marks
from sartor.text.quotations import find_quotations

MARKS = "“”„«»‹›‘’‚–—"


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Don’t say “stop” or ‘go’", "Don't say \"stop\" or 'go'"),
        ("l’«\u00a0eau “pure”\u00a0» coule", 'l\'"eau "pure"" coule'),
        ("Er sagt »ja« und „nein“.", 'Er sagt "ja" und "nein".'),
        ("Il dit : « Viens.", 'Il dit : "Viens.'),
        ("5–10 days—or more – 1990—95", "5-10 days - or more - 1990-95"),
        ("File » Open » Recent.", None),
        ("« Previous", None),
    ],
)
def test_marks_fold_to_their_plain_forms(text, plain):
    assert fold_marks(text, MARKS)[0] == (plain or text)


def test_only_what_is_lacking_folds_and_a_quotation_folds_whole():
    assert fold_marks("„ja“ – ‚so‘", "‚")[0] == "„ja“ – 'so'"


@given(st.text(MARKS + "\"' \u00a0a1.(你「」", max_size=14))
def test_any_run_of_marks_folds_in_order_and_keeps_its_words(text):
    marks = sorted(span for q in find_quotations(text) for span in (q.opener, q.closer) if span)
    assert all(text[start:end].strip() for start, end in marks)
    folded, origins = fold_marks(text, MARKS)
    assert len(folded) == len(origins)
    assert origins == sorted(origins)
    for result in (folded, restored(text, folded, "fr", [GUILLEMETS])):
        assert list(filter(str.isalnum, result)) == list(filter(str.isalnum, text))
