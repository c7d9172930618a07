"""What is learnt from each dialect of XLIFF, what is translated in it, and how that is marked."""

import pytest
from lxml import etree
from samples import trans_unit, xliff_1, xliff_2
from scripted import pseudo_translator

from sartor import FileJob, Memory
from sartor.formats.corpora.readers import read_units
from sartor.formats.corpora.units import ReadOptions, TranslationUnit, parse_date
from sartor.formats.documents.document import Target

SOURCE, TARGET = "Oil the chain", "Kette ölen"
NAMESPACES = (
    'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" xmlns:mq="MQXliff"'
    ' xmlns:m="http://www.memsource.com/mxlf/2.0" m:level="2"'
)


def vendor_file(*units):
    return xliff_1(*units).replace("<xliff ", f"<xliff {NAMESPACES} ")


def on_target(attributes, target, source=SOURCE):
    return xliff_1(trans_unit(source, f"<target {attributes}>{target}</target>"))


def on_unit(attributes, target, source=SOURCE):
    return vendor_file(trans_unit(source, f"<target>{target}</target>", attributes))


def on_segment(attributes, target, source=SOURCE):
    sides = f"<source>{source}</source><target>{target}</target>"
    return xliff_2(f"<segment {attributes}>{sides}</segment>")


def trados(attributes, target, source=SOURCE):
    mark = '<mrk mtype="seg" mid="1">{}</mrk>'.format
    rest = f"<seg-source>{mark(source)}</seg-source><target>{mark(target)}</target>"
    status = f'<sdl:seg-defs><sdl:seg id="1" {attributes}/></sdl:seg-defs>'
    return vendor_file(trans_unit(source, rest + status))


@pytest.fixture
def write(tmp_path):
    def write(content):
        (tmp_path / "job.xlf").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return tmp_path / "job.xlf"

    return write


def learnt(path):
    units = read_units(path, ReadOptions())
    return [
        tuple(side.text for side in unit.sides)
        for unit in units
        if isinstance(unit, TranslationUnit)
    ]


def due(path, **options):
    job = FileJob(path, **options)
    return [unit.text for unit in job.open(job.languages).units(job.languages[1])]


def filled(path, *targets, **options):
    job = FileJob(path, **options)
    return job.open(job.languages).render(job.languages[1], targets).decode()


CONFIRMED = [
    (on_target, 'state="translated"'),
    (on_target, 'state="signed-off" state-qualifier="mt-suggestion"'),
    (on_unit, 'approved="yes"'),
    (on_segment, 'state="reviewed"'),
    (trados, 'conf="ApprovedSignOff" origin="source"'),
    (on_unit, 'mq:status="ManuallyConfirmed"'),
    (on_unit, 'mq:status="Reviewer1Confirmed"'),
    (on_unit, 'mq:status="Proofread" mq:locked="locked" translate="no"'),
    (on_unit, 'm:confirmed="1" m:trans-origin="mt"'),
    (on_unit, 'm:confirmed="2" m:locked="true"'),
]
DRAFTS = [
    (on_target, 'state="needs-l10n"'),
    (on_target, 'state-qualifier="fuzzy-match"'),
    (on_target, 'state="translated" state-qualifier="rejected-inaccurate"'),
    *((on_target, f'state="{each}"') for each in ("x-rejected", "x-NeedsProofreading")),
    (trados, 'conf="RejectedTranslation"'),
    *((on_unit, f'mq:status="{each}"') for each in ("Rejected", "PreTranslated")),
    *((on_unit, f'mq:status="{each}"') for each in ("MachineTranslated", "AssembledFromFragments")),
    (on_unit, 'm:confirmed="0" m:trans-origin="mt"'),
]
NEW = [
    (on_target, 'state="new"'),
    (on_unit, 'approved="no"'),
    (on_segment, 'state="initial"'),
    (trados, ""),
    (trados, 'conf="Draft" origin="source"'),
    (on_unit, 'mq:status="NotStarted"'),
    (on_unit, 'mq:status="PartiallyEdited"'),
    (on_unit, 'm:confirmed="0" m:trans-origin="null"'),
]
UNSTATED = [(on_target, ""), (on_target, 'state="x-ours"'), (on_segment, "")]


@pytest.mark.parametrize(("dialect", "state"), CONFIRMED + UNSTATED + DRAFTS + NEW)
def test_only_a_reviewed_translation_is_learnt_and_only_another_is_redone(write, dialect, state):
    path, is_reviewed = write(dialect(state, TARGET)), (dialect, state) in CONFIRMED + UNSTATED
    assert learnt(path) == [(SOURCE, TARGET)] * is_reviewed
    assert (due(path), due(path, redo_fuzzy=True)) == ([], [SOURCE] * (not is_reviewed))


@pytest.mark.parametrize(("dialect", "state"), CONFIRMED + UNSTATED + DRAFTS + NEW)
def test_a_copy_of_the_source_is_a_translation_only_if_its_state_says_so(write, dialect, state):
    path = write(dialect(state, " Acme  Cloud", "Acme Cloud"))
    assert len(learnt(path)) == ((dialect, state) in CONFIRMED)
    assert len(due(path)) == ((dialect, state) in UNSTATED + NEW)


