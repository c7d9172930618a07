import random

import pytest
from rapidfuzz.distance import Levenshtein

from sartor import Memory
from sartor.memory import index, retrieval, shard
from sartor.memory.terms import index_words


def memory_of(sources, source="en"):
    memory = Memory(source=source, target="de")
    for number, text in enumerate(sources):
        memory.add(text, f"Satz {number}")
    return memory


def zipf_sentence(generator):
    return " ".join(f"w{int(400 ** generator.random())}" for _ in range(generator.randint(1, 12)))


@pytest.fixture(autouse=True, params=[0, shard.SMALL])
def both_kinds_of_shard(request, monkeypatch):
    monkeypatch.setattr(shard, "SMALL", request.param)


def test_a_correction_in_a_shard_of_its_own_wins_a_tie(monkeypatch):
    monkeypatch.setattr(index, "MIN_SHARD", 10)
    memory = memory_of([f"could not open table t{n} u{n}" for n in range(100)])
    memory.add("could not open table t7 u7", "Korrektur")
    for text in ("could not open table t7 u7", "could not read table t7 u7"):
        assert memory.search(text)[0].target == "Korrektur"


@pytest.mark.parametrize("candidates", [60, 1000])
def test_the_index_finds_what_an_exhaustive_scan_finds(monkeypatch, candidates):
    monkeypatch.setattr(retrieval, "CANDIDATES", candidates)
    monkeypatch.setattr(index, "MIN_SHARD", 100)  # several shards, and merges
    generator = random.Random(3)
    sources = [zipf_sentence(generator) for _ in range(700)]
    memory, compared = memory_of(sources), 0
    for _ in range(200):
        query = [
            w if generator.random() < 0.7 else "new" for w in generator.choice(sources).split()
        ]
        best = max(Levenshtein.normalized_similarity(query, source.split()) for source in sources)
        if best >= 0.5:
            (found,) = memory.search(" ".join(query), limit=1)
            assert (
                found.similarity
                == best
                == Levenshtein.normalized_similarity(query, found.source.split())
            )
            compared += 1
    assert compared > 100


def test_namesakes_are_the_matches_with_the_same_words(monkeypatch):
    monkeypatch.setattr(index, "MIN_SHARD", 20)
    generator = random.Random(4)
    sources = [zipf_sentence(generator) for _ in range(120)]
    whole = memory_of([*sources, *map(str.upper, sources[:10])])
    _, rest = whole.hold_out(20, range(1, 20))
    for memory in (whole, rest):
        for text in (*sources, "w1 w1 w1 new", "w2 w1", ""):
            same = [m for m in memory.search(text, 50) if m.source.lower() == text]
            assert memory.namesakes(text, 50) == same


def test_a_sentence_of_only_frequent_words_finds_its_match():
    filler = [f"it is the rare{n} one of all" for n in range(300)]
    memory = memory_of([*filler, "all of it is", *filler[:5]])
    assert memory.search("all of it")[0].source == "all of it is"
    assert memory.search("all of it is rare7")[0].source == "all of it is"


@pytest.mark.parametrize(
    ("language", "stored", "query", "similarity"),
    [
        ("zh", "打开文件失败", "打开目录失败", 4 / 6),
        ("ja", "ファイルを開く", "ファイルを閉じる", 5 / 8),
    ],
)
def test_chinese_and_japanese_need_no_spaces(language, stored, query, similarity):
    (match,) = memory_of([stored, "猫"], language).search(query)
    assert (match.source, match.similarity) == (stored, pytest.approx(similarity))


def test_codes_and_case_do_not_hide_a_match():
    assert index_words("&Open <b>FILE</b> %1$s") == index_words("open file {name}")


@pytest.mark.parametrize("query", ["", " ", "<b></b>", "unheard"])
def test_nothing_in_common_is_no_match(query):
    assert memory_of(["Open it", "<i></i>"]).search(query) == []
