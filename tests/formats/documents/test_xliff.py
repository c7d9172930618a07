import re
from collections import Counter
from dataclasses import replace
from io import BytesIO
from xml.sax.saxutils import escape

import pytest
from documents import without_confidence
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from samples import trans_unit, xliff_1, xliff_2
from scripted import pseudo_translator
from translate.storage import xliff, xliff2

from sartor import FileJob, Memory, SartorError

MARKED = 'state="needs-review-translation" state-qualifier="mt-suggestion"'


def translate(tmp_path, text, translator=None, **options):
    (tmp_path / "in.xlf").write_text(text, encoding="utf-8", newline="")
    job = FileJob(tmp_path / "in.xlf", **options)
    result = job.run(translator or pseudo_translator(backwards=True))
    return replace(result, content=without_confidence(result.content))


@pytest.mark.parametrize("empty", ["", "<target/>", "<target> </target>"])
@pytest.mark.parametrize(
    ("source", "target"),
    [
        ('<x id="1"/> rows saved', 'savedö rowsö <x id="1"/>'),
        ('a <g id="1">red <g id="2">car</g></g>', '<g id="1"><g id="2">carö</g> redö</g> aö'),
        (
            '<bpt id="1">&lt;b&gt;</bpt>Stop<ept id="1">&lt;/b&gt;</ept> now',
            'Nowö <bpt id="1">&lt;b&gt;</bpt>Stopö<ept id="1">&lt;/b&gt;</ept>',
        ),
        (
            'Buy <mrk mtype="protected">Big Thing</mrk> &amp; &lt;g1&gt;it&lt;/g1&gt;',
            '&lt;g1&gt;Itö&lt;/g1&gt; &amp; <mrk mtype="protected">Big Thing</mrk> Buyö',
        ),
    ],
)
def test_inline_elements_land_on_their_words(tmp_path, source, target, empty):
    translator = pseudo_translator(backwards=True)
    result = translate(tmp_path, xliff_1(trans_unit(source, empty)), translator)
    assert result.content.decode() == xliff_1(
        trans_unit(source, f"<target {MARKED}>{target}</target>")
    )
    assert len(xliff.xlifffile.parsestring(result.content).units) == 1


def test_what_is_translated_or_locked_stays(tmp_path):
    text = xliff_1(
        trans_unit("Done", "<target>Fertig</target>"),
        trans_unit("Draft", '<target state="needs-review-translation">Entwurf</target>'),
        "<!-- a note -->",
        trans_unit("Acme", attributes='translate="no"'),
    ).replace("\n", "\r\n")
    assert translate(tmp_path, text).content.decode() == text
    redone = translate(tmp_path, text, redo_fuzzy=True).content.decode()
    assert ("Fertig" in redone, "Draftö" in redone, "Acmeö" in redone) == (True, True, False)


def test_version_2_is_marked_for_review_and_not_learnt(tmp_path):
    result = translate(
        tmp_path, xliff_2('<segment state="final"><source>a <pc id="1">car</pc></source></segment>')
    )
    assert '<target><pc id="1">carö</pc> aö</target>' in result.content.decode()
    assert xliff2.Xliff2File.parsestring(result.content).units[0].target
    (tmp_path / "out.xlf").write_bytes(result.content)
    assert Memory(tmp_path / "out.xlf").info() == []


def test_a_stored_translation_with_other_tags_cannot_break_the_file(tmp_path):
    translator = pseudo_translator(("a <g1>car</g1>", "ein <x7/> Auto</g1>"))
    result = translate(tmp_path, xliff_1(trans_unit('a <g id="1">car</g>')), translator)
    assert 'ein  Auto<g id="1"/></target>' in result.content.decode()
    assert result.warnings[0][0] == "line 4"


def test_a_job_for_another_language_is_refused(tmp_path):
    with pytest.raises(SartorError, match="into de, not fr"):
        translate(tmp_path, xliff_1(trans_unit("a")), pseudo_translator(target="fr"))


