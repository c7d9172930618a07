import math
import random

import numpy as np
import pytest
from grammars import toy_pairs

from sartor.engines.hiero import storage, training
from sartor.engines.hiero.alignment.aligner import Aligner
from sartor.engines.hiero.alignment.evidence import DISCOUNT, SMOOTHING
from sartor.engines.hiero.screening import find_suspects
from sartor.engines.hiero.vocabulary import SymbolTable
from sartor.engines.model_folder import read_manifest
from sartor.memory.snapshot import Confirmed
from sartor.text.inline.masking import Pair
from sartor.text.languages import Language
from sartor.text.qa.pairs import Defect

SOUND = [Pair(*pair) for pair in toy_pairs()]
SPOILT = {
    Pair("Please clean the pipe.", "Das alte Lager ist bereit."): Defect.MISALIGNED,
    Pair("Please open the valve.", "Bitte das kleine Rad ersetzen."): Defect.MISALIGNED,
    Pair("Please check the wheel.", "Please check the wheel."): Defect.UNTRANSLATED,
    Pair("You must check the small housing.", "Sie müssen"): Defect.CUT,
    Pair("You must open the housing.", "Sie mÃ¼ssen das GehÃ¤use Ã¶ffnen."): Defect.GARBLED,
    Pair("Please clean the wheel.", "Veuillez nettoyer la roue."): Defect.FOREIGN,
}


def test_each_kind_is_found_and_no_sound_pair():
    new_words = Pair("Please open the gearbox.", "Bitte das Getriebe öffnen.")
    found = find_suspects([*SOUND, new_words, Pair("PostgreSQL", "PostgreSQL"), *SPOILT])
    assert {pair: each.defect for pair, each in found.items()} == SPOILT


def test_of_two_sources_with_one_target_the_one_that_fits_is_kept():
    owner = Pair("Please open the new valve.", "Bitte das neue Ventil öffnen.")
    slipped = owner._replace(source="Please open a new pipe.")
    assert owner in SOUND
    assert list(find_suspects([slipped, *SOUND])) == [slipped]


def test_what_a_translator_has_confirmed_is_never_doubted():
    assert not find_suspects([*SOUND, *(Confirmed(*pair) for pair in SPOILT)])


def test_a_grammar_learns_no_suspect_whenever_it_comes_and_remembers_why(tmp_path):
    at_first = training.prepare([*SOUND, *SPOILT], [], (), seed=0).model
    later = training.prepare(SOUND, [], (), seed=0).model.with_more(list(SPOILT))
    storage.save(later, (Language.parse("en"), Language.parse("de")), tmp_path / "m")
    for model in (at_first, later, storage.load(tmp_path / "m", read_manifest(tmp_path / "m"))):
        assert len(model.fingerprints) == len(SOUND)
        assert {pair: model.suspicion_of(pair).defect for pair in SPOILT} == SPOILT
        assert model.suspicion_of(SOUND[0]) is None


def slow_log_ratio(aligner, word, others):
    """Of a source word."""
    stem = aligner.stems[word]
    pairs = zip(aligner.stem_pairs.keys.tolist(), aligner.counts[0], strict=False)
    counts = {key & 0xFFFFFFFF: max(n - DISCOUNT, 0) for key, n in pairs if key >> 32 == stem}
    known = sum(counts.values())
    total = max(max(aligner.frequencies[0][stem] - DISCOUNT, 0), known) + SMOOTHING
    ratio = novelty = 1 - known / total
    for other in others:
        given = counts.get(aligner.stems[other], 0) / total + (other == word) * novelty / 2
        uses = aligner.frequencies[1]
        ratio += given / min(1, len(others) * (uses[aligner.stems[other]] + 1) / (uses.sum() + 1))
    return math.log(ratio)


@pytest.mark.parametrize("seed", range(3))
def test_the_evidence_is_that_of_the_plain_formula(seed):
    generator, vocabulary = random.Random(seed), SymbolTable()
    sources = [generator.choices("abcdefghx", k=generator.randint(1, 6)) for _ in range(60)]
    targets = [["stuvwxyz"[ord(w) % 8] for w in each[seed:] or "x"] for each in sources]
    texts = vocabulary.text(sources), vocabulary.text(targets)
    aligner = Aligner.train(*texts, vocabulary)
    found = aligner.evidence(*texts, vocabulary)[0].log_ratio[texts[0].words > 0]
    pairs = zip(sources, targets, strict=True)
    expected = [
        slow_log_ratio(aligner, word, target) for source, target in pairs for word in source
    ]
    np.testing.assert_allclose(found, expected, atol=1e-3)
