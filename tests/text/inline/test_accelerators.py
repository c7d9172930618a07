import pytest

from sartor.text.inline import accelerators


@pytest.mark.parametrize(
    ("label", "translation", "expected"),
    [
        ("&File", "Datei", "&Datei"),
        ("_Open", "Öffnen", "Ö_ffnen"),
        ("Save &As %s", "%s speichern als", "%s speichern &als"),
        ("E&xit", "退出...", "退出(&X)..."),
        ("文件(&F)", "File", "&File"),
        ("R&D, R&d, Barnes&Noble, pg_dump &amp; more", "F&E", "F&E"),
        ("Use --ldflags_ex here", "Hier nutzen", "Hier nutzen"),
        ("Made %s_backup", "%s_backup erstellt", "%s_backup erstellt"),
        ("<b>_open</b>", "<b>offen</b>", "<b>_offen</b>"),
    ],
)
def test_an_accelerator_lands_on_a_letter(label, translation, expected):
    assert accelerators.restore(translation, accelerators.remove(label)[1]) == expected
