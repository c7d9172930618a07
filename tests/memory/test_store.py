import csv
import io
import lzma
import sqlite3
from pathlib import Path

import pytest
from samples import tmx, tu
from translate.storage.tmx import tmxfile

from sartor import Memory, SartorError


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Memory.create("s.sartor", source="en", target="de") as memory:
        yield memory


def add(memory, name, text, **options):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return memory.add_files(name, **options)[0]


def best(memory, text, **options):
    return memory.search(text, **options)[0].target


def test_several_language_pairs_in_both_directions(store):
    add(Memory("s.sartor"), "m.tmx", tmx(tu({"en": "Yes", "de": "Ja", "fr": "Oui"})))
    directions = [("en", "de", "Yes"), ("de", "en", "Ja"), ("fr", "en", "Oui")]
    assert [best(store.between(s, t), text) for s, t, text in directions] == ["Ja", "Yes", "Yes"]


def test_a_file_in_memory_serves_both_directions_too(store):
    add(store, "m.tsv", "Yes\tJa\n")
    assert best(Memory("m.tsv", source="en", target="de").between("de", "en"), "Ja") == "Yes"


def test_adding_a_file_twice_changes_nothing(store):
    add(store, "m.tsv", "Open\tOffen\nOpen\tÖffnen\n")
    before = store.search("Open"), store.info()
    assert str(store.add_files(Path("m.tsv").resolve())[0]).endswith(
        "0 pairs taken, 2 already there"
    )
    assert (store.search("Open"), store.info()) == before


def test_context_wins_then_date_and_an_undated_import_never_beats_a_correction(store):
    def unit(target, date, context=""):
        return tu(
            {"en": "Open", "de": target},
            f'changedate="{date}T000000Z"',
            f'<prop type="x-context">{context}</prop>',
        )

    add(
        store,
        "m.tmx",
        tmx(unit("neu", 20200101), unit("alt", 20100101), unit("Menü", 20000101, "menu")),
    )
    assert [best(store, "Open"), best(store, "Open", context="menu")] == ["neu", "Menü"]
    for correction in ("erste", "zweite", "erste"):
        store.add("Open", correction)
    add(store, "m.tsv", "Open\tundatiert\n")
    assert best(store, "Open") == "erste"


def test_clients_do_not_mix(store):
    add(store, "a/m.tsv", "Open\tÖffnen\n")
    add(store, "b/m.tsv", "Open\tAufmachen\n")
    add(store, "c.tsv", "Open\tOffen\n", origin="acme")
    for origin, expected in [("a", "Öffnen"), ("b/m.tsv", "Aufmachen"), ("acme", "Offen")]:
        client = Memory("s.sartor", origins=[origin])
        assert [m.target for m in [*client.search("Open"), *client.concordance("open")]] == [
            expected
        ] * 2
    client.add("Close", "Zu")
    assert (best(client, "Close"), Memory("s.sartor", origins=["a"]).search("Close")) == ("Zu", [])
    for origin, message in [("m.tsv", "give more of it"), ("acne", "no pairs have the origin")]:
        with pytest.raises(SartorError, match=message):
            Memory("s.sartor", origins=[origin])


def test_a_change_by_another_connection_counts_at_once(store):
    other = Memory("s.sartor", source="en", target="de")
    assert store.search("Open") == []
    other.add("Open", "Öffnen")
    assert best(store, "Open") == "Öffnen"
    other.remove("Öffnen")
    assert store.search("Open") == []


def test_a_removed_pair_leaves_no_trace_in_the_folder(store, tmp_path):
    add(store, "m.tsv", "".join(f"Line {n}\tZeile {n}\n" for n in range(3000)))
    for n in range(40):
        store.add(f"Zebra secret {n} " + "long " * 50 * n, "Geheimnis", origin="Confidential Ltd")
    assert b"Zebra" in Path("s.sartor").read_bytes()
    assert store.remove(containing="zebra SECRET") == 40
    left = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert not any(word in left for word in (b"Zebra", b"Geheimnis", b"Confidential"))
    assert (len(store), best(store, "Line 7"), store.search("Zebra secret")) == (
        3000,
        "Zeile 7",
        [],
    )


