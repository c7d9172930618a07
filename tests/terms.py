"""A small memory with settled terms, and an engine that always writes those."""

from itertools import product

from scripted import ScriptedEngine

from sartor import Memory

NOUNS = {
    "column": ("Spalte", "Spalten"),
    "table": ("Tabelle", "Tabellen"),
    "file": ("Datei", "Dateien"),
    "query": ("Anfrage", "Anfragen"),
    "role": ("Rolle", "Rollen"),
    "rule": ("Regel", "Regeln"),
}
VERBS = {"open": "öffnen", "delete": "löschen", "check": "prüfen", "change": "ändern"}
FRAMES = [
    ("Could not {v} the {n}.", "Konnte die {n} nicht {v}."),
    ("You must {v} the new {n} first.", "Sie müssen zuerst die neue {n} {v}."),
    ("Only the owner can {v} all {ns}.", "Nur der Eigentümer kann alle {ns} {v}."),
    ("The {n} is empty.", "Die {n} ist leer."),
    ("The name of the {n} is invalid.", "Der Name der {n} ist ungültig."),
]
ALL = {
    source.format(v=v, n=n, ns=f"{n}s".replace("ys", "ies")): target.format(v=verb, n=one, ns=many)
    for (source, target), (n, (one, many)), (v, verb) in product(
        FRAMES, NOUNS.items(), VERBS.items()
    )
}
NEW = [source for source in ALL if "check" in source and "column" in source]
NEW += ["The column is empty.", "The name of the column is invalid.", "The query is empty."]
CORRECTION = "The column is empty.", "Das Feld ist leer."


def write_memory(path):
    path.write_text("".join(f"{s}\t{t}\n" for s, t in ALL.items() if s not in NEW), "utf-8")
    return path


def store_in(folder, origin=None):
    memory = Memory.create(folder / "m.sartor", source="en", target="de")
    memory.add_files(write_memory(folder / "m.tsv"), origin=origin)
    return memory


def usual_engine():
    return ScriptedEngine(lambda request: ALL[request.text])