def test_between_varieties_of_one_language_a_copy_needs_no_state(write):
    path = write(on_target("", SOURCE).replace('"de"', '"en-CA"'))
    assert (learnt(path), due(path)) == ([(SOURCE, SOURCE)], [])


def test_a_copy_of_the_tags_alone_is_no_translation(write):
    assert due(write(on_target("", '<x id="1"/>', 'Oil <x id="1"/>'))) == ["Oil <x1/>"]
    assert due(write(on_target("", '<x id="1"/>', '<x id="1"/>'))) == []


@pytest.mark.parametrize(
    ("dialect", "state"),
    [
        (trados, 'locked="true"'),
        (on_unit, 'mq:status="NotStarted" mq:locked="locked"'),
        (on_unit, 'm:confirmed="0" m:locked="true"'),
    ],
)
def test_a_locked_segment_stays_empty(write, dialect, state):
    assert due(write(dialect(state, ""))) == []


@pytest.mark.parametrize("translation", [TARGET, SOURCE])
@pytest.mark.parametrize(
    ("dialect", "before", "draft", "confirmed"),
    [
        (on_target, "", 'state="needs-review-translation"', 'state="translated"'),
        (on_unit, 'approved="yes"', 'state="needs-review-translation"', 'state="translated"'),
        (on_segment, 'state="final"', 'state="initial"', 'state="translated"'),
        (trados, 'conf="Translated" origin="source"', 'conf="Draft"', 'conf="Translated"'),
        (on_unit, 'mq:status="NotStarted"', '"MachineTranslated"', '"ManuallyConfirmed"'),
        (on_unit, 'mq:status="Proofread"', '"MachineTranslated"', '"ManuallyConfirmed"'),
        (on_unit, 'm:confirmed="1" m:locked="false"', 'm:confirmed="0"', 'm:confirmed="2"'),
    ],
)
def test_own_output_is_learnt_once_it_is_confirmed(
    write, dialect, before, draft, confirmed, translation
):
    output = filled(write(dialect(before, "")), Target(translation, False, []))
    assert draft in output
    assert (learnt(write(output)), due(write(output))) == ([], [])
    assert learnt(write(output.replace(draft, confirmed))) == [(SOURCE, translation)]

    output = filled(write(output), Target(translation, True, [], True), redo_fuzzy=True)
    assert confirmed in output
    assert learnt(write(output)) == [(SOURCE, translation)]


@pytest.mark.parametrize(("dialect", "state"), NEW + UNSTATED)
def test_an_exact_match_awaits_review_too(write, dialect, state):
    result = FileJob(write(dialect(state, ""))).run(pseudo_translator((SOURCE, TARGET)))
    assert TARGET in result.content.decode()
    assert learnt(write(result.content)) == []


def test_confirming_a_segment_does_not_confirm_the_drafts_in_its_unit(write):
    marks = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'.format
    sides = f"<seg-source>{marks('Go.', 'Stop.')}</seg-source>"
    sides += f'<target state="needs-review-translation">{marks("Gehen.", "")}</target>'
    path = write(xliff_1(trans_unit("Go. Stop.", sides)))
    assert learnt(write(filled(path, Target("Halt.", True, [], True)))) == []


@pytest.mark.parametrize(
    ("state", "date"),
    [
        ('mq:status="Proofread" mq:lastchangedtimestamp="2021-03-04T05:06:07Z"', "20210304T050607"),
        ('mq:status="Proofread" mq:lastchangedtimestamp="0001-01-01T00:00:00Z"', None),
        ('m:confirmed="1" m:modified-at="1614834367000"', "20210304T050607"),
    ],
)
def test_a_pair_has_the_date_of_its_last_change(write, state, date):
    (unit,) = read_units(write(on_unit(state, TARGET)), ReadOptions())
    assert unit.date == parse_date(date)


@pytest.mark.parametrize(
    ("dialect", "state", "deleted", "kept"),
    [
        (trados, 'conf="Translated"', 'mtype="x-sdl-deleted"', 'mtype="x-sdl-added"'),
        (trados, 'conf="Translated"', 'mtype="x-sdl-feedback-deleted"', 'mtype="x-sdl-comment"'),
        (
            on_unit,
            'mq:status="Proofread"',
            'mtype="x-mq-tc" mq:tctype="del"',
            'mtype="x-mq-tc" mq:tctype="ins"',
        ),
    ],
)
def test_tracked_changes_give_the_text_as_revised(write, dialect, state, deleted, kept):
    def revised(start, old, new):
        return f'{start} <mrk {deleted}>{old}<x id="9"/></mrk><mrk {kept}><g id="1">{new}</g></mrk>'

    source = revised("Oil the", "belt", "chain")
    path = write(dialect(state, revised("Kette", "fetten", "ölen"), source))
    assert Memory(path).search(SOURCE)[0].target == "Kette <g1>ölen</g1>"

    path = write(dialect(state, f"<mrk {deleted}>Riemen</mrk>", source))
    assert (learnt(path), due(path)) == ([], ["Oil the <g1>chain</g1>"])
    target = etree.fromstring(FileJob(path).run(pseudo_translator()).content).find(".//{*}target")
    assert "".join(target.itertext()) == "Oilö theö chainö"
    assert {each.get("mtype") for each in target.iter()} <= {None, "seg"}
