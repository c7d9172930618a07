import pytest
from hypothesis import given
from hypothesis import strategies as st

from sartor.text.inline.codes import find_codes
from sartor.text.inline.masking import Pair, mask, mask_pair
from sartor.text.inline.projection import Link
from sartor.text.languages import Language
from sartor.text.segmentation import MAX_SENTENCE_SIZE, Sentence, join, split
from sartor.text.words import WORD, size, word_spans, words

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


tagged = st.recursive(
    st.sampled_from(["one ", "two ", "%s ", ""]),
    lambda inner: st.tuples(st.sampled_from("biu"), inner, inner).map(
        lambda p: f"<{p[0]}>{p[1]}</{p[0]}> {p[2]}"
    ),
    max_leaves=8,
)


@given(tagged, st.integers(1, 6), st.randoms(use_true_random=False))
def test_tags_come_back_nested_whatever_the_links(source, length, generator):
    masked = mask(Sentence.whole(source))
    translation = " ".join(["Wort"] * length + [f"X{n + 1}" for n in range(len(masked.hidden))])
    origins = word_spans(masked.text) or [(0, 0)]
    links = [Link(generator.choice(origins), span, 1.0) for span in word_spans(translation)]
    before, after = (
        sorted((c.text, c.kind.name) for c in find_codes(t))
        for t in (source, masked.unmask(translation, links))
    )
    assert after == before


def test_tags_follow_their_words():
    masked = mask(Sentence.whole("a <b>red</b> <i>car</i>"))
    source, target = word_spans(masked.text), word_spans("une voiture rouge")
    links = [Link(source[s], target[t], 1.0) for s, t in [(0, 0), (1, 2), (2, 1)]]
    assert masked.unmask("une voiture rouge", links) == "une <i>voiture</i> <b>rouge</b>"


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        (("%s.%s of <b>%d</b>", "<b>%d</b> von %s.%s"), ("X1 of X2", "X2 von X1")),
        (("%s in %s", "%2$s hat %1$s"), ("X1 in X2", "X2 hat X1")),
        (("&KEEP CLOSED", "&ZU HALTEN"), ("Keep closed", "Zu halten")),
        (("打开HTML文件", "Open HTML"), ("打开HTML文件", "Open HTML")),
        (("Model X1", "Modell X1"), ("Model X1", "Modell X1")),
        (("%d files", "Dateien"), None),
        (
            ('Use ",", not "%s"', "Nicht »%s«, nur »,«"),
            ('Use "X1", not "X2"', "Nicht »X2«, nur »X1«"),
        ),
        (("Type '=>' here", "Tapez « => » ici"), ("Type 'X1' here", "Tapez « X1 » ici")),
        (('Use "a","b" or "c"', "Nur „a“,„b“"), ('Use "a","b" or "c"', "Nur „a“,„b“")),
    ],
)
def test_a_pair_is_masked_alike_on_both_sides(pair, expected):
    assert mask_pair(Pair(*pair)) == expected


@pytest.mark.parametrize(
    ("source", "seen"),
    [
        ("Use 1.5<sup>6</sup> of H<sub>2</sub>SO<sub>4</sub>, <sup>14</sup>C", "Use X1 of X2, X3"),
        ("the cells<sup>3</sup> grow", "the cells grow"),
        ("Room <b>3</b> is open", "Room 3 is open"),
    ],
)
def test_a_superscript_never_runs_into_its_number(source, seen):
    masked = mask(Sentence.whole(source))
    assert masked.text == seen
    assert masked.unmask(seen, [Link(span, span, 1.0) for span in word_spans(seen)]) == source


def test_the_fast_way_to_words_equals_the_general_one():
    for character in map(chr, range(0x2100)):
        assert words(f"a{character}b") == WORD.findall(f"a{character}b"), hex(ord(character))


def test_the_colons_before_a_literal_block_end_the_sentence():
    between, (sentence,) = split("Type this::", EN)
    assert (sentence.text, join(between, ["Tippe dies."], EN, EN)) == ("Type this", "Tippe dies::")
