"""Layouts, settings, and what holds for a run as a whole."""

from pathlib import Path

import pytest

from sartor.runtime import scheduler

RUN = "translate src --from en --to de,fr -o out/{lang}/{path}"


def outputs(folder):
    return sorted(name for name in folder.files() if not Path(name).name.startswith("."))


@pytest.mark.parametrize(
    ("source", "template", "expected"),
    [
        (
            "values/s.xml",
            "values-{android}/{name}",
            ["values-b+zh+Hant/s.xml", "values-pt-rBR/s.xml"],
        ),
        (
            "en.lproj/a.strings",
            "{lang}.lproj/{name}",
            ["pt-BR.lproj/a.strings", "zh-Hant.lproj/a.strings"],
        ),
        (
            "a/m.properties",
            "{dir}/{stem}_{locale}{ext}",
            ["a/m_pt_BR.properties", "a/m_zh_Hant.properties"],
        ),
    ],
)
def test_the_usual_layouts_and_a_second_run_that_changes_nothing(
    folder, source, template, expected
):
    texts = {
        ".xml": '<resources><string name="a">Go</string></resources>',
        ".strings": '"a" = "Go";',
    }
    folder[source] = texts.get(Path(source).suffix, "a = Go\n")
    line = f"translate {Path(source).parent} --from en --to pt-BR,zh-Hant -o {template}"
    folder.run(line)
    assert outputs(folder) == sorted([source, *expected])
    before = folder.files()
    assert (folder.run(line), folder.files()) == ([], before)
    assert not any(b"Go" in content for name, content in before.items() if name.endswith("lock"))


def test_settings_a_dry_run_and_a_strict_one(folder):
    folder["en.json"] = '{"a": "Wait 15 hours"}'
    folder["m.tsv"] = "en\tde\nWait 15 hours\t50 Stunden warten\n"
    folder["sartor.toml"] = """
        from = "en"
        to = ["de"]
        memory = "m.tsv"
        [[files]]
        paths = "en.json"
        output = "{lang}.json"
    """
    before = folder.files()
    folder.run("translate --dry-run")
    assert ("de.json: would translate 1 segment" in folder.said, folder.files()) == (True, before)
    folder.run("translate --strict", status=3)
    assert "en.json, line 1 (de): the number 15 is missing" in folder.said
    assert "1 of 1 file written: 1 segment translated, 2 warnings; 1 needs a look" in folder.said


def test_a_folders_translations_are_no_sources(folder):
    for name in ("en.json", "es.json", "de/only.json", "hi.md"):
        folder[f"src/{name}"] = '{"a": "Go"}' if "json" in name else "Go"
    folder.run(RUN.replace(",fr", ""))
    assert [name for name in outputs(folder) if name.startswith("out")] == [
        "out/de/en.json",
        "out/de/hi.md",
    ]


def test_one_bad_file_stops_no_other(folder):
    folder["src/a.json"], folder["src/b.md"], folder["src/c.xml"] = "{", "Go", "<layout/>"
    folder.run(RUN, status=1)
    assert folder.said.count("sartor: ") == folder.said.count("src/a.json, line 1: broken") == 1
    assert (folder["out/de/b.md"], folder["out/fr/b.md"]) == ("Goö", "Goö")


def test_an_interrupted_run_goes_on_where_it_stopped(folder, monkeypatch):
    def interrupted(self, ways, job):
        if len(folder.engine.requests) >= 4:
            raise KeyboardInterrupt
        return run(self, ways, job)

    folder["src/a.md"], folder["src/b.md"] = "One\n\nTwo\n\nThree", "Four\n\nFive\n\nSix"
    run, line = scheduler.Scheduler.run, RUN.replace(",fr", "")
    with monkeypatch.context() as patch:
        patch.setattr("sartor.translator.WINDOW", 2)
        patch.setattr("sartor.translator.Translator._is_worth_tuning", lambda *_: False)
        patch.setattr(scheduler.Scheduler, "run", interrupted)
        folder.run(line, status=130)
    assert sorted(folder.run(line)) == ["Five", "Six"]
    assert not [name for name in folder.files() if "unfinished" in name]


def test_an_output_goes_with_its_source_unless_a_person_has_touched_it(folder):
    folder["src/a.md"], folder["src/b/c.md"], folder["more/d.md"] = "Go", "Stop", "Run"
    folder.run(RUN)
    folder.run(RUN.replace("src", "more"))
    folder["out/fr/b/c.md"] = "Arrêt"
    Path("src/b/c.md").unlink()
    folder.run(RUN)
    assert [name for name in outputs(folder) if name.endswith(("c.md", "de/d.md"))] == [
        "out/de/d.md",
        "out/fr/b/c.md",
    ]
    assert "out/fr/b/c.md: its source has gone, and a person's work stays" in folder.said


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ("--to de,fr -o out/{path}", "put {lang} into -o"),
        ("--to de -o out/{lang}.md", "put {path} into -o"),
        ("--to de -o out/{language}/{path}", "{language} is none of {lang}"),
        ("--to de", "name files, and their outputs"),
        ("--to de --in-place", "the output would replace its source"),
    ],
)
def test_a_bad_layout_is_named_and_writes_nothing(folder, options, error):
    folder["src/a.md"], folder["src/b.md"] = "Go", "Stop"
    before = folder.files()
    folder.run(f"translate src --from en {options}", status=1)
    assert (error in folder.said, folder.files()) == (True, before)
