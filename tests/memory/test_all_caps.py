"""A pair in all caps must not teach that its words are in lower case."""

from scripted import pseudo_translator

from sartor import Memory, Translator
from sartor.engines.hiero.training import prepare
from sartor.text.inline.masking import Pair

HEADING = Pair("THE SAFETY BOARD", "DER SICHERHEITSRAT")
OTHERS = [
    Pair("Ask the board about safety first.", "Zuerst wird der Sicherheitsrat gefragt."),
    Pair("Ask the clerk first.", "Zuerst wird der Schreiber gefragt."),
]


def first_example(text, *pairs):
    translator = pseudo_translator(*pairs)
    translator.translate(text)
    return translator.engine.requests[0].examples[0]


def test_an_example_takes_its_case_from_the_memory():
    example = first_example("The new Safety Board", HEADING, *OTHERS)
    assert example[:2] == ("The Safety Board", "Der Sicherheitsrat")
    assert not example.uncased


def test_the_model_finds_the_case_that_the_memory_does_not_show(t5_small):
    memory = Memory(source="en", target="de")
    memory.add("CLOSE THE GARDEN DOOR.", "SCHLIESSEN SIE DIE GARTENPFORTE.")
    result = Translator(memory, model=t5_small).translate("Close the garden door slowly.")
    assert result.translation.startswith("Schließen Sie die Gartenpforte")


def test_the_grammar_learns_the_true_case_at_first_and_later():
    at_first = prepare([HEADING, *OTHERS], [], (), seed=0).model
    later = prepare(OTHERS, [], (), seed=0).model.with_more([HEADING])
    for model in (at_first, later):
        written = model.vocabulary.spell(model.corpus.bitext.target.words)
        assert written.count("Sicherheitsrat") == 2
        assert "sicherheitsrat" not in written
