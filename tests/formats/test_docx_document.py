import shutil
import subprocess
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from engines import pseudo_translator

from sartor import FileJob, SartorError


def translate(tmp_path, document):
    document.save(tmp_path / "in.docx")
    FileJob(tmp_path / "in.docx").run(pseudo_translator(backwards=True), tmp_path / "out.docx")
    return docx.Document(tmp_path / "out.docx")


def with_paragraph(content):
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w')}>{content}</w:p>"))
    return document


def run(text="", other=""):
    return (
        f'<w:r>{other}<w:t xml:space="preserve">{text}</w:t></w:r>'
        if text
        else f"<w:r>{other}</w:r>"
    )


def outline(document):
    leaves = (each for each in document.paragraphs[0]._p.iter() if not len(each))
    return [each.text or each.tag.rpartition("}")[2] for each in leaves]


def test_formatting_lands_on_the_corresponding_words(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph(style="Quote")
    for text, bold in [("Pre", None), ("ss the ", None), ("red", True), (" button", None)]:
        paragraph.add_run(text).bold = bold
    document.add_table(1, 1).cell(0, 0).text = "Cell\tnext"
    document.sections[0].header.paragraphs[0].text = "Head"
    result = translate(tmp_path, document)

    runs = [(each.text, each.bold) for each in result.paragraphs[0].runs]
    assert runs == [("buttonö ", None), ("redö", True), (" theö Pressö", None)]
    assert result.paragraphs[0].style.name == "Quote"
    assert result.tables[0].cell(0, 0).text == "Cellö\tnextö"
    assert result.sections[0].header.paragraphs[0].text == "Headö"
    with (
        zipfile.ZipFile(tmp_path / "in.docx") as before,
        zipfile.ZipFile(tmp_path / "out.docx") as after,
    ):
        changed = [name for name in before.namelist() if before.read(name) != after.read(name)]
    assert sorted(changed) == ["word/document.xml", "word/header1.xml"]


def test_links_fields_and_note_marks_keep_their_words(tmp_path):
    def mark(kind):
        return run(other=f'<w:fldChar w:fldCharType="{kind}"/>')

    field = (
        mark("begin")
        + run(other="<w:instrText>PAGE</w:instrText>")
        + mark("separate")
        + run("7")
        + mark("end")
    )
    link = f'<w:hyperlink w:anchor="a">{run("our site")}</w:hyperlink>'
    note = run(other='<w:footnoteReference w:id="1"/>')
    result = translate(
        tmp_path, with_paragraph(run("See") + note + run(" ") + link + run(" page ") + field)
    )
    assert outline(result) == [
        "fldChar",
        "PAGE",
        "fldChar",
        "7",
        "fldChar",
        " pageö ",
        "siteö ourö",
        " Seeö",
        "footnoteReference",
    ]
    assert result.paragraphs[0].hyperlinks[0].text == "siteö ourö"


def test_a_bookmark_never_ends_before_it_starts(tmp_path):
    start, end = '<w:bookmarkStart w:id="0" w:name="a"/>', '<w:bookmarkEnd w:id="0"/>'
    found = outline(
        translate(tmp_path, with_paragraph(run("a b") + start + run(" c d") + end + run(" e")))
    )
    assert found.index("bookmarkStart") < found.index("bookmarkEnd")


def test_a_text_box_is_translated_inside_its_paragraph(tmp_path):
    box = run(other=f"<w:pict><w:txbxContent><w:p>{run('Inner')}</w:p></w:txbxContent></w:pict>")
    assert outline(translate(tmp_path, with_paragraph(box + run("Outer")))) == ["Innerö", "Outerö"]


def test_not_a_word_file(tmp_path):
    (tmp_path / "in.docx").write_bytes(b"\xd0\xcf\x11\xe0")
    with pytest.raises(SartorError, match="damaged, protected by a password"):
        FileJob(tmp_path / "in.docx")


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_opens_it(tmp_path):
    link = f'<w:hyperlink w:anchor="a">{run("our site")}</w:hyperlink>'
    translate(tmp_path, with_paragraph(run("See ") + link))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "txt:Text (encoded):UTF8", "out.docx"],
        cwd=tmp_path,
        check=True,
    )
    assert (tmp_path / "out.txt").read_text("utf-8-sig").strip() == "siteö ourö Seeö"
