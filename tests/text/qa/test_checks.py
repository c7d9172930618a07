import pytest

from sartor.text.inline.masking import Pair, mask
from sartor.text.languages import Language
from sartor.text.numbers import reconcile
from sartor.text.qa.checks import Checker
from sartor.text.qa.negation import has_as_many_negations, negation_issues
from sartor.text.segmentation import Sentence

EN, DE, FR, ZH = map(Language.parse, ["en", "de", "fr", "zh"])
EXAMPLES = [
    Pair("Acme pays the fee.", "Acme zahlt die Gebühr."),
    Pair("The first step", "Der 1. Schritt"),
]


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


@pytest.mark.parametrize(
    ("source", "translation", "issue"),
    [
        ("%s failed on line %d", "In Zeile X2 scheiterte X1", "out of order"),
        ("{a} failed on line {b}", "In Zeile X2 scheiterte X1", None),
        ("%s failed on line %d", "X1 scheiterte in Zeile X1", "lost, repeated"),
        ("Copy %s there", "Kopiere X1 nach Xtion", "stray X"),
        ("Draw %s on the x axis", "Zeichne X1 auf die X-Achse", None),
        ("It failed there", "Es scheiterte bei %s", "invented"),
        ("Borealis pays the fee.", "Acme zahlt die Abgabe.", "“Acme” comes from a match"),
        ("Acme pays the late fee.", "Acme zahlt die Gebühr.", "the match is repeated"),
        ("Acme pays the rent.", "Acme zahlt die Geb.", "the match is repeated"),
        ("The valve is not open.", "Das Ventil ist offen.", "negation may be lost"),
        ("The valve is open.", "Das Ventil ist nicht offen.", "negation may be added"),
        ("Do not use a non-metric bolt", "Nutze eine Nicht-metrisch-Schraube", "may be lost"),
        ("Do not use a non-metric bolt", "Nutze keine metrische Schraube", "may be lost"),
        ("Do not use a non-metric bolt", "Nutze keine nichtmetrische Schraube", None),
        ("Use a non-metric bolt", "Nutze eine metrische Schraube", "may be lost"),
        ("We cannot read the invalid key", "Wir lesen den ungültigen Schlüssel", "may be lost"),
        ("Never run it without oil", "Betreibe es immer ohne Öl", "may be lost"),
        ("If it isn't cold, do not wait", "Wenn es nicht kalt ist, warte", "may be lost"),
        ("If it is cold, do not wait", "Wenn es nicht kalt ist, warte nicht", "may be added"),
        ("It is not old and not new", "Es ist weder alt noch neu", None),
        ("The name is not valid.", "Der Name ist ungültig.", None),
        ("Wait 4 or 5 days", "Warte 4 Tage oder mehr", "5 is missing"),
        ("Wait some days", "Warte 30 Tage", "30 is not in the source"),
        ("The first day", "Der 1. Tag", None),
        ("Saved", "Gespeichert Gespeichert", "repeats"),
        ("Very, very, very good", "Sehr, sehr, sehr gut", None),
        ("It rains all day and all night. We wait inside.", "Es regnet.", "left out"),
        ("close the old door", "close the old door", "untranslated"),
        ("The crew shall test the pump daily", "Die shall test the pump daily", "untranslated"),
        ("Set the mode to read only", "Setze den Modus auf read only", None),
        ('Type "show all open files" here', 'Hier "show all open files" eingeben', None),
        ("Keep it at -70 °C", "Bei 70 °C lagern", "-70 is missing"),
        ("Open it (now) please", "Bitte (jetzt öffnen", "brackets"),
        ("See point (a) there", "Siehe dort Buchstabe a)", None),
        ("Oil", "\ufffdl", "cannot write"),
    ],
)
def test_issues(source, translation, issue):
    issues = Checker(mask(Sentence.whole(source)), EXAMPLES, (EN, DE)).check(translation)
    assert [issue in found.message for found in issues] == ([True] if issue else [])


def test_what_the_source_left_unmasked_is_no_invented_code():
    checker = Checker(mask(Sentence("The set {a} is small", [])), [], (EN, DE))
    assert not checker.check("Die Menge {a} ist klein")
    assert "invented" in str(checker.check("Die Menge {b} ist klein"))


@pytest.mark.parametrize(
    ("languages", "source", "translation", "is_sound"),
    [
        ("es en", "No hay nada", "There is nothing", True),
        ("en es", "There is nothing", "No hay nada", True),
        ("en fr", "Do not use a non-metric bolt", "N’utilisez pas de vis non métrique", True),
        ("en fr", "Do not use a non-metric bolt", "N’utilisez pas de vis métrique", False),
        ("en fr", "Do not use a non-metric bolt", "Utilisez une vis non métrique", False),
        ("en zh", "If it is not cold, do not wait", "如果不冷，请勿等待", True),
        ("en zh", "If it is not cold, do not wait", "如果冷，请勿等待", False),
    ],
)
def test_a_negation_of_two_words_counts_once(languages, source, translation, is_sound):
    first, second = map(Language.parse, languages.split())
    assert is_sound != bool(list(negation_issues(Pair(source, translation), [], (first, second))))


def test_a_word_that_translates_no_negation_does_not_pass_for_one():
    source, example = "must not be the owner", Pair("must be the owner", "nur für den Eigentümer")
    checker = Checker(mask(Sentence.whole(source)), [example], (EN, DE))
    assert "negation may be lost" in str(checker.check("nur für einen Besitzer"))
    assert not checker.check("für den Eigentümer verboten")
    assert not has_as_many_negations(Pair("a is not, b is", "a ist nicht, b nicht"), (EN, DE))
