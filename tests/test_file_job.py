import gzip
from itertools import islice
from pathlib import Path

import pytest
from documents import into_itself
from hypothesis import given
from hypothesis import strategies as st
from scripted import pseudo_translator

from sartor import FileJob, SartorError
from sartor.translator import WINDOW

LINES = [f"Line number {n}" for n in range(2 * WINDOW + 10)]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text("\n".join(LINES))


def files():
    return sorted(path.name for path in Path().iterdir())


def interrupted_after(count):
    def watch(results, total):
        yield from islice(results, count)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        FileJob("in.txt").run(pseudo_translator(), "out.txt", watch=watch)


@pytest.mark.parametrize(
    ("encoding", "written"), [("utf-8", "utf-8"), ("utf-16", "utf-16"), ("cp1252", "utf-8-sig")]
)
def test_plain_text_keeps_its_lines(encoding, written):
    Path("in.txt").write_bytes("  Café open\r\n\r\nLast".encode(encoding))
    content = FileJob("in.txt").run(pseudo_translator()).content
    assert content == "  Café openö\r\n\r\nLastö".encode(written)


def test_a_repeated_segment_is_translated_once():
    Path("in.txt").write_text("\n".join(LINES * 3))
    translator = pseudo_translator()
    assert FileJob("in.txt").run(translator).segments == 3 * len(LINES)
    assert len(translator.engine.requests) == len(LINES)


def test_an_interrupted_job_goes_on_where_it_stopped():
    Path("out.txt").write_text("earlier")
    interrupted_after(WINDOW)
    assert Path("out.txt").read_text() == "earlier"
    with Path("out.txt.unfinished").open("a") as cache:
        cache.write('["cut sh')
    translator = pseudo_translator()
    content = FileJob("in.txt").run(translator, "out.txt").content
    assert len(translator.engine.requests) == WINDOW + 10
    assert content == FileJob("in.txt").run(pseudo_translator()).content
    assert files() == [".out.txt.sartor-lock", "in.txt", "out.txt"]


def test_a_correction_since_the_interruption_counts():
    interrupted_after(WINDOW)
    translator = pseudo_translator(("Line number 3", "Zeile drei"))
    assert FileJob("in.txt").run(translator, "out.txt").content.splitlines()[3] == b"Zeile drei"
    assert "Line number 0" in [request.text for request in translator.engine.requests]


def test_the_input_is_replaced_only_when_asked():
    job = FileJob("in.txt")
    with pytest.raises(SartorError, match="would replace an input"):
        job.run(pseudo_translator(), Path("in.txt").resolve())
    job.run(pseudo_translator(), in_place=True)
    assert Path("in.txt").read_text("utf-8").startswith("Lineö")


def test_an_output_that_is_open_elsewhere_is_explained_and_no_work_is_lost(monkeypatch):
    def as_windows_does(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "replace", as_windows_does)
    with pytest.raises(SartorError, match="open in another program"):
        FileJob("in.txt").run(pseudo_translator(), "out.txt")
    assert files() == ["in.txt", "out.txt.unfinished"]


@pytest.mark.parametrize("name", ["a.TXT", "README", "corpus.en", "corpus.en_GB", "a.de.txt"])
def test_these_names_are_plain_text(name):
    Path(name).write_text("Go")
    assert FileJob(name).run(pseudo_translator()).content == "Goö".encode()


@pytest.mark.parametrize("suffix", [".rst", ".tex", ".ts", ".cs", ".resx", ".png", ".new-kind"])
@pytest.mark.parametrize("source", ["en", None])
def test_any_other_name_is_refused(suffix, source):
    Path(f"a{suffix}").write_text("Go")
    with pytest.raises(SartorError, match=rf"not \{suffix} files; if it is plain text"):
        FileJob(f"a{suffix}", source=source).run(pseudo_translator())


@pytest.mark.parametrize(
    ("name", "content", "output", "message"),
    [
        ("a.docx", b"", None, "a.docx: the file is empty"),
        ("a.xlf", b"", None, "a.xlf: the file is empty"),
        ("a.txt", b"GIF89a\x01\0\x01\0" + b"pixels" * 9, None, "a.txt: not a text file"),
        ("a.txt", bytes(range(256)) * 3, None, "a.txt: not a text file"),
        ("a.html", b"Go", "b.xlf", "b.xlf: the translation is HTML like its source"),
        ("a.po", b"", "b.mo.gz", "end its name in .po"),
        ("a.txt", b"Go", "b.zip", "end its name in .txt"),
    ],
)
def test_a_refusal_names_its_cause(name, content, output, message):
    Path(name).write_bytes(content)
    with pytest.raises(SartorError, match=message):
        FileJob(name).run(pseudo_translator(), output)
    assert files() == [name, "in.txt"]


def test_a_packed_file_stays_packed():
    Path("a.po.gz").write_bytes(gzip.compress(b'msgid "Go"\nmsgstr ""\n'))
    FileJob("a.po.gz").run(pseudo_translator(), in_place=True)
    assert 'msgstr "Goö"' in gzip.decompress(Path("a.po.gz").read_bytes()).decode()


@given(
    st.text(st.characters(exclude_characters="\0\ufeff", codec="utf-8") | st.sampled_from("\r\n ")),
    st.sampled_from(["utf-8", "utf-16-le", "utf-16-be"]),
    st.sampled_from(["", "\ufeff"]),
)
def test_plain_text_translated_into_itself_is_unchanged(text, encoding, mark):
    content = f"{mark}Title\n{text}".encode(encoding)
    Path("in.txt").write_bytes(content)
    assert into_itself(Path("in.txt"), encoding) == content


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_stays(encoding):
    Path("in.txt").write_bytes("\ufeffGo\n".encode(encoding))
    assert FileJob("in.txt").run(pseudo_translator()).content == "\ufeffGoö\n".encode(encoding)
