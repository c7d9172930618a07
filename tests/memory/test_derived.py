"""What is derived from a memory stays as long as its pairs do, and no longer."""

import os
import shutil
from glob import glob
from pathlib import Path

import pytest
from grammars import toy_pairs
from scripted import ScriptedScorer, answers
from serving import EN_DE, eventually, serving

from sartor import Match, Memory, Recipe, Translator
from sartor.engines import memory_grammar
from sartor.engines.hiero import training
from sartor.memory import terms

PAIRS, SECRET = toy_pairs()[:40], ("Please open the vault.", "Bitte den Tresor öffnen.")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SARTOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(memory_grammar, "MIN_PAIRS", 10)
    Path("in").mkdir()
    write("in/m.tsv", [*PAIRS, SECRET])
    for name, file in (("s.sartor", "in/m.tsv"), ("clean.sartor", write("clean.tsv", PAIRS))):
        with Memory.create(name) as memory:
            memory.add_files(file)


@pytest.fixture
def builds(monkeypatch):
    calls, prepare = [], training.prepare
    monkeypatch.setattr(training, "prepare", lambda *a, **k: calls.append(a) or prepare(*a, **k))
    return calls


def write(name, pairs):
    Path(name).write_text("en\tde\n" + "".join(f"{s}\t{t}\n" for s, t in pairs), "utf-8")
    return name


def derive(*paths):
    """The grammar, and vectors."""
    with Memory(*paths, **EN_DE) as memory:
        translator = Translator(memory, model=ScriptedScorer(), recipe=Recipe(similarity="encoder"))
        translator.translate("Please open the vault gently.")
        assert cached("*.npz") >= 2


def cached(pattern):
    return len(glob(f"cache/**/{pattern}", recursive=True))  # noqa: PTH207, as folders may vanish


def has_secret():
    data = b"".join(file.read_bytes() for file in Path("cache").rglob("*") if file.is_file())
    return b"treso" in data.lower() or b"vault" in data  # a stem has five letters


@pytest.mark.parametrize("rename", [os.rename, os.link, os.symlink])
def test_removing_under_another_name(rename):
    derive("s.sartor")
    assert has_secret()
    rename("s.sartor", "new.sartor")
    assert Memory("new.sartor").remove(containing="vault") == 1
    assert not has_secret()


@pytest.mark.parametrize(
    ("languages", "origin", "survives"),
    [
        (("en", "fr"), "acme", True),
        (("en", "de"), "globex", True),
        (("en", "de"), "acme", False),
        (("de-CH", "en-GB"), "acme", False),
    ],
)
def test_only_what_may_have_the_erased_pair_goes(languages, origin, survives):
    def folder():
        return Memory("s.sartor", origins=["acme"], **EN_DE).cache_folder

    Memory("s.sartor", **EN_DE).add("Yes", "Ja", origin="acme")
    memory = Memory("s.sartor").between(*languages, may_be_empty=True)
    memory.add("Qzx", "Wvq", origin=origin)
    (derived := folder() / "grammar").touch()
    assert Memory("s.sartor").remove("Qzx") == 1
    assert derived.exists() == (folder() / "grammar").exists() == survives


@pytest.mark.parametrize("path", ["in/m.tsv", "in"])
@pytest.mark.parametrize("is_next_run_the_same", [True, False])
def test_a_row_is_deleted_and_the_next_run_needs_no_model(path, is_next_run_the_same):
    derive(path)
    write("in/m.tsv", PAIRS)
    Memory(path if is_next_run_the_same else "clean.tsv")
    assert not cached("*.npz")
    derive(path)
    assert not has_secret()


@pytest.mark.parametrize("put", [os.replace, shutil.copyfile])
def test_a_store_is_replaced(put):
    derive("s.sartor", "clean.tsv")
    put("clean.sartor", "s.sartor")
    Memory("s.sartor")
    assert not cached("*.npz")


def test_a_row_is_deleted_under_a_server():
    derive("in")
    with serving("in"):
        write("in/m.tsv", PAIRS)
        eventually(lambda: not cached("*.npz"))


def test_a_memory_that_was_read_before_the_deletion_leaves_nothing_for_long():
    earlier = Memory("in/m.tsv")
    derive(write("in/m.tsv", PAIRS))
    Translator(earlier, model=ScriptedScorer()).prepare()
    assert has_secret()
    Memory("in/m.tsv")
    assert not has_secret()


def test_additions_cost_no_rebuild(builds):
    derive("s.sartor")
    derive("in/m.tsv")
    write("in/m.tsv", [("Yes", "Ja"), *PAIRS, SECRET])
    derive("in/m.tsv")
    Memory("s.sartor").add("Yes", "Ja")
    derive("in/m.tsv")
    derive("s.sartor")
    assert len(builds) == 2


def test_a_grammar_in_use_is_cached_again_without_the_erased_words(builds):
    memory = Memory("s.sartor")
    memory.add("Qzxvjkw " * 500, "Zu lang")
    in_use = memory_grammar.MemoryGrammar(memory)
    in_use.current()
    assert has_secret()
    assert memory.remove(containing="vault") + memory.remove("Zu lang") == 2
    texts = ["Please open the vault.", PAIRS[0][0]]

    def hypotheses(grammar):
        (call,) = grammar.calls(texts[0], Match(*PAIRS[0], 1), ())
        return answers(call.operation, [(text, ()) for text in texts])

    before = hypotheses(in_use)
    assert (cached("model.npz"), has_secret()) == (1, False)
    later = memory_grammar.MemoryGrammar(Memory("s.sartor"))
    assert hypotheses(later) == before
    memory.add(*SECRET)
    assert "Tresor" in str(hypotheses(later)[0][0])
    assert len(builds) == 1


def test_an_erasure_during_the_build_leaves_nothing(monkeypatch):
    memory, prepare = Memory("s.sartor"), training.prepare
    monkeypatch.setattr(
        training, "prepare", lambda *a, **k: memory.remove(containing="vault") and prepare(*a, **k)
    )
    memory_grammar.MemoryGrammar(memory).current()
    assert not has_secret()


@pytest.mark.parametrize(
    ("pattern", "change"),
    [
        ("sartor.json", lambda data: data[:-9]),
        ("sartor.json", lambda data: b""),
        ("sartor.json", lambda data: data.replace(b'"Glue": -0', b'"Glue": 90')),
        ("model.npz", lambda data: data[:60] + bytes(512) + data[572:]),
        ("*.source", lambda data: b"\xff" * 512 + data[512:]),
    ],
)
def test_damage_costs_one_rebuild(builds, pattern, change):
    derive("s.sartor")
    (file,) = Path("cache").rglob(pattern)
    file.write_bytes(change(file.read_bytes()))
    derive("s.sartor")
    derive("s.sartor")
    assert len(builds) == 2


def test_other_rules_for_words_void_it(monkeypatch):
    derive("in/m.tsv")
    monkeypatch.setattr(terms, "VERSION", terms.VERSION + 1)
    Memory("in/m.tsv")
    assert not cached("*.npz")
