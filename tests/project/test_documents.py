"""Files that have no keys, and those that have marks for review."""

import gzip
import json
import random
from pathlib import Path

import docx
import polib
import pytest
from jobs import PO_HEADER
from samples import xliff_1

from sartor import Memory

RUN = "translate src --from en --to de -o {lang}/{path}"


@pytest.fixture
def docs(folder):
    folder["src/a.md"] = "# One\n\nTwo\n\n    code\n\nThree\n\nFour\n"
    folder.run(RUN)
    return folder


def test_an_edited_paragraph_stays_while_others_come_and_go(docs):
    docs.edit("de/a.md", "Threeö", "Drei *und* mehr")
    docs["src/a.md"] = "# One\n\nNew\n\n    new code\n\nThree\n\nFive\n"
    assert sorted(docs.run(RUN)) == ["Five", "New"]
    assert docs["de/a.md"] == "# Oneö\n\nNewö\n\n    new code\n\nDrei *und* mehr\n\nFiveö\n"
    docs.edit("src/a.md", "Three", "Three more")
    for _ in range(2):
        assert docs.run(RUN) == []
        assert "src/a.md, line 7 (de): the source has changed" in docs.said
    docs.edit("de/a.md", "Drei", "Noch drei")
    docs.run(f"{RUN} --strict")


def test_equal_translations_of_different_paragraphs_all_stay(docs):
    docs["de/a.md"] = "# Oneö\n\nGleich\n\n    code\n\nGleich\n\nOneö\n"
    for word in ("Five", "Six"):
        docs["src/a.md"] += f"\n{word}\n"
        assert docs.run(RUN) == [word]
    assert docs["de/a.md"].split() == "# Oneö Gleich code Gleich Oneö Fiveö Sixö".split()


@pytest.mark.parametrize("seed", range(12))
def test_no_edit_is_lost_unawares_whatever_becomes_of_the_source(folder, seed):
    order, words = random.Random(seed), (f"Word{a}{b}" for a in "abcdefgh" for b in "abcdefgh")
    sources, edits = [next(words) for _ in range(6)], {}
    for _ in range(6):
        folder["src/a.md"] = "\n\n".join(sources)
        folder.run(RUN, status=None)
        texts = folder["de/a.md"].split("\n\n")
        if "failed" in folder.said:
            assert set(edits.values()) <= set(texts)
            return
        for source, text in zip(sources, texts, strict=True):
            assert text == edits.get(source, text)
            assert text in (f"{source}ö", edits.get(source)) or "source has changed" in folder.said
        assert set(edits.values()) <= set(texts) or "by a person removed" in folder.said
        edits = {
            source: text for source, text in zip(sources, texts, strict=True) if "ö" not in text
        }
        at = order.randrange(len(sources))
        texts[at] = edits[sources[at]] = next(words).upper()
        folder["de/a.md"] = "\n\n".join(texts)
        at = order.randrange(len(sources))
        sources[at : at + order.randint(0, 1)] = [next(words) for _ in range(order.randint(0, 2))]


@pytest.mark.parametrize(
    "edit", [("Twoö", "Zwei\n\nUnd mehr"), ("code", "Code"), ("Threeö\n\nFourö", "Fourö\n\nThreeö")]
)
def test_an_edit_that_an_update_would_undo_stops_that_update(docs, edit):
    docs.edit("de/a.md", *edit)
    edited = docs["de/a.md"]
    docs.run(RUN)
    docs.edit("src/a.md", "One", "Five")
    docs.run(RUN, status=1)
    assert ("which an update would undo" in docs.said, docs["de/a.md"]) == (True, edited)


def test_with_no_lock_file_a_document_is_left_as_it_is(docs):
    Path("de/.a.md.sartor-lock").unlink()
    docs.edit("src/a.md", "Four", "Five")
    before = docs.files()
    assert (docs.run(f"{RUN} --redo"), docs.files()) == ([], before)


def test_tags_that_a_person_has_moved_keep_their_meaning(folder):
    folder["src/a.html"] = '<p>A <b>red</b> <a href="x">car</a></p><p>Go</p>'
    folder.run(RUN)
    folder["de/a.html"] = '<p>Ein <a href="x">Auto</a> in <b>Rot</b></p><p>Go&#246;</p>'
    folder["src/a.html"] = '<p>A <b>red</b> <a href="y">car</a></p><p>Run</p>'
    assert folder.run(RUN) == ["Run"]
    assert folder["de/a.html"] == '<p>Ein <a href="y">Auto</a> in <b>Rot</b></p><p>Run&#246;</p>'


def test_an_edited_word_file_is_updated_and_a_copy_is_kept(folder):
    def save(name, *texts):
        document = docx.Document()
        for text in texts:
            document.add_paragraph(text)
        document.save(name)

    Path("src").mkdir()
    save("src/a.docx", "Go", "Stop")
    folder.run(RUN)
    save("de/a.docx", "Los", "Stopö")
    edited = Path("de/a.docx").read_bytes()
    folder.run(RUN)
    for last in ("Run", "Wait"):
        save("src/a.docx", "Go", "Stop", last)
        assert folder.run(RUN) == [last]
    assert [each.text for each in docx.Document("de/a.docx").paragraphs] == [
        "Los",
        "Stopö",
        "Waitö",
    ]
    assert [each.read_bytes() for each in Path("de").glob("a.edited-*.docx")] == [edited]


