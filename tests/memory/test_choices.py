"""Term choices: what teaches one, what does not, and how long it holds."""

import json
from itertools import product

import pytest
from scripted import ScriptedEngine
from serving import EN_DE, serving, translated
from terms import ALL, CORRECTION, store_in, usual_engine, write_memory

from sartor import Glossary, Memory, Translator
from sartor.cli.main import main
from sartor.memory.following import FileFollower

LATER = "You must check the new column first."


@pytest.fixture
def memory(tmp_path):
    with store_in(tmp_path, "acme") as memory:
        yield memory


def chosen(memory):
    return [(each.source, each.target, each.replaces) for each in memory.term_choices()]


def translate(memory, text=LATER, **options):
    return Translator(memory, model=usual_engine(), **options).translate(text)


def test_one_correction_is_followed_from_the_next_sentence_on_and_after_a_restart(memory):
    translator = Translator(memory, model=usual_engine())
    assert translator.translate(LATER).translation == ALL[LATER]
    memory.add(*CORRECTION)
    for each in (translator, Translator(memory.paths[0], model=usual_engine())):
        result = each.translate(LATER)
        assert result.translation == "Sie müssen zuerst das neue Feld prüfen."
        assert [(t.source, t.target, t.authority) for t in result.terms] == [
            ("column", "Feld", "correction")
        ]
    assert chosen(memory) == [("column", "Feld", ("Spalte",))]
    assert "alle Felder" in translate(memory, "Only the owner can check all columns.").translation
    assert "des Feldes" in translate(memory, "The name of the column is invalid.").translation
    assert translate(memory, adapt=False).translation == ALL[LATER]


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        (
            (
                "Only the owner can check all columns.",
                "Nur der Eigentümer kann alle Kolonnen prüfen.",
            ),
            [("column", "Kolonne")],
        ),
        (
            ("Could not open the column table.", "Konnte die Kolonnentabelle nicht öffnen."),
            [("column", "Kolonne")],
        ),
        (
            ("Could not delete the new file.", "Konnte die neue Datei nicht entfernen."),
            [("delete", "entfernen")],
        ),
        (
            (
                "The owner must open the table first, and delete all columns.",
                "Der Eigentümer muss zuerst die Tafel öffnen und alle Kolonnen löschen.",
            ),
            [("column", "Kolonne"), ("table", "Tafel")],
        ),
    ],
)
def test_a_choice_is_learnt_from_any_form(memory, pair, expected):
    memory.add(*pair)
    assert sorted(each[:2] for each in chosen(memory)) == expected


@pytest.mark.parametrize(
    "pair",
    [
        ("The column is empty.", "Die Spalte ist leer."),
        ("The column is empty.", "Die Spatle ist leer."),
        ("The column is empty.", "Die Splte ist leer."),
        ("The column is empty.", "Sie ist leer."),
        ("The column is empty.", "Hier steht leider noch gar kein Eintrag."),
        ("Could not check the column.", "Bei der Kontrolle trat ein Fehler auf."),
        ("The marble column carries the roof.", "Die Säule aus Marmor trägt das Dach."),
        ("The wooden table stands outside.", "Der hölzerne Tisch steht draußen."),
    ],
    ids=lambda pair: pair[1],
)
def test_a_typo_a_rewording_or_another_sense_teaches_no_term(memory, pair):
    memory.add(*pair)
    assert chosen(memory) == []


def test_a_word_that_looks_like_a_typo_is_a_term_once_the_memory_has_it(memory):
    memory.add("The query is empty.", "Die Abfrage ist leer.")
    assert chosen(memory) == []
    memory.add("Could not check the new query.", "Konnte die neue Abfrage nicht prüfen.")
    assert chosen(memory) == [("query", "Abfrage", ("Anfrage",))]


def test_an_import_teaches_no_term(memory, tmp_path):
    (tmp_path / "more.tsv").write_text("\t".join(CORRECTION) + "\n")
    memory.add_files(tmp_path / "more.tsv")
    assert chosen(memory) == []


def test_a_later_correction_wins_until_it_is_erased(memory):
    memory.add(*CORRECTION)
    memory.add(*(second := ("Could not check the column.", "Konnte die Kolonne nicht prüfen.")))
    assert chosen(memory) == [("column", "Kolonne", ("Spalte", "Feld"))]
    memory.add(
        *(back := ("Could not open the new column.", "Konnte die neue Spalte nicht öffnen."))
    )
    assert translate(memory).translation == ALL[LATER]
    memory.remove_pair(*back)
    memory.remove_pair(*second)
    assert "Feld" in translate(memory).translation
    memory.remove_pair(*CORRECTION)
    assert (chosen(memory), translate(memory).translation) == ([], ALL[LATER])
    assert b"Feld" not in memory.paths[0].read_bytes()


def test_correcting_a_stored_pair_teaches_too(memory):
    (match,) = memory.search("Could not open the column.", 1)
    memory.correct(match, "Konnte das Feld nicht öffnen.")
    assert chosen(memory) == [("column", "Feld", ("Spalte",))]