def test_removing_needs_a_criterion(store):
    with pytest.raises(SartorError, match="say what to remove"):
        store.remove()


@pytest.mark.parametrize(
    ("phrase", "count"), [("ÖLDICHT", 1), ("seal", 2), ("*", 1), ("[a]", 1), ("%", 0), ("'", 0)]
)
def test_concordance_takes_the_phrase_as_text(store, phrase, count):
    add(store, "m.tsv", "Oil seal\tDie Öldichtung\nSeal * [a]\tSiegel\n")
    assert len(store.concordance(phrase)) == count


HARD = ['=1+1 "x"\ttab', "'=kept\r\nline ", " <b>a</b> & b", "-", "\u2028ü"]


@pytest.mark.parametrize("name", ["out.tmx", "out.tsv"])
def test_an_export_comes_back_whole(store, name):
    inline = '<bpt i="1">{\\b </bpt>fett<ept i="1">}</ept><ph x="2">\\line</ph>'
    add(store, "m.tmx", tmx(tu({"en": inline, "de": inline}, 'changedate="20200102T030405Z"')))
    add(Memory("s.sartor"), "other.tmx", tmx(tu({"fil": "Oo", "de-CH": "Ja"})))
    for text in HARD:
        store.add(text, text + "!", context=text)
    everything = Memory("s.sartor")
    assert everything.export(name) == (7, 0)
    with Memory.create("copy.sartor") as copy:
        copy.add_files(name)
        assert sum(holding.pairs for holding in copy.info()) == 7
        assert everything.add_files(name)[0].added == 0
        assert (
            copy.between("en", "de").search("fett")[0].date.isoformat()
            == "2020-01-02T03:04:05+00:00"
        )
    text = Path(name).read_text("utf-8-sig")
    if name == "out.tmx":
        assert inline in text
        assert len(tmxfile.parsefile(name).units) == 7
    else:
        cells = [cell for row in csv.reader(io.StringIO(text), "excel-tab") for cell in row]
        assert not any(cell.startswith(("=", "-")) for cell in cells)


def test_one_bad_file_keeps_all_out(store):
    Path("good.tsv").write_text("Yes\tJa\n")
    Path("cut.tmx").write_text(tmx(tu({"en": "No", "de": "Nein"}))[:-9])
    Path("other.tmx").write_text(tmx(tu({"fr": "Non", "de": "Nein"})))
    for bad, message in [("cut.tmx", "line 3"), ("other.tmx", "languages found are de, fr")]:
        with pytest.raises(SartorError, match=message):
            store.add_files("good.tsv", bad)
        assert store.info() == []


def test_only_a_store_of_this_format_is_opened(store):
    Path("m.tmx").write_text("<tmx/>")
    with pytest.raises(SartorError, match="not a store"):
        Memory.create("m.tmx")
    sqlite3.connect("other.db").execute("CREATE TABLE t (a)")
    with pytest.raises(SartorError, match="not a Sartor store"):
        Memory("other.db")
    sqlite3.connect("s.sartor").execute("PRAGMA user_version = 2")
    with pytest.raises(SartorError, match="format 2 needs a newer Sartor"):
        Memory("s.sartor")


def test_a_store_of_format_1_still_opens(tmp_path):
    path = tmp_path / "old.sartor"
    path.write_bytes(lzma.decompress(Path(__file__).with_name("format-1.sartor.xz").read_bytes()))
    with Memory(path, source="en", target="de") as memory:
        (match,) = memory.search("Press <i>Start</i> to bleed the pump.", limit=1)
        assert (len(memory), match.similarity, match.origin) == (8, 1.0, "pump")
        assert (
            best(memory.between("de", "en"), "Mutter von Hand anziehen")
            == "Tighten the nut by hand."
        )


