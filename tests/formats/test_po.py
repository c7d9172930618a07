import pytest

from sartor import Memory, SartorError

CATALOGUE = """msgid ""
msgstr ""
"Language: ru\\n"
"Content-Type: text/plain; charset={charset}\\n"
"Plural-Forms: nplurals=3; plural=n%10==1 ? 0 : n%10<5 && n%10>1 ? 1 : 2;\\n"

msgctxt "verb"
msgid "Open"
msgstr "Открыть"

msgctxt "state"
msgid "Open"
msgstr "Открыто"

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d файл"
msgstr[1] "%d файла"
msgstr[2] "%d файлов"

#, fuzzy
msgid "Guess"
msgstr "Догадка"

msgid "Later"
msgstr ""

#~ msgid "Gone"
#~ msgstr "Ушло"
"""


@pytest.mark.parametrize("charset", ["UTF-8", "KOI8-R"])
def test_a_catalogue_gives_its_reviewed_pairs(tmp_path, charset):
    (tmp_path / "ru.po").write_text(CATALOGUE.format(charset=charset), encoding=charset)
    memory = Memory(tmp_path / "ru.po")
    assert [memory.search(text)[0].target for text in ("%d file", "%d files")] == [
        "%d файл",
        "%d файлов",
    ]
    assert [memory.search("Open", context=c)[0].target for c in ("verb", "state")] == [
        "Открыть",
        "Открыто",
    ]
    assert (len(memory), memory.reports[0].skipped) == (
        5,
        {"fuzzy": 1, "obsolete": 1, "untranslated": 1},
    )


def test_a_broken_catalogue_names_its_line(tmp_path):
    (tmp_path / "de.po").write_text('msgid "a"\nmsgstr "b"\nnonsense\n')
    with pytest.raises(SartorError, match=r"de\.po.*line 3"):
        Memory(tmp_path / "de.po", source="en", target="de")