def test_a_choice_stays_within_its_origin_and_its_language(memory, tmp_path):
    memory.add_files(tmp_path / "m.tsv", origin="other")
    memory.add(*CORRECTION, origin="acme")
    memory.between("en", "de-CH").add("The table is empty.", "Die Tafel ist leer.", origin="acme")
    views = [Memory(*memory.paths, origins=[name], **EN_DE) for name in ("acme", "other")]
    assert [[each[1] for each in chosen(view)] for view in views] == [["Feld"], []]
    assert [each[1] for each in chosen(memory.between("en", "de-CH"))] == ["Tafel"]
    assert chosen(memory.between("de", "en")) == []


def test_an_exact_match_with_the_old_term_is_marked(memory):
    memory.add(*CORRECTION)
    result = translate(memory, source := "Could not open the column.")
    assert (result.translation, result.origin) == (ALL[source], "memory")
    assert result.warnings == ["a correction chose “Feld” for “column”, in place of “Spalte”"]


def test_the_glossary_overrules_a_choice(memory):
    memory.add(*CORRECTION)
    result = translate(memory, glossary=Glossary([("column", "Kolonne")]))
    assert result.translation == "Sie müssen zuerst die neue Kolonne prüfen."


@pytest.mark.parametrize(("others", "expected"), [(0, [("column", "Feld", ("Spalte",))]), (60, [])])
def test_a_translators_tool_teaches_through_its_file(tmp_path, others, expected):
    paths = Memory.create(tmp_path / "s.sartor").paths[0], write_memory(tmp_path / "tool.tsv")
    follower = FileFollower(memory := Memory(*paths, **EN_DE))
    assert not list(follower.changes())
    with paths[1].open("a") as file:
        file.writelines(
            ["\t".join(CORRECTION) + "\n", *(f"Row {n}\tZeile {n}\n" for n in range(others))]
        )
    for change in [*follower.changes(), *follower.changes()]:
        change()
    assert chosen(memory) == chosen(Memory(*paths, **EN_DE)) == expected


def test_the_command_line_lists_exports_and_drops(memory, tmp_path, capsys):
    memory.add(*CORRECTION)
    command, glossary = ["memory", "terms", str(memory.paths[0])], tmp_path / "g.csv"
    assert main([*command, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["pair"] == list(CORRECTION)
    assert main([*command, "--export", str(glossary)]) == main([*command, "--drop", "Columns"]) == 0
    assert translate(memory).translation == ALL[LATER]
    assert "Feld" in translate(memory, glossary=glossary).translation
    assert main([*command, "--drop", "column"]) == 1


def test_the_server_says_what_it_has_learnt_and_undoes_it(memory):
    with serving(memory.paths[0], engine=usual_engine()) as client:
        assert translated(client, LATER) == ALL[LATER]
        pair = dict(zip(["text", "translation"], CORRECTION, strict=True))
        (term,) = client.post("/api/memory/pairs", json=EN_DE | pair).json()["terms"]
        assert client.get("/api/memory/terms", params=EN_DE).json() == [term]
        (result,) = client.post("/api/translate", json=EN_DE | {"segments": [LATER]}).json()
        assert result["terms"] == [
            {"source": "column", "target": "Feld", "authority": "correction"}
        ]
        dropped = client.post("/api/memory/terms/drop", json=EN_DE | {"term": "column"})
        assert (dropped.json(), translated(client, LATER)) == ({"dropped": True}, ALL[LATER])


@pytest.mark.parametrize(
    ("source", "usual", "expected"),
    [
        (
            "The role has no control.",
            "Die Rolle hat keine Kontrolle.",
            "Die Stelle hat keine Kontrolle.",
        ),
        (
            "The role is empty, never mind.",
            "Die Rolle ist leer, das spielt keine Rolle.",
            "Die Stelle ist leer, das spielt keine Rolle.",
        ),
        (
            "The role 'Rolle' is empty.",
            "Die Rolle 'Rolle' ist leer.",
            "Die Stelle 'Rolle' ist leer.",
        ),
    ],
)
def test_only_the_word_that_stands_for_the_term_is_replaced(memory, source, usual, expected):
    memory.add("Could not open the new role.", "Konnte die neue Stelle nicht öffnen.")
    translator = Translator(memory, model=ScriptedEngine(lambda request: usual))
    assert translator.translate(source).translation == expected


def test_a_choice_outlasts_edits_of_its_pair(memory):
    memory.add(*CORRECTION)
    for stop in "!.?!.":
        memory.correct(memory.search(CORRECTION[0], 1)[0], CORRECTION[1][:-1] + stop)
        assert chosen(memory) == [("column", "Feld", ("Spalte",))]


def test_a_correction_in_all_caps_gives_a_term_in_its_usual_case(memory):
    memory.add(*map(str.upper, CORRECTION))
    assert chosen(memory) == [("column", "Feld", ("Spalte",))]


def test_a_word_that_starts_like_the_old_term_does_not_hide_its_lack():
    memory = Memory(source="en", target="fr")
    for (verb, french), (noun, nom) in product(
        {"Select": "Sélectionnez", "Copy": "Copiez", "Move": "Déplacez", "Hide": "Masquez"}.items(),
        {"cell": "cellule", "page": "page", "image": "photo"}.items(),
    ):
        memory.add(f"{verb} the {noun}.", f"{french} la {nom}.")
    memory.add("Copy the cell, then move it.", "Copiez la case, puis déplacez celle-ci.")
    assert chosen(memory) == [("cell", "case", ("cellule",))]