@pytest.mark.parametrize(
    ("name", "segments"),
    [
        ("angular-2.0-translated.xlf2", 0),
        ("angular-linotp-de.xlf", 0),
        ("azure-1.2.xlf", 19),
        ("en-el-2.0.xlf", 10),
        ("inline-2.0.xlf", 7),
        ("memoq4.mqxliff", 119),
        ("quickplace.docx.sdlxliff", 8),
        ("review-tool-1.2.xlf", 56),  # eight more are not to be translated
        ("trados-it-en.sdlxliff", 8),
        ("trados-piazza.sdlxliff", 5),
        ("trados2009.sdlxliff", 18),
    ],
)
def test_real_files(shared_data, tmp_path, name, segments):
    job, output = FileJob(shared_data / "files" / name), tmp_path / name
    translator = pseudo_translator(source=job.languages[0], target=job.languages[1])
    result = job.run(translator, output)
    assert result.segments == segments
    assert FileJob(output).run(translator).segments == 0
    assert [each.pairs for each in Memory(output).info()] == [
        each.pairs for each in Memory(job.path).info()
    ]
    assert (xliff2.Xliff2File if "2.0" in name else xliff.xlifffile).parsefile(str(output)).units

    def all_but_translations(path):
        tree = etree.parse(BytesIO(without_confidence(path.read_bytes())))
        etree.strip_elements(tree, "{*}target")
        etree.strip_attributes(tree, "state", "subState", "{MQXliff}status")
        etree.strip_attributes(tree, "conf", "origin", "origin-system", "percent")
        return etree.tostring(tree).split()

    assert all_but_translations(output) == all_but_translations(job.path)

    def codes(side):
        return Counter((each.tag, each.get("id")) for each in side.iterdescendants())

    as_given = {etree.tostring(each) for each in etree.parse(job.path).iter("{*}target")}
    for target in etree.parse(output).iter("{*}target"):
        if etree.tostring(target) not in as_given:
            assert codes(target) == codes(target.getprevious())


def test_a_protected_range_stays(tmp_path):
    kept = '<sm id="m" translate="no"/>Big Thing<em startRef="m"/>'
    result = translate(tmp_path, xliff_2(f"<segment><source>Buy {kept} now</source></segment>"))
    assert f"<target>Nowö {kept} Buyö</target>" in result.content.decode()


def x(name):
    return f'<x id="{name}"/>'


def ph(name):
    return f'<ph id="{len(name)}" equiv="{name}"/>'


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("a {START_LINK}b{CLOSE_LINK} {PH}", "a <g1>b</g1> <x2/>"),
        (
            "{START_TAG_SPAN}a {START_TAG_SPAN_1}b{CLOSE_TAG_SPAN}{CLOSE_TAG_SPAN}",
            "<g1>a <g2>b</g2></g1>",
        ),
        (
            "{START_HEADING_LEVEL1}a{CLOSE_HEADING_LEVEL1}{START_HEADING_LEVEL1}b"
            "{CLOSE_HEADING_LEVEL1}",
            "<g1>a</g1>\n<g2>b</g2>",
        ),
        ("a {START_TAG_MY-LINK_2}b{CLOSE_TAG_MY-LINK}", "a <g1>b</g1>"),
        ("a{LINE_BREAK}b", "a\n<x1/>\nb"),
        ("from {START_DATE} to {CLOSE_TIME}", "from <x1/> to <x2/>"),
    ],
)
@pytest.mark.parametrize("code", [x, ph])
def test_angulars_start_and_close_placeholders_are_a_pair(tmp_path, code, template, expected):
    source = re.sub(r"\{([\w-]+)\}", lambda found: code(found[1]), template)
    segment = f"<segment><source>{source}</source></segment>"
    result = translate(
        tmp_path,
        xliff_1(trans_unit(source)) if code is x else xliff_2(segment),
        pseudo_translator(),
    )
    assert result.content.decode().replace("ö", "").replace("\n", "").count(source) == 2
    job = FileJob(tmp_path / "in.xlf")
    assert [unit.text for unit in job.open(job.languages).units(job.languages[1])] == [expected]


def test_angulars_placeholders_stay_in_their_branches_of_a_plural(tmp_path):
    count, start, close = map(x, ["INTERPOLATION", "START_BOLD_TEXT", "CLOSE_BOLD_TEXT"])
    message = "{{VAR_PLURAL, plural, =1 {{{}}} other {{{}}}}}".format
    source = message(f"one {start}row{close}", f"{count} {start}rows{close}")
    target = message(f"{start}rowö{close} oneö", f"{start}rowsö{close} {count}")
    result = translate(tmp_path, xliff_1(trans_unit(source)))
    assert f">{target}</target>" in result.content.decode()
    assert result.warnings == []


