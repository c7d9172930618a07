import pytest

from sartor.text.inline.masking import Pair, mask, mask_pair
from sartor.text.inline.projection import Link
from sartor.text.segmentation import Sentence
from sartor.text.words import word_spans


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        (("%s.%s of <b>%d</b>", "<b>%d</b> von %s.%s"), ("X1 of X2", "X2 von X1")),
        (("%s in %s", "%2$s hat %1$s"), ("X1 in X2", "X2 hat X1")),
        (("&KEEP CLOSED", "&ZU HALTEN"), ("Keep closed", "Zu halten")),
        (("打开HTML文件", "Open HTML"), ("打开HTML文件", "Open HTML")),
        (("Model X1", "Modell X1"), ("Model X1", "Modell X1")),
        (("%d files", "Dateien"), None),
        (
            ('Use ",", not "%s"', "Nicht »%s«, nur »,«"),
            ('Use "X1", not "X2"', "Nicht »X2«, nur »X1«"),
        ),
        (("Type '=>' here", "Tapez « => » ici"), ("Type 'X1' here", "Tapez « X1 » ici")),
        (('Use "a","b" or "c"', "Nur „a“,„b“"), ('Use "a","b" or "c"', "Nur „a“,„b“")),
    ],
)
def test_a_pair_is_masked_alike_on_both_sides(pair, expected):
    assert mask_pair(Pair(*pair)) == expected


@pytest.mark.parametrize(
    ("source", "seen"),
    [
        ("Use 1.5<sup>6</sup> of H<sub>2</sub>SO<sub>4</sub>, <sup>14</sup>C", "Use X1 of X2, X3"),
        ("the cells<sup>3</sup> grow", "the cells grow"),
        ("Room <b>3</b> is open", "Room 3 is open"),
    ],
)
def test_a_superscript_never_runs_into_its_number(source, seen):
    masked = mask(Sentence.whole(source))
    assert masked.text == seen
    assert masked.unmask(seen, [Link(span, span, 1.0) for span in word_spans(seen)]) == source
