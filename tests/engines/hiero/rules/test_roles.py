"""The examples are Zhang and Zong's, with `u v w` for source words and `U V W` for target."""

from itertools import product

import numpy as np
import pytest
from grammars import as_text, corpus_of, random_pairs
from hypothesis import given
from hypothesis import strategies as st

from sartor.engines.hiero.extraction.corpus import Limits
from sartor.engines.hiero.extraction.features import COUNTED
from sartor.engines.hiero.extraction.on_demand import extract_for
from sartor.engines.hiero.extraction.whole import extract_all
from sartor.engines.hiero.rules.filters import CONFIGURATIONS, Filter, extractable_kinds
from sartor.engines.hiero.rules.roles import Discontinuity, Role
from sartor.engines.hiero.rules.survey import classified_chunks, filter_file
from sartor.errors import SartorError

TABLE_1_SOURCES = ["u1v", "u1v2", "1u2v", "u1v2w"]
TABLE_1_TARGETS = ["U1V", "U1V2", "1U2V", "U1V2W", "U12V"]
CONTIGUOUS_TARGETS = ["U1", "1U", "1U2", "2U1", "U12", "U21", "12U", "21U"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("roles") / "grammar"


def line(source, target, links="uU vV wW", features="F=1"):
    """Each character is a symbol. A link names its two words, and counts if both are there."""
    sides = (" ".join(f"[X,{s}]" if s.isdigit() else s for s in side) for side in (source, target))
    pairs = (
        f"{source.index(a)}-{target.index(b)}"
        for a, b in links.split()
        if a in source and b in target
    )
    return " ||| ".join(["[X]", *sides, features, " ".join(pairs)]) + "\n"


def kinds_of(path, text):
    path.write_text(text, encoding="utf-8")
    return [kinds[place] for _, kinds, places in classified_chunks(path) for place in places]


def kept(path, text, **options):
    path.write_text(text, encoding="utf-8")
    return b"".join(lines for lines, _ in filter_file(path, Filter.parse(**options))).decode()


def with_same_gaps(sources, targets):
    return [(s, t) for s, t in product(sources, targets) if ("2" in s) == ("2" in t)]


@pytest.mark.parametrize(
    ("sources", "targets", "expected"),
    [
        (TABLE_1_SOURCES, CONTIGUOUS_TARGETS, Discontinuity.SOURCE),
        (["u1", "1u", "1u2"], TABLE_1_TARGETS, Discontinuity.TARGET),
        (TABLE_1_SOURCES, TABLE_1_TARGETS, Discontinuity.BOTH),
        (["u1", "1u", "1u2"], CONTIGUOUS_TARGETS, Discontinuity.CONTIGUOUS),
    ],
)
def test_table_1(path, sources, targets, expected):
    text = "".join(line(*sides) for sides in with_same_gaps(sources, targets))
    assert {kind.discontinuity for kind in kinds_of(path, text)} == {expected}


def test_figure_1(path):
    text = "[X] ||| 在 [X,1] 中 ||| in [X,1]\n[X] ||| 考虑 [X,1] ||| take [X,1] into account\n"
    assert [kind.role for kind in kinds_of(path, text)] == [Role.SDR, Role.TDR]


@pytest.mark.parametrize(
    ("source", "target", "links", "role"),
    [
        # Section 3
        ("u1v2", "U1V2", "uU vV", "CR2NT"),
        ("u1v2", "U1V2", "uU uV", "SBDR"),
        ("u1v2", "U1V2", "uU vU", "SBDR"),
        # Section 5.1
        ("u", "U", "uU", "LPR"),
        ("u1", "1U", "uU", "RR"),
        ("u1v2", "U2V1", "uU vV", "RR"),
        ("u1v2", "U2V1", "uU uV vU vV", "SBDR"),
        ("u1", "U1", "uU", "CR1NT"),
        # Footnote 3
        ("1u", "U1", "uU", "RR"),
        ("1u", "1U", "uU", "CR1NT"),
        ("1u2", "1U2", "uU", "CR2NT"),
        ("1u2", "U12", "uU", "CR2NT"),
        ("1u2", "12U", "uU", "CR2NT"),
        # Where the paper is silent
        ("1u2", "2U1", "uU", "RR"),
        ("1u2", "U21", "uU", "RR"),
        ("u1v", "U1V", "uU vV", "CR1NT"),
        ("u1v", "U1V", "uV vU", "RR"),
        ("u1v2", "1U2V", "uU vV", "CR2NT"),
        ("u1v2", "U21", "uU", "SDR"),
        ("u1", "1", "", "CR1NT"),
        ("ua1v", "UA1V", "uU uA aU vV", "CR1NT"),
        ("u1v", "U1V", "uU 11 vV", "CR1NT"),
    ],
)
def test_roles(path, source, target, links, role):
    assert kinds_of(path, line(source, target, links))[0].role is Role[role]


@pytest.mark.parametrize(
    ("name", "dropped"),
    [
        ("a", [("u1", "U1"), ("1u", "1U")]),
        ("b", with_same_gaps(["1u2"], CONTIGUOUS_TARGETS + TABLE_1_TARGETS)),
        ("c", [("1u2v", "1U2V"), ("u1v2", "U1V2")]),
        ("d", with_same_gaps(["u1v2w"], CONTIGUOUS_TARGETS + TABLE_1_TARGETS)),
    ],
)
def test_table_6(path, name, dropped):
    rules = with_same_gaps(
        ["u1", "1u", "1u2", *TABLE_1_SOURCES], CONTIGUOUS_TARGETS + TABLE_1_TARGETS
    )
    text = "".join(line(*sides) for sides in rules)
    assert kept(path, text, patterns=name) == "".join(line(*s) for s in rules if s not in dropped)


def test_the_six_configurations(path):
    rules = [line("u", "U"), line("1u", "U1"), line("u1v", "U1"), line("u1", "U1V")]
    rules += line("u1v", "U1V"), line("u1v", "U1V", "uU uV")
    expected = {"CR": "", "+SDR": "2", "+TDR": "3", "+BDR": "45", "-SBDR": "4", "ALL": "2345"}
    for name in CONFIGURATIONS:
        wanted = "".join(rules[int(n)] for n in "01" + expected[name])
        assert kept(path, "".join(rules), configuration=name.lower()) == wanted


def test_the_papers_count_of_patterns():
    assert len({kind.pattern for kind in extractable_kinds()}) == 66


@st.composite
def rules(draw):
    gaps = draw(st.sampled_from(["", "1", "12"]))
    source = draw(st.permutations("abcd"[: draw(st.integers(1, 4))] + gaps))
    target = draw(st.permutations("ABCD"[: draw(st.integers(1, 4))] + gaps))
    links = [
        "aA",
        *draw(st.lists(st.sampled_from(list(map("".join, product("abcd", "ABCD")))), max_size=4)),
    ]
    return "".join(source), "".join(target), links


@given(st.lists(rules(), max_size=20))
def test_the_roles_partition_the_rules(path, drawn):
    lines = [line(source, target, " ".join(links)) for source, target, links in drawn]
    others = ([other.name for other in Role if other is not role] for role in Role)
    parts = [kept(path, "".join(lines), drop=names) for names in others]
    assert sorted("".join(parts).splitlines(keepends=True)) == sorted(lines)


@given(rules())
def test_swapping_the_sides_swaps_sdr_with_tdr_and_nothing_else(path, rule):
    source, target, links = rule
    text = line(source, target, " ".join(links)) + line(
        target, source, " ".join(x[::-1] for x in links)
    )
    role, swapped = (kind.role for kind in kinds_of(path, text))
    assert swapped is {Role.SDR: Role.TDR, Role.TDR: Role.SDR}.get(role, role)


def test_a_both_side_rule_without_links_is_refused_only_where_they_matter(path):
    text = line("u1v", "U1", "") + line("u1v", "U1V", "")
    with pytest.raises(SartorError, match=r"line 2: .* needs word links"):
        kinds_of(path, text)
    for options in ({"drop": ["RR"]}, {"configuration": "-SBDR"}):
        with pytest.raises(SartorError, match=r"line 2: .* needs word links"):
            kept(path, text, **options)
    assert (
        kept(path, text, drop=["SDR"])
        == kept(path, text, configuration="+BDR")
        == line("u1v", "U1V", "")
    )


@pytest.mark.parametrize(
    "features",
    [("CountEF=0.30103", "CountEF=0.477121"), ("RarityPenalty=1", "RarityPenalty=0.36788")],
)
def test_counts_come_from_cdecs_feature_or_joshuas(path, features):
    once, twice = (line("u", "U", features=each) for each in features)
    assert kept(path, once + twice, min_count=2) == twice
    with pytest.raises(SartorError, match="line 1: a filter by count needs"):
        kept(path, line("u", "U"), min_count=2)


@pytest.mark.parametrize(
    "options",
    [
        {"drop": ["CR2NT", "RR"]},
        {"drop": ["SDR", "SBDR", "CR1NT", "LPR"]},
        {"configuration": "+TDR"},
        {"configuration": "CR", "drop": ["RR", "CR1NT", "CR2NT"]},
        {"patterns": "abcd", "min_count": 2},
    ],
)
def test_a_filter_in_extraction_gives_the_same_rules_as_afterwards(path, options):
    corpus, vocabulary = corpus_of(random_pairs(1, 60), Limits())
    sentences = [vocabulary.known("abcabbca")]
    for extract in (extract_all, lambda corpus, chosen: extract_for(corpus, sentences, chosen)):
        whole, part = (
            as_text(extract(corpus, f), vocabulary, COUNTED)
            for f in (Filter(), Filter.parse(**options))
        )
        assert part == kept(path, whole, **options)
        assert 0 < len(part) < len(whole)


def test_source_sides_that_can_give_no_wanted_rule_are_not_sought():
    assert np.argwhere(Filter.parse(configuration="CR", patterns="b").frames).tolist() == [
        [0, 0, 0],
        [0, 0, 1],
        [0, 1, 0],
    ]


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(SartorError, match="'RR2NT' is not a role; choose from LPR, RR"):
        Filter.parse(drop=["RR2NT"])
