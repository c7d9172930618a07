import pytest

from sartor.text.inline.masking import Pair, mask
from sartor.text.languages import Language
from sartor.text.qa.checks import Checker
from sartor.text.segmentation import Sentence

EN, DE, FR, ZH = map(Language.parse, ["en", "de", "fr", "zh"])
EXAMPLES = [
    Pair("Acme pays the fee.", "Acme zahlt die Gebühr."),
    Pair("The first step", "Der 1. Schritt"),
]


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
