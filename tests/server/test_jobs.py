"""Jobs, through the API."""

import io
import stat
import threading
from contextlib import closing

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from jobs import PO_HEADER, ServedJob, answer_of, learnt, upload
from samples import trans_unit, xliff_1
from scripted import ScriptedEngine
from serving import EN_DE, eventually, serving
from terms import ALL, CORRECTION, store_in, usual_engine

from sartor import Memory, SartorError
from sartor.cli.main import main
from sartor.jobs import creation
from sartor.jobs.store import JobStore
from sartor.jobs.values import JobInfo, JobSegment
from sartor.server.guard import Access

TEXT = "Bleed the brakes.\nTop up the oil.\nTest the horn.\n"
BRAKES = "Bleed the brakes.", "Bremsen entlüften."


def test_a_job_is_translated_edited_and_filled_in(client):
    job = ServedJob.of(client, TEXT)
    assert job.confirm(0, BRAKES[1]) == job.edit(1, "Öl auffüllen.") == "saved"
    assert job.file().decode() == "Bremsen entlüften.\nÖl auffüllen.\nDe: Test the horn.\n"
    assert learnt(client) == [BRAKES]
    (listed,) = client.get("/api/jobs").json()
    assert (listed["confirmed_words"], listed["words"]) == (3, 10)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.json", '{"a": "Go"}'), ("a.md", "# Go"), ("a.srt", "1\n00:01,0 --> 00:02,0\nGo\n")],
)
def test_any_format_is_a_job(client, name, content):
    job = ServedJob.of(client, content, name)
    job.confirm(0, "Los")
    assert job.file().decode() == content.replace("Go", "Los")


def test_only_what_has_changed_is_sent_again(client):
    job = ServedJob.of(client, TEXT)
    since = client.get(job.path).json()["change"]
    job.edit(2, "Hupe testen.")
    assert [each["number"] for each in job.segments(since=since)] == [2]


def test_a_late_edit_is_refused_and_a_repeated_one_counts_once(client):
    job = ServedJob.of(client, TEXT)
    assert [job.edit(0, text, version=0) for text in "ABA"] == ["saved", "conflict", "saved"]
    assert (job.texts()[0], job.segments()[0]["version"]) == ("A", 1)


def test_translation_and_storing_go_on_after_a_restart(store, monkeypatch):
    def refuse(*arguments, **options):
        raise SartorError("the disk is full")

    with monkeypatch.context() as patch, serving(store, engine=ScriptedEngine(refuse)) as client:
        patch.setattr(Memory, "add", refuse)
        job = ServedJob.of(client, TEXT, waits=False)
        job.edit(0, BRAKES[1], confirms=True)
        eventually(lambda: len(client.get(job.path).json()["problems"]) == 2)
        assert all("the disk is full" in each for each in client.get(job.path).json()["problems"])
    with serving(store) as client:
        assert ServedJob(client, job.id).settled().texts()[1] == "De: Top up the oil."
        assert learnt(client) == [BRAKES]


def test_a_job_that_cannot_be_translated_holds_up_no_other(store):
    def answer(request):
        if "oil" in request.text:
            raise SartorError("no model")
        return "Los"

    with serving(store, engine=ScriptedEngine(answer)) as client:
        sound, failing = (ServedJob.of(client, text, waits=False) for text in ("Go\n" * 30, TEXT))
        eventually(lambda: client.get(failing.path).json()["problems"])
        assert client.get(sound.settled().path).json()["problems"] == []


def test_the_segments_near_the_cursor_do_not_wait_for_the_rest(store):
    def answer(request):
        assert is_open.wait(60)
        return "Los"

    is_open, engine = threading.Event(), ScriptedEngine(answer)
    lines = [f"Word{'a' * (n // 30)} goes{'b' * (n % 30)}." for n in range(900)]
    with serving(store, engine=engine) as client:
        job = ServedJob.of(client, "\n".join(lines), waits=False)
        job.segments(position=600)
        is_open.set()
        eventually(lambda: len({each.text for each in list(engine.requests)}) >= 120)
    order = list(dict.fromkeys(lines.index(each.text) for each in engine.requests))
    assert set(range(600, 620)) <= set(order[:120])


def test_the_due_segments_come_in_the_order_that_a_person_would(tmp_path):
    segments = [JobSegment(number=n, unit=n, text="a", due=n % 3) for n in range(40)]
    job = JobInfo(id="a", name="a.txt", source="en", target="de", created="2020-01-01T00:00Z")
    with closing(JobStore(tmp_path / "jobs", "own")) as jobs:
        jobs.add(job, b"", segments)
        assert jobs.due(job, 20, 7) == [20, 22, 23, 19, 25, 26, 28]
        assert jobs.due(job, 39, 2) == [38, 37]


