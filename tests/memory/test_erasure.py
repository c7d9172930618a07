"""What is erased is in no file that Sartor wrote, whatever came before."""

import html
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from grammars import toy_pairs
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import tmx, tu
from scripted import ScriptedScorer

from sartor import FileJob, Memory, Recipe, Translator
from sartor.engines import memory_grammar

EN_DE = {"source": "en", "target": "de"}
PAIRS = toy_pairs()[:12]
NAMES = ["Qzxvjkw", "Wvqjzxk", "Xjkqwzv"]  # their ends show in any spelling, and in a stem
SPELLINGS = [
    str,
    str.upper,
    lambda name: f'<hi x="1">{name[0]}</hi>{name[1:]}',
    lambda name: html.escape(f"<b>{name[0]}</b>{name[1:]}"),
    lambda name: f"&amp;#{ord(name[0])};{name[1:]}",
    lambda name: f"{name[0]}\u00ad{name[1:]}",
    lambda name: f'<ph x="1">{{\\note {name}}}</ph>',
]


class User:
    """Has a store and a followed file in the current folder. What it writes itself is in `in`."""

    def __init__(self):
        Path("in").mkdir()
        self.store, self.rows, self.renames = Path("0.sartor"), [], 0
        self._write_rows()
        with Memory.create(self.store, **EN_DE) as memory:
            memory.add_files("in/rows.tsv")

    def imports(self, name, spelling, length):
        text = f"Please open the {spelling(name)} valve." + " Then wait." * length
        units = [tu({"en": f"{text} {n}", "de": f"{n} {text}"}) for n in range(9)]
        Path("in/m.tmx").write_text(tmx(*units), "utf-8")
        with Memory(self.store, **EN_DE) as memory:
            memory.add_files("in/m.tmx", origin="imports")

    def corrects(self, name, *_):
        with Memory(self.store, **EN_DE) as memory:
            memory.add("Open it.", f"{name} öffnen.", context=name)
            memory.correct(memory.search("Open it.", context=name)[0], f"{name} aufmachen.")

    def adds_a_row(self, name, *_):
        self.rows.append((f"Please clean the {name}.", f"Bitte das {name} reinigen."))
        self._write_rows()

    def translates(self, *_):
        Path("in/job.txt").write_text("Please open the red valve now.\n")
        with Memory(self.store, "in/rows.tsv", **EN_DE) as memory:
            recipe = Recipe(similarity="encoder")
            translator = Translator(memory, model=ScriptedScorer(), recipe=recipe)
            FileJob("in/job.txt").run(translator, "job.de.txt")

    def renames_the_store(self, *_):
        self.renames += 1
        self.store = self.store.rename(f"{self.renames}.sartor")

    def erases(self, name, *_):
        self.rows = [row for row in self.rows if name not in row[0]]
        self._write_rows()
        with Memory(self.store) as memory:
            memory.remove(containing=name)
        assert self.files_with(name) == []

    def files_with(self, name):
        files = (path for path in Path().rglob("*") if path.is_file() and path.parts[0] != "in")
        return [path for path in files if name[1:5].encode() in path.read_bytes().lower()]

    def _write_rows(self):
        Path("in/rows.tsv").write_text(
            "".join(f"{s}\t{t}\n" for s, t in PAIRS + self.rows), "utf-8"
        )


ACTIONS = [
    User.imports,
    User.corrects,
    User.adds_a_row,
    User.translates,
    User.renames_the_store,
    User.erases,
]
STEPS = st.tuples(*map(st.sampled_from, (ACTIONS, NAMES, SPELLINGS, [0, 30, 900])))


@settings(max_examples=15)
@given(st.lists(STEPS, min_size=4, max_size=10))
def test_what_is_erased_is_in_no_file(steps):
    with TemporaryDirectory() as folder, chdir(folder), pytest.MonkeyPatch.context() as patch:
        patch.setenv("SARTOR_CACHE", str(Path("cache").absolute()))
        patch.setattr(memory_grammar, "MIN_PAIRS", 10)
        user = User()
        user.corrects(NAMES[0])
        user.translates()
        assert len(user.files_with(NAMES[0])) == 2  # the store and the grammar
        for action, *details in steps:
            action(user, *details)
        for name in NAMES:
            user.erases(name)
        assert len(Memory(user.store)) == len(PAIRS)
