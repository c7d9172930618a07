from hypothesis import given
from hypothesis import strategies as st

from sartor.text.inline.codes import find_codes
from sartor.text.inline.masking import mask
from sartor.text.inline.projection import Link
from sartor.text.segmentation import Sentence
from sartor.text.words import word_spans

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
