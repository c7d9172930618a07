import re
import shutil
import subprocess

import polib
import pytest
from scripted import pseudo_translator

from sartor import FileJob, Memory

TEMPLATE = r"""# A comment
#, fuzzy
msgid ""
msgstr ""
"Project-Id-Version: pump 1\n"
"Language: \n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

#: a.c:1
#, c-format
msgid "\nCopy \"%s\" to %d\tnow\n"
msgstr ""

#| msgid "Old"
msgctxt "menu"
msgid "&Open"
msgstr ""

#, c-format
msgid "One file"
msgid_plural "%d files"
msgstr[0] ""
msgstr[1] ""
"""
PARTLY_DONE = """msgid ""
msgstr ""
"Language: de\\n"
"Content-Type: text/plain; charset=ISO-8859-1\\n"

msgid   "Done"
msgstr ""
"Schö"
"n"

#, fuzzy
msgid "Guess"
msgstr "Geraten"

msgid "New"
msgstr ""

#~ msgid "Gone"
#~ msgstr ""
"""


def translate(tmp_path, content, translator, **options):
    (tmp_path / "in.po").write_bytes(content)
    FileJob(tmp_path / "in.po", **options).run(translator, tmp_path / "out.po")
    return tmp_path / "out.po"


def check_with_msgfmt(path):
    if not shutil.which("msgfmt"):
        pytest.skip("needs gettext")
    for options in ([], ["--use-fuzzy"]):
        subprocess.run(
            ["msgfmt", "--check", *options, "-o", path.with_suffix(".mo"), path], check=True
        )


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("de", ["Oneö fileö", "%d filesö"]),
        ("ru", ["%d filesö"] * 3),
        ("ja", ["%d filesö"]),
        ("ar", None),
    ],
)
def test_a_template_is_filled_for_its_language(tmp_path, language, forms):
    path = translate(tmp_path, TEMPLATE.encode(), pseudo_translator(target=language))
    catalogue = polib.pofile(str(path))
    assert catalogue.metadata["Language"] == language
    assert catalogue[0].msgstr == '\nCopyö "%s" toö %d\tnowö\n'
    assert list(catalogue[2].msgstr_plural.values()) == (
        forms or ["%d filesö", "Oneö fileö", *["%d filesö"] * 4]
    )
    assert all(entry.fuzzy for entry in catalogue)
    assert len(Memory(path, source="en", target=language)) == 0
    check_with_msgfmt(path)


def test_each_plural_is_asked_for_with_a_number_that_takes_it(tmp_path):
    translator = pseudo_translator(target="pl")
    translator.engine.answer = lambda request: {"2 files": "2 pliki", "5 files": "5 plików"}.get(
        request.text, request.text
    )
    entry = polib.pofile(str(translate(tmp_path, TEMPLATE.encode(), translator)))[2]
    assert [entry.msgstr_plural[form] for form in (1, 2)] == ["%d pliki", "%d plików"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_the_new_translation_changes(tmp_path, newline):
    def encoded(text):
        return text.replace("\n", newline).encode("latin-1")

    expected = PARTLY_DONE.replace('msgid "New"\nmsgstr ""', '#, fuzzy\nmsgid "New"\nmsgstr "Newö"')
    for redo_fuzzy, old in ((False, "Geraten"), (True, "Guessö")):
        done = translate(tmp_path, encoded(PARTLY_DONE), pseudo_translator(), redo_fuzzy=redo_fuzzy)
        rest, notes = re.subn(rb"# Sartor: confidence .*\n", b"", done.read_bytes())
        assert (rest, notes) == (encoded(expected.replace("Geraten", old)), 1 + redo_fuzzy)


def test_a_charset_that_cannot_hold_the_translation_gives_way(tmp_path):
    path = translate(tmp_path, PARTLY_DONE.encode("latin-1"), pseudo_translator(("New", "„Neu“")))
    assert [entry.msgstr for entry in polib.pofile(str(path))][:3] == ["Schön", "Geraten", "„Neu“"]
    check_with_msgfmt(path)


def test_a_real_catalogue_is_restored_from_its_own_pairs(shared_data, tmp_path):
    original = shared_data / "files/django-humanize-ru.po"
    emptied = polib.pofile(str(original))
    for entry in emptied:
        entry.msgstr, entry.msgstr_plural = "", dict.fromkeys(entry.msgstr_plural, "")
    translator = pseudo_translator(target="ru")
    translator.memory.add_files(original)
    path = translate(tmp_path, str(emptied).encode(), translator)
    for ours, theirs in zip(polib.pofile(str(path)), polib.pofile(str(original)), strict=True):
        assert (ours.msgstr, ours.msgstr_plural) == (theirs.msgstr, theirs.msgstr_plural)
    check_with_msgfmt(path)


def test_rare_escapes_missing_forms_and_edge_newlines(tmp_path):
    content = (
        TEMPLATE.replace("INTEGER", "2")
        .replace("EXPRESSION", "n!=1")
        .replace('[0] ""\nmsgstr[1] ""', '[0] "Eine"')
    )
    content += '\nmsgid "Go \\033 on"\nmsgstr ""\n\nmsgid "Bye\\n"\nmsgstr ""\n'
    path = translate(tmp_path, content.encode(), pseudo_translator(("Bye\n", "Tschüss")))
    for line in (
        'msgstr[0] "Eine"',
        'msgstr[1] "%d filesö"',
        'msgstr "Goö \\033 onö"',
        'msgstr "Tschüss\\n"',
    ):
        assert line in path.read_text("utf-8").splitlines()
    check_with_msgfmt(path)


def test_flags_select_the_syntax_and_credits_stay_empty(tmp_path):
    (tmp_path / "a.pot").write_text(
        '#, java-format\nmsgid "Read {0}"\nmsgstr ""\n\n'
        '#, qt-format\nmsgid "the %1st"\nmsgstr ""\n\n'
        'msgid "translator_credits"\nmsgstr ""\n\n'
        'msgctxt "EMAIL OF TRANSLATORS"\nmsgid "Your emails"\nmsgstr ""\n'
    )
    translator = pseudo_translator()
    answers = {"Read X1": "L'aide X1", "the X1st": "le X1er"}
    translator.engine.answer = lambda request: answers[request.text]
    entries = polib.pofile(FileJob(tmp_path / "a.pot").run(translator).content.decode())
    assert [(entry.msgstr, entry.fuzzy) for entry in entries] == [
        ("L''aide {0}", True),
        ("le %1er", True),
        ("", False),
        ("", False),
    ]