def test_a_name_is_erased_however_it_is_written(store):
    for text in ("Jo\u00a0Müller", "Jo <b>MÜLLER</b>", "Jo Mu\u0308ller", "Jo Miller"):
        store.add(text, "x")
    store.add("a", "b", context="for Jo Müller")
    assert (store.remove(containing="jo müller"), len(store)) == (4, 1)


def test_a_correction_beats_a_date_in_the_future(store):
    add(store, "m.tmx", tmx(tu({"en": "Open", "de": "falsch"}, 'changedate="20990101T000000Z"')))
    store.add("Open", "richtig")
    assert best(store, "Open") == "richtig"


def test_a_table_cannot_choose_its_origin_nor_be_replaced_by_an_export(store):
    add(store, "in/m.tsv", "en\tde\torigin\nYes\tJa\tacme\n")
    assert store.info()[0].origin.endswith("in/m.tsv")
    for path in ("in", "in/m.tsv"):
        with pytest.raises(SartorError, match="would replace an input"):
            Memory(path).export("in/m.tsv")


@pytest.mark.parametrize("blank", ["", " ", "\u00a0\n"])
@pytest.mark.parametrize(
    "call",
    [
        lambda blank: Memory("s.sartor", origins=[blank]),
        lambda blank: Memory("s.sartor", origins=blank),
        lambda blank: Memory(blank),
        lambda blank: Memory("s.sartor").add_files(blank),
        lambda blank: Memory("s.sartor").add_files("m.tsv", origin=blank),
        lambda blank: Memory("s.sartor").add("No", "Nein", origin=blank),
        lambda blank: Memory("s.sartor", origins=["m.tsv"]).remove(containing=blank),
        lambda blank: Memory("s.sartor", origins=["m.tsv"]).remove(blank),
    ],
)
def test_a_blank_is_refused(store, call, blank):
    add(store, "m.tsv", "en\tde\nOh yes\tO ja\n")
    with pytest.raises(SartorError, match="must not be blank"):
        call(blank)
    assert len(store) == 1


@pytest.mark.parametrize("name", ["out.tmx", "out.tsv"])
def test_an_export_keeps_origins_apart_and_names_no_folder(store, tmp_path, name):
    for path in ("northwind/m.tsv", "southwind/m.tsv", "southwind/pump.tsv"):
        add(store, path, "Yes\tJa\n")
    for origin in ("acme", "team/blue", "C:/Users/eastwind/m.tsv"):
        store.add("No", "Nein", origin=origin)
    store.export(name)
    assert not any(word in Path(name).read_text("utf-8") for word in ("wind", tmp_path.name))
    assert store.add_files(name)[0].added == 0
    with Memory.create("copy.sartor") as copy:
        copy.add_files(name)
        origins = {holding.origin for holding in copy.info()}
        assert (len(origins), origins > {"acme", "team/blue"}) == (6, True)
        assert len(Memory("copy.sartor", origins=["pump.tsv"])) == 1
        copy.export(f"again-{name}")
        assert store.add_files(f"again-{name}")[0].added == 0
    store.export(name, full_paths=True)
    assert len(Memory(name, origins=["southwind"])) == 2


def test_a_limited_memory_adds_under_its_origin_unless_given_another(tmp_path):
    (file := tmp_path / "m.tsv").write_text("en\tde\nYes\tJa\n")
    store = Memory.create(tmp_path / "s.sartor", source="en", target="de")
    store.add("No", "Nein", origin="acme")
    limited = Memory(tmp_path / "s.sartor", origins=["acme"])
    limited.add_files(file)
    limited.add_files(file, origin="globex")
    assert {each.origin: each.pairs for each in store.info()} == {"acme": 2, "globex": 1}
