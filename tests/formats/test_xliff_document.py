import pytest
from engines import pseudo_translator
from lxml import etree
from samples import trans_unit, xliff_1, xliff_2
from translate.storage import xliff, xliff2

from sartor import FileJob, Memory, SartorError

MARKED = 'state="needs-review-translation" state-qualifier="mt-suggestion"'


def translate(tmp_path, text, translator=None, **options):
    (tmp_path / "in.xlf").write_text(text, encoding="utf-8", newline="")
    return FileJob(tmp_path / "in.xlf", **options).run(
        translator or pseudo_translator(backwards=True)
    )


@pytest.mark.parametrize("empty", ["", "<target/>", "<target> </target>"])
@pytest.mark.parametrize(
    ("source", "target"),
    [
        ('<x id="1"/> rows saved', 'savedö rowsö <x id="1"/>'),
        ('a <g id="1">red <g id="2">car</g></g>', '<g id="1"><g id="2">carö</g> redö</g> aö'),
        (
            '<bpt id="1">&lt;b&gt;</bpt>Stop<ept id="1">&lt;/b&gt;</ept> now',
            'nowö <bpt id="1">&lt;b&gt;</bpt>Stopö<ept id="1">&lt;/b&gt;</ept>',
        ),
        (
            'Buy <mrk mtype="protected">Big Thing</mrk> &amp; &lt;g1&gt;it&lt;/g1&gt;',
            '&lt;g1&gt;itö&lt;/g1&gt; &amp; <mrk mtype="protected">Big Thing</mrk> Buyö',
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
        ("azure-1.2.xlf", 0),
        ("inline-2.0.xlf", 0),
        ("en-el-2.0.xlf", 10),
        ("review-tool-1.2.xlf", None),
        ("trados-it-en.sdlxliff", 8),
        ("trados-piazza.sdlxliff", 5),
    ],
)
def test_real_files(shared_data, tmp_path, name, segments):
    job, output = FileJob(shared_data / "files" / name), tmp_path / name
    translator = pseudo_translator(source=job.languages[0], target=job.languages[1])
    result = job.run(translator, output)
    assert result.segments == segments or (segments is None and result.segments > 40)
    assert FileJob(output).run(translator).segments == 0
    assert [each.pairs for each in Memory(output).info()] == [
        each.pairs for each in Memory(job.path).info()
    ]
    assert (xliff2.Xliff2File if "2.0" in name else xliff.xlifffile).parsefile(str(output)).units

    def all_but_translations(path):
        tree = etree.parse(path)
        etree.strip_elements(tree, "{*}target")
        etree.strip_attributes(
            tree, "state", "subState", "conf", "origin", "origin-system", "percent"
        )
        return etree.tostring(tree, method="c14n").split()

    assert all_but_translations(output) == all_but_translations(job.path)


def test_a_protected_range_stays(tmp_path):
    kept = '<sm id="m" translate="no"/>Big Thing<em startRef="m"/>'
    result = translate(tmp_path, xliff_2(f"<segment><source>Buy {kept} now</source></segment>"))
    assert f"<target>nowö {kept} Buyö</target>" in result.content.decode()
