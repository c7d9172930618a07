"""Words that a match leaves behind, and words that are dropped."""

import pytest
from scripted import ScriptedScorer, answers

from sartor import Memory, Translator
from sartor.engines.calls import at_once
from sartor.engines.protocol import WordScore
from sartor.text.inline.masking import Pair
from sartor.text.words import words

MATCH = "Turn the knob slowly to stop it.", "Knopf zum Anhalten langsam drehen."
RIGHT = "Knopf zum Anhalten schnell drehen."
CAUSES = {"langsam": "slowly", "schnell": "quickly"}


class Knowing(ScriptedScorer):
    """It finds a word unlikely if the source lacks what that translates."""

    capabilities = ScriptedScorer.capabilities._replace(scores_words=True)

    def __init__(self, answer):
        super().__init__()
        self.answer = answer

    def score_words(self, waiting, share):
        def scores(pair):
            found = [*words(pair.target), ""]
            return tuple(
                WordScore(w, -0.1 if CAUSES.get(w, "") in pair.source else -9) for w in found
            )

        return at_once(waiting, lambda pairs: map(scores, pairs))


def translate(text, model, *pairs):
    memory = Memory(source="en", target="de")
    for pair in pairs:
        memory.add(*pair)
    return Translator(memory, model=model).translate(text)


def test_a_stale_word_has_the_sentence_translated_again():
    engine = Knowing(lambda request: MATCH[1].rstrip(".") if request.strength == 1 else RIGHT)
    result = translate("Turn the knob quickly to stop it.", engine, MATCH)
    assert (result.translation, result.warnings) == (RIGHT, [])


def test_one_that_stays_is_named_with_both_of_the_sources_words():
    engine = Knowing(lambda request: "Den Knopf zum Anhalten langsam drehen.")
    result = translate("Turn the knob quickly to stop it.", engine, MATCH)
    assert result.warnings == ["“langsam” may translate a match's “slowly”, not “quickly”"]


def test_a_right_translation_is_made_once():
    engine = Knowing(lambda request: RIGHT)
    assert not translate("Turn the knob quickly to stop it.", engine, MATCH).warnings
    assert len(engine.requests) == 1


@pytest.mark.parametrize(
    ("match", "source", "wanted"),
    [
        (
            ("Turn the cap clockwise to close it.", "Kappe zum Schließen im Uhrzeigersinn drehen."),
            "Turn the cap counterclockwise to close it.",
            "gegen den Uhrzeigersinn",
        ),
        (
            ("must be owner of table %s", "Berechtigung nur für Eigentümer der Tabelle %s"),
            "must be owner of table %s to rename it",
            "benenn",
        ),
    ],
)
def test_a_real_model_follows_the_source(t5_small, match, source, wanted):
    assert wanted in translate(source, t5_small, match).translation


def test_a_real_model_gives_each_word_a_score_that_depends_on_the_source(t5_small):
    pairs = [Pair(f"The house is {word}.", "Das Haus ist klein.") for word in ("small", "red")]
    right, wrong = (dict(each) for each in answers(t5_small.score_words, pairs))
    assert list(right) == ["Das", "Haus", "ist", "klein", ".", ""]
    assert right["klein"] > wrong["klein"] + 5
    assert right["Haus"] == pytest.approx(wrong["Haus"], abs=0.5)
