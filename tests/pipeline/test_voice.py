"""How the reader is addressed, and what a fallback keeps of the memory."""

from functools import partial

import pytest
from scripted import ScriptedEngine
from terms import store_in

from sartor import SartorError, Translator
from sartor.engines.calls import at_once
from sartor.text.address.formality import formality_of
from sartor.text.inline.masking import Pair
from sartor.text.inline.projection import Link
from sartor.text.languages import Language
from sartor.text.words import word_spans


@pytest.mark.parametrize(
    ("language", "source", "target", "expected"),
    [
        ("de", "You are late.", "Sie sind spät.", "formal"),
        ("de", "They are late.", "Sie sind spät.", None),
        ("de", "Open it.", "Öffnen Sie es.", "formal"),
        ("de", "It is yours.", "Es gehört dir.", "informal"),
        ("de", "Run du first.", "Zuerst du ausführen.", None),
        ("fr", "Open it.", "Ouvrez-le.", "formal"),
        ("fr", "It is enough.", "C'est assez.", None),
        ("fr", "A low tone", "Un ton grave", None),
        ("fr", "I see you.", "Je t’observe.", "informal"),
        ("de", "They have your file.", "Sie haben deine Datei.", "informal"),
        ("fr", "Enough time", "Assez de temps", None),
        ("nl", "At five", "Om 5 u.", None),
        ("zh", "A mini map", "迷你地图", None),
        ("zh", "Your file", "您的文件", "formal"),
    ],
)
def test_address_is_told(language, source, target, expected):
    languages = Language.parse("en"), Language.parse(language)
    assert formality_of(Pair(source, target), languages) == expected


def test_a_memory_that_says_sie_gets_no_du(t5_small, tmp_path):
    source = "You are crazy."
    assert (
        "Du " in Translator(source="en", target="de", model=t5_small).translate(source).translation
    )
    result = Translator(store_in(tmp_path), model=t5_small).translate(source)
    assert (result.translation[:8], result.warnings) == ("Sie sind", [])


def test_the_option_overrides_the_memory(t5_small, tmp_path):
    translator = Translator(store_in(tmp_path), model=t5_small, formality="informal")
    new, stored = translator.translate_all(
        ["You must check the new column first.", "You must open the new file first."]
    )
    assert (new.translation[:8], "Spalte" in new.translation, new.warnings) == (
        "Du musst",
        True,
        [],
    )
    assert stored.warnings == ["“Sie” is not the informal address"]


def test_a_language_with_no_known_distinction_is_refused():
    with pytest.raises(SartorError, match="no formality can be set for en"):
        Translator(source="de", target="en", formality="formal")


def test_settled_terms_survive_a_fallback(tmp_path):
    def answer(request):
        return "Die 77 Spalte ist leer." if request.examples else "Die Säule ist leer."

    engine = ScriptedEngine(answer)
    engine.align = lambda waiting, share: at_once(waiting, partial(map, in_order))
    result = Translator(store_in(tmp_path), model=engine).translate("The column is empty.")
    assert (result.translation, result.origin) == ("Die Spalte ist leer.", "model")


def in_order(pair):
    return [Link(*spans, 1.0) for spans in zip(*map(word_spans, pair), strict=False)]


def test_a_close_match_keeps_its_own_address(tmp_path):
    memory = store_in(tmp_path)
    memory.add("Now you can see all of the old rules.", "Jetzt kannst du alle alten Regeln sehen.")
    engine = ScriptedEngine(lambda request: "Jetzt kannst du alle neuen Regeln sehen.")
    assert (
        not Translator(memory, model=engine)
        .translate("Now you can see all of the new rules.")
        .warnings
    )