def test_angulars_placeholders_correspond_by_name_where_their_ids_only_count(tmp_path):
    numbered = '<ph id="0" equiv="{}"/> {} <ph id="1" equiv="{}"/>'.format
    sides = f"<source>{numbered('PH', 'of', 'PH_1')}</source>"
    sides += f"<target>{numbered('PH_1', 'davon', 'PH')}</target>"
    (tmp_path / "de.xliff2").write_text(xliff_2(f"<segment>{sides}</segment>"))
    assert Memory(tmp_path / "de.xliff2").search("<x1/> of <x2/>")[0].target == "<x2/> davon <x1/>"


@pytest.mark.parametrize(
    ("source", "empty", "expected"),
    [
        ('[<x id="1"/>go]', '<x id="1"/>[]', '[<x id="1"/>goö]'),
        ('[go <ph id="1">%s</ph>]', '[]<ph id="1">%s</ph> ', '[<ph id="1">%s</ph> goö] '),
        ('[<g id="1">go</g>]', '<g id="1">[]</g>', '[<g id="1">goö</g>]'),
        ('<x id="1"/>[<x id="1"/>go]', '<x id="1"/>[]', '<x id="1"/>[<x id="1"/>goö]'),
        ('<g id="1">[go]</g>', '<g id="1">[]</g>', '<g id="1">[goö]</g>'),
    ],
)
def test_a_code_beside_an_empty_segment_is_written_as_often_as_the_source_has_it(
    tmp_path, source, empty, expected
):
    def marked(text):
        return text.replace("[", '<mrk mtype="seg" mid="1">').replace("]", "</mrk>")

    rest = marked(f"<seg-source>{source}</seg-source><target>{empty}</target>")
    result = translate(tmp_path, xliff_1(trans_unit("go", rest)))
    assert f"<target {MARKED}>{marked(expected)}</target>" in result.content.decode()


CONTENTS = st.recursive(
    st.text("ab <&'\"ß\n\t日", min_size=1, max_size=6).map(escape)
    | st.sampled_from(['<x id="1"/>', '<ph id="2">&lt;br&gt;</ph>', "<![CDATA[<b>]]>", "<!--c-->"]),
    lambda inner: (
        st.lists(inner, min_size=1, max_size=3).map("".join) | inner.map('<g id="3">{}</g>'.format)
    ),
    max_leaves=6,
)
SETTLED_UNITS = st.one_of(
    st.builds(trans_unit, CONTENTS, CONTENTS.map('<target state="final">z{}</target>'.format)),
    st.builds(trans_unit, CONTENTS, attributes=st.just('translate="no"')),
    st.just(trans_unit(" ")),
)


@given(
    units=st.lists(SETTLED_UNITS, max_size=4),
    encoding=st.sampled_from(["UTF-8", "UTF-16", "ISO-8859-1"]),
    newline=st.sampled_from(["\n", "\r\n"]),
)
def test_what_needs_no_translation_comes_back_unchanged(tmp_path_factory, units, encoding, newline):
    path, translator = tmp_path_factory.getbasetemp() / "settled.xlf", pseudo_translator()

    def encoded(*units):
        text = xliff_1(*units).replace("UTF-8", encoding).replace("\n", newline)
        return text.encode(encoding, "xmlcharrefreplace")

    def translated(*units):
        path.write_bytes(encoded(*units))
        return without_confidence(FileJob(path).run(translator).content)

    assert translated(*units) == encoded(*units)
    filled = trans_unit("go", f"<target {MARKED}>goö</target>")
    assert translated(*units, trans_unit("go")) == encoded(*units, filled)


def test_the_datatype_selects_the_syntax(tmp_path):
    units = "".join(
        f"<trans-unit id='{s}'><source>{s}</source></trans-unit>" for s in ("a {0}", "b")
    )
    file = f'<file datatype="javapropertyresourcebundle"><body>{units}</body></file>'
    translator = pseudo_translator()
    translator.engine.answer = lambda request: f"l'{request.text}"
    content = translate(tmp_path, f'<xliff version="1.2">{file}</xliff>', translator).content
    assert b">l''a {0}<" in content and b">l'b<" in content