def test_a_po_file_follows_its_template(folder):
    def template(*texts):
        folder["src/a.pot"] = PO_HEADER + "".join(f'msgid "{e}"\nmsgstr ""\n\n' for e in texts)

    template("Go", "Stop", "Run", "Sit")
    folder.run(RUN)
    folder.edit("de/a.po", '#, fuzzy\nmsgid "Go"\nmsgstr "Goö"', 'msgid "Go"\nmsgstr "Los"')
    folder.edit("de/a.po", "Stopö", "Halt?")
    template("Stop", "Run", "Wait")
    assert sorted(folder.run(f"{RUN} --redo")) == ["Run", "Wait"]
    entries = [(each.msgstr, bool(each.obsolete)) for each in polib.pofile("de/a.po")]
    assert entries == [("Halt?", False), ("Runö", False), ("Waitö", False), ("Los", True)]


def test_an_xliff_file_follows_its_template(folder):
    def template(**texts):
        units = (
            f'<trans-unit id="{k}"><source>{v}</source></trans-unit>' for k, v in texts.items()
        )
        folder["src/a.xlf"] = xliff_1("".join(units))

    template(a="Go", b="Stop", c="Run")
    folder.run(RUN)
    folder.edit("de/a.xlf", "Goö", "Los")
    template(a="Go on", b="Halt", d="Wait")
    assert sorted(folder.run(RUN)) == ["Halt", "Wait"]
    assert "the source has changed" in folder.said
    assert [each in folder["de/a.xlf"] for each in ("Los", "Haltö", "Run")] == [True, True, False]


def test_a_string_catalogue_takes_all_languages_in_place(folder):
    folder["a.xcstrings"] = json.dumps({"sourceLanguage": "en", "strings": {"Go": {}}})
    folder.run(line := "translate a.xcstrings --to de,fr --in-place")
    assert list(json.loads(folder["a.xcstrings"])["strings"]["Go"]["localizations"]) == ["de", "fr"]
    before = folder.files()
    assert (folder.run(line), folder.files()) == ([], before)


def test_a_changed_source_renews_a_catalogues_own_draft(folder):
    english = {"en": {"stringUnit": {"state": "translated", "value": "Open it"}}}
    strings = {"key": {"localizations": english}}
    folder["a.xcstrings"] = json.dumps({"sourceLanguage": "en", "strings": strings})
    folder.run(line := "translate a.xcstrings --to de --in-place")
    folder.edit("a.xcstrings", "Open it", "Delete it")
    assert folder.run(line) == ["Delete it"]


def test_a_review_outlasts_its_source_and_a_merge_overwrites_no_work(folder):
    folder["a.md"], folder["de.md"] = "Go", "Von Hand"
    folder.run(line := "translate a.md --from en --to de -o a.xlf")
    folder.edit("a.xlf", "Goö", "Los")
    folder["a.md"] = "Go on"
    folder.run(f"{line} --strict", status=3)
    assert "Los" in folder["a.xlf"]
    folder.run("merge a.xlf -o de.md", status=1)
    folder.run("translate a.md --from en --to de -o de.md --json", status=1)
    assert folder["de.md"] == "Von Hand"


def test_a_word_file_goes_to_a_reviewer_and_comes_back(folder):
    document = docx.Document()
    document.add_paragraph("Press ").add_run("Stop").bold = True
    document.add_paragraph("Wait")
    document.save("a.docx")
    folder.run("translate a.docx --from en --to de -o a.xlf")
    Path("a.docx").unlink()
    start = folder["a.xlf"].index("<target")
    draft = folder["a.xlf"][start : folder["a.xlf"].index("</target>")]
    folder.edit("a.xlf", draft, '<target state="final"><g id="g1">Halt</g> drücken')
    folder.run("merge a.xlf -o a.de.docx -m a.sartor")
    first, second = docx.Document("a.de.docx").paragraphs
    assert [(each.text, each.bold) for each in first.runs] == [("Halt", True), (" drücken", None)]
    assert second.text == "Waitö"
    assert [each.target for each in Memory("a.sartor").concordance("")] == ["<g1>Halt</g1> drücken"]


@pytest.mark.parametrize(
    "deleted", ['mtype="x-sdl-deleted"', 'xmlns:mq="MQXliff" mtype="x-mq-tc" mq:tctype="del"']
)
def test_a_merge_leaves_out_what_the_reviewer_has_deleted(folder, deleted):
    folder["a.md"] = "Go"
    folder.run("translate a.md --from en --to de -o a.xlf")
    folder.edit("a.xlf", "Goö", f"<mrk {deleted}>Goö</mrk>Los")
    folder.run("merge a.xlf -o de.md")
    assert folder["de.md"] == "Los"


def test_a_packed_files_ending_may_be_in_capitals(folder):
    Path("A.MD.GZ").write_bytes(gzip.compress(b"Go"))
    folder.run("translate A.MD.GZ --from en --to de -o A.XLF.GZ")
    folder.run("merge A.XLF.GZ -o de.md")
    assert folder["de.md"] == "Goö"


def test_a_text_with_a_stray_tag_and_a_control_character_goes_to_a_reviewer(folder):
    folder["a.txt"] = "Go </g1> on\x1b now"
    folder.run("translate a.txt --from en --to de -o a.xlf")
    assert "<source>Go &lt;/g1&gt; on  now</source>" in folder["a.xlf"]