def test_a_segment_that_cannot_be_translated_holds_up_no_other(store):
    engine = ScriptedEngine(lambda request: "Los" * (1 // ("oil" not in request.text)))
    with serving(store, engine=engine) as client:
        job = ServedJob.of(client, TEXT)
        assert job.texts() == ["Los", "", "Los"]
        assert job.file().decode() == "Los\nTop up the oil.\nLos\n"


def test_a_pair_stays_while_another_job_stands_by_it(client):
    first, second = ServedJob.of(client, TEXT), ServedJob.of(client, TEXT)
    for job, text in ((first, "Eins."), (second, "Eins."), (first, "Zwei.")):
        job.confirm(0, text)
    assert [target for _, target in learnt(client)] == ["Zwei.", "Eins."]
    second.confirm(0, "Drei.")
    assert [target for _, target in learnt(client)] == ["Drei.", "Zwei."]


def test_a_repeat_with_a_key_of_its_own_keeps_its_confirmed_text(client):
    entries = (f'msgctxt "{key}"\nmsgid "Open"\nmsgstr ""\n\n' for key in ("verb", "state"))
    job = ServedJob.of(client, PO_HEADER + "".join(entries), "a.po")
    for number, text in ((0, "Öffnen"), (1, "Öffnen"), (1, "Offen")):
        job.confirm(number, text)
    assert job.texts() == ["Öffnen", "Offen"]
    assert learnt(client) == [("Open", "Offen"), ("Open", "Öffnen")]


def test_a_term_whose_typo_is_mended_is_learnt_in_its_right_spelling(tmp_path):
    store_in(tmp_path).close()
    with serving(tmp_path / "m.sartor", engine=usual_engine()) as client:
        job = ServedJob.of(client, f"{CORRECTION[0]}\nCould not check the column.")
        job.confirm(0, "Das Fled ist leer.")
        job.confirm(0, CORRECTION[1])
        assert job.texts()[1] == "Konnte das Feld nicht prüfen."
        client.post("/api/memory/terms/drop", json=EN_DE | {"term": "column"})
        job.confirm(0, CORRECTION[1])
        assert job.settled().texts()[1] == ALL["Could not check the column."]


def test_a_length_limit_counts_no_tags(client):
    unit = trans_unit('Save <g id="1">all</g>', attributes='maxwidth="8" size-unit="char"')
    job = ServedJob.of(client, xliff_1(unit), "a.xlf")
    assert job.confirm(0, "Sichere <g1>a</g1>") == "unconfirmed"
    assert "9 characters, over the limit of 8" in job.segments()[0]["issues"][0]["message"]
    assert job.confirm(0, "Sicher <g1>a</g1>") == "saved"


def test_a_lost_accelerator_is_an_issue(client):
    job = ServedJob.of(client, f'{PO_HEADER}msgid "Pre&view"\nmsgstr ""\n', "a.po")
    assert [job.confirm(0, text) for text in ("Vorschau", "&Vorschau")] == ["unconfirmed", "saved"]


def test_each_plural_form_is_one_segment_and_an_edit_of_it_is_written(store):
    entry = '#, c-format\nmsgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    with Memory(store, source="en", target="ru") as memory:
        memory.add("Yes", "Да")
    with serving(store) as client:
        job = ServedJob.of(client, PO_HEADER + entry, "a.pot", target="ru")
        assert len(job.segments()) == 3
        job.edit(2, "%d файлов")
        job.edit(0, "")
        assert 'msgstr[2] "%d файлов"' in job.file().decode()
        job.edit(2, None)
        job.confirm(1, "%d файла")
        assert "another plural form" in job.segments()[2]["suggestion"]["warnings"][0]


def test_a_confirmed_segment_follows_a_correction_of_its_pair(client):
    job = ServedJob.of(client, TEXT)
    job.confirm(0, "Bremsen entlüftne.")
    pair = {"text": BRAKES[0], "translation": BRAKES[1], "replaces": "Bremsen entlüftne."}
    client.post("/api/memory/pairs", json=EN_DE | pair)
    assert job.segments()[0]["confirmed"] == job.texts()[0] == BRAKES[1]


def test_jobs_are_private_and_a_deleted_one_leaves_no_text(client, store):
    path = store.with_name("client.sartor.jobs")
    assert client.get("/api/jobs").json() == []
    assert not path.exists()
    kept = ServedJob.of(client, TEXT)
    job = ServedJob.of(client, "".join(f"Project Zebra, part {n}.\n" for n in range(60)))
    job.edit(3, "Projekt Zebra")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert b"Zebra" in path.read_bytes()
    answer_of(client.delete(job.path))
    assert not any(b"Zebra" in each.read_bytes() for each in store.parent.iterdir())
    assert (client.get(job.path).status_code, len(kept.segments())) == (404, 3)


def test_jobs_are_behind_the_key_and_closed_to_other_sites(store):
    with serving(store, access=Access("s3cret")) as client:
        client.headers["Authorization"] = "Bearer s3cret"
        path = ServedJob.of(client, TEXT).path
        routes = [("GET", "/api/jobs"), ("POST", "/api/jobs"), ("POST", "/api/jobs/adopt")]
        routes += [("GET", path), ("DELETE", path), ("GET", f"{path}/file")]
        for headers in ({"Authorization": ""}, {"Origin": "https://other.example"}):
            for route in [*routes, ("POST", f"{path}/edits")]:
                assert client.request(*route, headers=headers).status_code == 403


def test_a_job_is_seen_only_under_the_origin_that_it_was_begun_under(store):
    with serving(store, origins=["manual"]) as client:
        job = ServedJob.of(client, TEXT)
    with serving(store) as client:
        assert (client.get("/api/jobs").json(), client.get(job.path).status_code) == ([], 404)


def test_with_no_store_jobs_are_kept_away_from_the_memory(tmp_path):
    (tmp_path / "m.tsv").write_text("en\tde\nYes\tJa\n")
    with serving(tmp_path / "m.tsv") as client:
        job = ServedJob.of(client, TEXT)
        job.confirm(0, BRAKES[1])
    with serving(tmp_path / "m.tsv") as client:
        assert (ServedJob(client, job.id).texts()[0], learnt(client)) == (BRAKES[1], [])
    assert [each.name for each in tmp_path.iterdir()] == ["m.tsv"]


@pytest.mark.parametrize("how", [["--containing", "ENTLÜFTEN"], ["--origin", "corrections"]])
def test_an_erasure_says_where_jobs_still_have_the_words(client, store, capsys, how):
    ServedJob.of(client, "Test the horn.", "other.txt")
    ServedJob.of(client, TEXT).confirm(0, BRAKES[1])
    done = 'msgid "Bleed the brakes."\nmsgstr "Bremsen entlüften."\n\nmsgid "Go"\nmsgstr ""\n'
    ServedJob.of(client, PO_HEADER + done, "b.po")
    assert main(["memory", "remove", str(store), *how]) == 0
    first, second = capsys.readouterr().err.splitlines()
    assert "b.po still has such text, in its file" in first
    assert "a.txt still has such text, in segment 1;" in second


def test_bad_requests_are_named(client, monkeypatch):
    job = ServedJob.of(client, TEXT)
    monkeypatch.setattr(creation, "MAX_JOB", 2)
    edits = [{"number": 7, "version": 0, "translation": "A"}]
    for path, body, error in [
        ("/api/jobs", upload("a.txt", TEXT), "a.txt has over 2 segments; split it"),
        ("/api/jobs", upload("a.txt", " \n"), "a.txt has nothing left to translate"),
        (f"{job.path}/edits", {"edits": edits}, "the job has no segment 7"),
    ]:
        assert client.post(path, json=body).json() == {"error": error}


def adopted(client, name, content, *segments):
    keys = "unit", "text", "translation"
    old = [dict(zip(keys, each, strict=True), isEdited=True) for each in segments]
    body = upload(name, content, created="2026-01-01T00:00:00Z", segments=old)
    return ServedJob(client, answer_of(client.post("/api/jobs/adopt", json=body))["id"])


def test_a_browsers_job_keeps_its_cuts_and_is_taken_in_once(client):
    old = [(0, "Stop. Let", "A"), (0, "it cool.", "B"), (2, "Go", "C")]
    for _ in range(2):
        job = adopted(client, "notes.md", "Stop. Let it cool.\n\nGo\n", *old)
    assert (job.file(), len(client.get("/api/jobs").json())) == (b"A B\n\nC\n", 1)


def test_a_browsers_job_is_fitted_to_the_units_of_today(client):
    document, saved = docx.Document(), io.BytesIO()
    picture = parse_xml(f'<wp:docPr {nsdecls("wp")} descr="A dog"/>')
    document.add_paragraph("Go")
    document.add_paragraph().add_run().element.append(picture)
    document.save(saved)
    job = adopted(client, "a.docx", saved.getvalue(), (0, "Gone", "Weg"), (1, "Go", "Los"))
    job.segments(position=0)
    assert job.settled().texts() == ["Weg", "Los", "De: A dog"]
    assert [each["unit"] for each in job.segments()] == [None, 0, 1]
    assert docx.Document(io.BytesIO(job.file())).paragraphs[0].text == "Los"
