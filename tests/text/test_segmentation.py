import pytest
from hypothesis import given
from hypothesis import strategies as st

from sartor.text.inline.masking import mask
from sartor.text.inline.projection import Link
from sartor.text.languages import Language
from sartor.text.segmentation import MAX_SENTENCE_SIZE, join, split
from sartor.text.words import size, word_spans

EN, ZH = Language.parse("en"), Language.parse("zh")
FRAGMENTS = [
    "word",
    " Word",
    " ",
    ". ",
    "\n",
    "<b>",
    "</b>",
    "<i>",
    "</i>",
    "<br>",
    "%s",
    "{a. B}",
    "🎉",
    "X1",
    "7",
    "。",
    "中",
]
segments = st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join)


@pytest.mark.parametrize(
    ("segment", "expected"),
    [
        (
            "It rains. We wait, e.g. here. Mr. Smith comes.",
            ["It rains.", "We wait, e.g. here.", "Mr. Smith comes."],
        ),
        ("<i>See our</i> <i>new chairs</i>", ["<i>See our</i> <i>new chairs</i>"]),
        ("<b>One. Two.</b> <i>Three</i> here.", ["One.", "Two.", "<i>Three</i> here."]),
        ("<p>The pump must\n be cleaned.</p>\n<p>Now</p>", ["The pump must be cleaned.", "Now"]),
        ("Done 🎉 See you.\tOr not<br>", ["Done", "See you.", "Or not"]),
        ("Open a.txt or {x. Y} now", ["Open a.txt or {x. Y} now"]),
        ("下雨了。我们等。", ["下雨了。", "我们等。"]),
        ("Wait... Use SELECT ... INTO here.", ["Wait...", "Use SELECT ... INTO here."]),
        ("Run ls [OPTION]… [FILE] or ... %s", ["Run ls [OPTION]… [FILE] or ... %s"]),
    ],
)
def test_split(segment, expected):
    assert [sentence.text for sentence in split(segment, EN)[1]] == expected


@pytest.mark.parametrize("text", ["word, " * 2000, "x" * 5000, "中" * 3000, "a %s <b>c</b> " * 500])
def test_long_text_is_split_and_never_cut_off(text):
    between, sentences = split(text, EN)
    assert max(size(sentence.text) for sentence in sentences) <= MAX_SENTENCE_SIZE + 10
    assert join(between, [sentence.text for sentence in sentences], EN, EN) == text


def test_spaces_between_sentences_follow_the_target():
    assert join(["", "", ""], ["It rains.", "We wait."], ZH, EN) == "It rains. We wait."
    assert join(["", " ", ""], ["下雨了。", "我们等。"], EN, ZH) == "下雨了。我们等。"


@given(segments)
def test_copying_through_split_and_mask_loses_nothing(segment):
    between, sentences = split(segment, EN)
    copies = []
    for masked in map(mask, sentences):
        copies.append(
            masked.unmask(masked.text, [Link(span, span, 1.0) for span in word_spans(masked.text)])
        )
    copy = join(between, copies, EN, EN)
    assert sorted(copy.replace(" ", "")) == sorted(segment.replace(" ", ""))


def test_the_colons_before_a_literal_block_end_the_sentence():
    between, (sentence,) = split("Type this::", EN)
    assert (sentence.text, join(between, ["Tippe dies."], EN, EN)) == ("Type this", "Tippe dies::")
