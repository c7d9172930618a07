import re
import shutil
import struct
import subprocess
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mutations import capped, mutated
from scripted import pseudo_translator

from sartor import FileJob, Memory, SartorError
from sartor.formats.corpora.readers import read_units
from sartor.formats.corpora.units import ReadOptions, TranslationUnit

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


def test_an_endless_entry_is_refused(tmp_path):
    (tmp_path / "de.po").write_text('msgid "a"\nmsgstr ""\n' + '"and so on"\n' * 500_000)
    with pytest.raises(SartorError, match="an entry of over"):
        Memory(tmp_path / "de.po", source="en", target="de")


def test_a_plural_form_that_the_header_lacks_is_counted(tmp_path):
    text = CATALOGUE.format(charset="UTF-8").replace("Plural-Forms", "X-Other")
    (tmp_path / "ru.po").write_text(text, encoding="utf-8")
    assert Memory(tmp_path / "ru.po").reports[0].skipped["a plural form that the header lacks"] == 1


SYSTEM_DEPENDENT = """
#, c-format
msgctxt "disk"
msgid "%<PRIu64> of %<PRIx32> byte"
msgid_plural "%<PRIu64> of %<PRIx32> bytes"
msgstr[0] "%<PRIu64> из %<PRIx32> байта"
msgstr[1] "%<PRIu64> из %<PRIx32> байтов"
msgstr[2] "%<PRIu64> из %<PRIx32> байт"

#, c-format
msgid "Row %d"
msgstr "Ряд %Id"
"""


def compiled(text, charset="UTF-8", *options):
    if not shutil.which("msgfmt"):
        pytest.skip("needs msgfmt")
    command = ["msgfmt", *options, "-o", "-", "-"]
    content = text.format(charset=charset).encode(charset)
    return subprocess.run(command, input=content, capture_output=True, check=True).stdout


@pytest.mark.parametrize(("charset", "order"), [("UTF-8", "little"), ("KOI8-R", "big")])
def test_a_compiled_catalogue_gives_the_pairs_of_its_source(tmp_path, charset, order):
    text = CATALOGUE + SYSTEM_DEPENDENT
    (tmp_path / "ru.po").write_text(text.format(charset=charset), encoding=charset)
    (tmp_path / "ru.mo").write_bytes(compiled(text, charset, f"--endianness={order}"))

    def pairs(name):
        units = (
            each
            for each in read_units(tmp_path / name, ReadOptions())
            if type(each) is TranslationUnit
        )
        return {(*unit.sides, unit.context) for unit in units if unit.sides[1].text}

    assert pairs("ru.mo") == pairs("ru.po")
    assert len(pairs("ru.mo")) == 9


def test_a_compiled_catalogue_cannot_unpack_without_bounds(tmp_path):
    size, length = 50_000, 400_000
    header = struct.pack("<7I", 0x950412DE, 0, size, 28, 28, 0, 0)
    (tmp_path / "de.mo").write_bytes(header + struct.pack("<2I", length, 0) * size)
    with pytest.raises(SartorError, match="overlap"):
        Memory(tmp_path / "de.mo")


def gives_pairs_or_an_error(path, content):
    path.write_bytes(content)
    with capped(), suppress(SartorError):
        assert Memory(path).reports[0].read <= len(content)


SOUND = (CATALOGUE + SYSTEM_DEPENDENT).format(charset="UTF-8")
PO_PIECES = [b"\n", b'"', b"\\", b"#~", b"#|", b"\nmsgstr[", b'\nmsgid "', b"(" * 400, b"/0", b"]"]


@given(content=mutated(SOUND.encode(), PO_PIECES) | st.binary())
def test_any_po_gives_pairs_or_an_error(tmp_path_factory, content):
    gives_pairs_or_an_error(tmp_path_factory.getbasetemp() / "fuzzed.po", content)


@given(content=mutated(SOUND.encode(), PO_PIECES))
def test_any_po_gives_a_translation_or_an_error(tmp_path_factory, content):
    (path := tmp_path_factory.getbasetemp() / "fuzzed.po").write_bytes(content)
    translator = pseudo_translator(target="ru")
    with capped(), suppress(SartorError):
        FileJob(path, redo_fuzzy=True).run(translator)


@pytest.mark.parametrize("scrap", ["\n", " ", "#\n", "#, a\n", '#~ "a"\n', '"a"\n', "\\"])
@pytest.mark.parametrize("after", ['msgid "Later"\n', 'msgid "Later', 'msgstr "Открыто"\n'])
def test_a_large_and_odd_po(tmp_path, after, scrap):
    path = tmp_path / "odd.po"
    gives_pairs_or_an_error(path, SOUND.replace(after, after + scrap * 20_000, 1).encode())
    with capped(), suppress(SartorError):
        FileJob(path)


def test_a_long_plural_rule(tmp_path):
    rule = "nplurals=99; plural=" + "*".join(["(n+9999999)"] * 80) + "%99;"
    text = re.sub("nplurals.*;", rule, SOUND)
    gives_pairs_or_an_error(tmp_path / "odd.po", text.encode())


STRINGS = st.lists(
    st.lists(st.sampled_from([*"aß #%\f", "\\n", '\\"', "\\\\", "\\033", "msgstr"]), max_size=4),
    min_size=1,
    max_size=3,
).map(lambda lines: "\n".join(f'"{"".join(line)}"' for line in lines) + '\n"z"\n')
COMMENTS = st.lists(
    st.sampled_from(["#\n", "# ß\n", "#. a\n", "#: a.c:1\n", "#, fuzzy\n", '#| msgid "a"\n', "\n"]),
    max_size=3,
).map("".join)
SETTLED_ENTRIES = st.one_of(
    st.builds("{}msgid {}msgstr  {}".format, COMMENTS, STRINGS, STRINGS),
    st.builds("{0}msgctxt {1}msgid {1}msgstr {2}".format, COMMENTS, STRINGS, STRINGS),
    st.builds("msgid {0}msgid_plural {0}msgstr[0] {1}msgstr[1] {1}".format, STRINGS, STRINGS),
    st.just('#~ msgid "Gone"\n#~ msgstr ""\n'),
)
HEADER = 'msgid ""\nmsgstr ""\n"Language: de\\n"\n"Content-Type: text/plain; charset={}\\n"\n'


@given(
    header=st.sampled_from([HEADER, 'msgid ""\nmsgstr "Project-Id-Version: {}\\n"\n', ""]),
    entries=st.lists(SETTLED_ENTRIES, min_size=1, max_size=4),
    charset=st.sampled_from(["UTF-8", "ISO-8859-1"]),
    newline=st.sampled_from(["\n", "\r\n"]),
    end=st.sampled_from(["", "\n", "\n\n"]),
)
def test_a_po_with_nothing_to_translate_comes_back_unchanged(
    tmp_path_factory, header, entries, charset, newline, end
):
    text = "\n".join([header.format(charset), *entries]).rstrip("\n") + end
    content = text.replace("\n", newline).encode(charset)
    (path := tmp_path_factory.getbasetemp() / "settled.po").write_bytes(content)
    assert FileJob(path, source="en").run(pseudo_translator()).content == content


@pytest.fixture(scope="module")
def sound_mo():
    return compiled(CATALOGUE + SYSTEM_DEPENDENT)


@given(data=st.data())
def test_any_mo_gives_pairs_or_an_error(tmp_path_factory, sound_mo, data):
    content = data.draw(mutated(sound_mo, [b"\xff" * 4, b"\0" * 4, b"\x04"]) | st.binary())
    gives_pairs_or_an_error(tmp_path_factory.getbasetemp() / "fuzzed.mo", content)
