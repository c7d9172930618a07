import pytest

from sartor.text.languages import Language
from sartor.text.numbers import reconcile

EN, DE, FR, ZH = map(Language.parse, ["en", "de", "fr", "zh"])


@pytest.mark.parametrize(
    ("source", "written", "languages", "expected"),
    [
        ("Take 1,500 mg.", "Nimm 1,500 mg.", (EN, DE), "Nimm 1.500 mg."),
        ("Take 1,500 mg.", "Nimm 1500 mg.", (EN, DE), "Nimm 1500 mg."),
        ("Take 1.500 mg.", "Nimm 1.500 mg.", (EN, DE), "Nimm 1,500 mg."),
        ("Take 2.5 mg.", "Nimm 25 mg.", (EN, DE), "Nimm 2,5 mg."),
        ("Take 2.5 mg.", "Nimm 2,5 mg.", (EN, DE), "Nimm 2,5 mg."),
        ("Nimm 1.500,25 g", "Take 1.500,25 g", (DE, EN), "Take 1,500.25 g"),
        ("Pay 12,000.", "Payez 12 000.", (EN, FR), "Payez 12 000."),
        ("Version 2.10", "Version 2,10", (EN, DE), "Version 2.10"),
        ("See section 4.2.1", "Siehe 4,2,1", (EN, DE), "Siehe 4.2.1"),
        ("Open X1 at 3:30 pm.", "X1 um 15:30 Uhr", (EN, DE), "X1 um 15:30 Uhr"),
        ("Um 15 Uhr", "At 3 p.m.", (DE, EN), "At 3 p.m."),
        ("Take .5 mg", "Nimm 5 mg", (EN, DE), "Nimm 0,5 mg"),
        ("Take .5 mg", "Nimm 0,5 mg", (EN, DE), "Nimm 0,5 mg"),
        ("Add 1.250 ounces", "Gib 1.250 Unzen", (EN, DE), "Gib 1,250 Unzen"),
        ("有5万人", "5 million people", (ZH, EN), "50,000 people"),
        ("有5万人和5条狗", "5 dogs, 50,000 people", (ZH, EN), "5 dogs, 50,000 people"),
        ("人口为14亿", "It is 14.", (ZH, EN), "It is 1.4 billion."),
        ("7 billion people", "7 亿人", (EN, ZH), "70亿人"),
        ("3 million cases", "300 万例", (EN, ZH), "300 万例"),
        ("50,000 cases", "5万例", (EN, ZH), "5万例"),
        ("2.5 billion euros", "2,5 Billionen Euro", (EN, DE), "2,5 Milliarden Euro"),
        ("2.5 billion euros", "2,5 Mrd. Euro", (EN, DE), "2,5 Mrd. Euro"),
        ("From -5 to 5 -10", "Von −5 bis 5 bis 10", (EN, DE), "Von −5 bis 5 bis 10"),
        ("Python 3.11 runs", "Python 3,11 läuft", (EN, DE), "Python 3.11 läuft"),
    ],
)
def test_numbers_keep_their_value(source, written, languages, expected):
    assert reconcile(source, written, languages) == (expected, [], [])
