"""What the rules give by themselves, before any model has chosen."""

import pytest

from sartor.text.languages import Language
from sartor.text.terms.inflection import occurrences
from sartor.text.terms.lexeme import Lexeme, citation_forms
from sartor.text.terms.paradigms import paradigms_of
from sartor.text.terms.substitution import Substitution

# A language, with a use of the old term and one of the new. A `+` marks the plural.
CASES = {
    ("de", "die Spalte", "das Feld"): [
        ("Die Spalte X1 existiert nicht", "Das Feld X1 existiert nicht"),
        ("Name der Spalte", "Name des Feldes"),
        ("in der neuen Spalte, die leer ist", "im neuen Feld, das leer ist"),
        ("ungültige Spalte", "ungültiges Feld"),
        ("konnte Spalte nicht lesen", "konnte Feld nicht lesen"),
        ("zur Spalte", "zum Feld"),
        ("in den Spalten+", "in den Feldern"),
        ("zu viele Spalten+", "zu viele Felder"),
        ("Spaltenname fehlt", "Feldname fehlt"),
        ("eine nicht unterstützte Tabellenspalte", "ein nicht unterstütztes Tabellenfeld"),
        ("für die SQL-Spalte", "für das SQL-Feld"),
    ],
    ("de", "das Verzeichnis", "die Ablage"): [
        ("im Verzeichnis X1", "in der Ablage X1"),
        ("Rechte des Verzeichnisses", "Rechte der Ablage"),
        ("Das Verzeichnis, in dem es liegt", "Die Ablage, in der es liegt"),
    ],
    ("de", "den Arzt", "den Mediziner"): [
        ("Fragen Sie Ihren Arzt", "Fragen Sie Ihren Mediziner"),
        ("von Ärzten+", "von Medizinern"),
        ("in dem Arzt", "in dem Mediziner"),
    ],
    ("de", "zu löschen", "zu entfernen"): [
        ("wurde gelöscht", "wurde entfernt"),
        ("Löschen Sie das", "Entfernen Sie das"),
    ],
    ("fr", "la cellule", "le champ"): [
        ("La cellule active est sélectionnée.", "Le champ actif est sélectionné."),
        ("de la nouvelle cellule", "du nouveau champ"),
        ("toutes les cellules vides+", "tous les champs vides"),
        ("à la cellule dans laquelle", "au champ dans lequel"),
        ("la cellule contient", "le champ contient"),
        ("la valeur de la cellule est copiée", "la valeur du champ est copiée"),
    ],
    ("fr", "le diagramme", "une illustration"): [
        ("du diagramme actif", "de l'illustration active"),
        ("ce diagramme", "cette illustration"),
        ("type de diagramme", "type d'illustration"),
    ],
    ("fr", "une image", "le tableau"): [("L’image", "Le tableau"), ("d'images+", "de tableaux")],
    ("fr", "pour supprimer", "pour effacer"): [("Supprimez tout", "Effacez tout")],
    ("es", "el archivo", "la carpeta"): [
        ("del archivo nuevo", "de la carpeta nueva"),
        ("los archivos temporales+", "las carpetas temporales"),
    ],
    ("pt", "o arquivo", "a seção"): [("nos arquivos novos+", "nas seções novas")],
    ("it", "il file", "lo schema"): [("del file", "dello schema"), ("i file+", "gli schemi")],
    ("nl", "het bestand", "de map"): [("een nieuw bestand", "een nieuwe map")],
    ("en", "a file", "an archive"): [("A file is", "An archive is")],
    ("ru", "колонка", "графа"): [("в колонке", "в графе")],
    ("zh", "文件", "档案"): [("打开文件失败", "打开档案失败")],
}


@pytest.mark.parametrize(
    ("terms", "text", "expected"), [(key, *case) for key, cases in CASES.items() for case in cases]
)
def test_the_new_term_takes_the_old_ones_form_and_its_neighbours_agree(terms, text, expected):
    paradigms = paradigms_of(Language.parse(terms[0]))
    old, new = (Lexeme.of(use.split()[-1], [use], paradigms) for use in terms[1:])
    substitution = Substitution(old, new, text.endswith("+"), paradigms, lambda word: False)
    (found,) = occurrences(old.text, text := text.rstrip("+"), paradigms)
    assert substitution.variants(text, found)[0][1] == expected


@pytest.mark.parametrize(
    ("language", "term", "text"),
    [
        ("de", "Verbindung", "neu verbinden"),
        ("de", "Funktion", "es funktioniert"),
        ("de", "Wert", "die Bewertung"),
        ("de", "Spalte", "ein Spalt, die Spaltung"),
        ("de", "Rolle", "der Controller, das Rollback"),
        ("de", "Port", "der Report"),
        ("fr", "case", "dans ce cas"),
        ("fr", "diapo", "le diaporama"),
    ],
)
def test_a_related_word_is_no_form_of_a_term(language, term, text):
    assert not occurrences(term, text, paradigms_of(Language.parse(language)))


@pytest.mark.parametrize(
    ("text", "is_plural", "expected"),
    [
        ("alle [Kolonnen]", True, "Kolonne"),
        ("in den [Leitungen]", True, "Leitung"),
        ("die [Register]", True, "Register"),
        ("des [Feldes]", False, "Feld"),
        ("dem [Rahmen]", False, "Rahmen"),
        ("der [Leitungs]name", False, "Leitung"),
    ],
)
def test_a_term_is_listed_in_its_citation_form(text, is_plural, expected):
    span, plain = (text.index("["), text.index("]") - 1), text.replace("[", "").replace("]", "")
    german = paradigms_of(Language.parse("de"))
    assert citation_forms(plain, span, None, is_plural, german)[0] == expected
