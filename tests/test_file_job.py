from pathlib import Path

import pytest
from engines import pseudo_translator

from sartor import FileJob, SartorError
from sartor.translator import CHUNK

LINES = [f"Line number {n}" for n in range(2 * CHUNK + 10)]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text("\n".join(LINES))


def files():
    return sorted(path.name for path in Path().iterdir())


def interrupted_after(count):
    translator = pseudo_translator()
    answer = translator.engine.answer

    def failing(request):
        if len(translator.engine.requests) > count:
            raise KeyboardInterrupt
        return answer(request)

    translator.engine.answer = failing
    with pytest.raises(KeyboardInterrupt):
        FileJob("in.txt").run(translator, "out.txt")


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
    interrupted_after(2 * CHUNK)
    assert Path("out.txt").read_text() == "earlier"
    with Path("out.txt.unfinished").open("a") as journal:
        journal.write('["cut sh')
    translator = pseudo_translator()
    content = FileJob("in.txt").run(translator, "out.txt").content
    assert len(translator.engine.requests) == 10
    assert content == FileJob("in.txt").run(pseudo_translator()).content
    assert files() == ["in.txt", "out.txt"]


def test_a_correction_since_the_interruption_counts():
    interrupted_after(CHUNK)
    translator = pseudo_translator(("Line number 3", "Zeile drei"))
    assert FileJob("in.txt").run(translator, "out.txt").content.splitlines()[3] == b"Zeile drei"
    assert translator.engine.requests[0].text == "Line number 0"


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
