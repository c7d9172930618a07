import pytest

from sartor.text.folding import fold_marks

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
