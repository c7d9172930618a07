import pytest
from samples import trans_unit, xliff_1, xliff_2
from scripted import pseudo_translator

from sartor import FileJob

# The translation has 11 characters, and 13 bytes of UTF-8.
SOURCE = 'Save <ph id="1"/>file'
CHARACTERS, BYTES = "the translation has 11 characters", "the translation has 13 bytes"
SLR = 'xmlns:slr="urn:oasis:names:tc:xliff:sizerestriction:2.0"'


def warnings(tmp_path, text):
    (tmp_path / "job.xlf").write_text(text, encoding="utf-8")
    return [each for _, each in FileJob(tmp_path / "job.xlf").run(pseudo_translator()).warnings]


@pytest.mark.parametrize(
    ("group", "unit", "expected"),
    [
        ("", 'maxwidth="10" size-unit="char"', f"{CHARACTERS}, over the limit of 10"),
        ("", 'maxwidth="11" size-unit="char"', None),
        ("", 'maxwidth="10"', f"{CHARACTERS}, over the limit of 10"),
        ("", 'maxwidth="10" size-unit="em"', None),
        ("", 'maxwidth="wide"', None),
        ('size-unit="byte"', 'maxwidth="12"', f"{BYTES}, over the limit of 12"),
        ('maxwidth="9" size-unit="char"', "", f"{CHARACTERS}, over the limit of 9"),
        ('maxwidth="9" size-unit="char"', 'maxwidth="30"', None),
        ('maxbytes="12"', "", f"{BYTES}, over the limit of 12"),
        ('xmlns:mq="MQXliff"', 'mq:maxlengthchars="8"', f"{CHARACTERS}, over the limit of 8"),
        ('xmlns:mq="MQXliff"', 'mq:maxlengthchars="-1"', None),
    ],
)
def test_a_limit_in_version_1(tmp_path, group, unit, expected):
    text = xliff_1(f"<group {group}>{trans_unit(SOURCE, attributes=unit)}</group>")
    assert warnings(tmp_path, text) == [expected] * bool(expected)


@pytest.mark.parametrize(
    ("profiles", "limit", "expected"),
    [
        ("", 'slr:sizeRestriction="2,10"', f"{CHARACTERS}, over the limit of 10"),
        ('generalProfile="xliff:codepoints"', 'slr:sizeRestriction="11"', None),
        ('generalProfile="xliff:codepoints"', 'slr:sizeRestriction="5,*"', None),
        ('generalProfile="acme:inches"', 'slr:sizeRestriction="2"', None),
        (
            'storageProfile="xliff:utf16"',
            'slr:storageRestriction="20"',
            "the translation has 22 bytes, over the limit of 20",
        ),
    ],
)
def test_a_limit_in_version_2(tmp_path, profiles, limit, expected):
    text = xliff_2(f"<segment><source>{SOURCE}</source></segment>")
    text = text.replace("><unit ", f" {SLR}><slr:profiles {profiles}/><unit {limit} ")
    assert warnings(tmp_path, text) == [expected] * bool(expected)


def test_in_version_2_a_limit_is_for_all_that_its_element_holds(tmp_path):
    segment = '<segment><source><pc id="1" slr:sizeRestriction="4">Save</pc></source></segment>'
    text = xliff_2(segment, "<segment><source>a</source><target>Datei</target></segment>")
    text = text.replace("<file ", f'<file {SLR} slr:sizeRestriction="9" ')
    assert warnings(tmp_path, text) == [
        "the translation has 5 characters, over the limit of 4",
        "its file has 10 characters, over the limit of 9",
    ]
