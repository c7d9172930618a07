"""Tags, through models of what OPUS-CAT's plugins do before a request and after it."""

import re

import pytest
from scripted import ScriptedEngine
from serving import EN_DE, serving

MARKS = {"<b>": "TAGPAIRSTART", "</b>": "TAGPAIREND", "<x/>": "PLACEHOLDER"}
TAG = re.compile("(</?[bx]/?>)")


def ask(client, text):
    given = {"tokenCode": "0", "srcLangCode": "en", "trgLangCode": "de", "input": text}
    return client.get("/MtRestService/TranslateJson", params=given).json()


def through_trados(client, segment):
    """It pads each tag's word. In the answer, it drops only a space just inside a pair."""
    text = ask(client, TAG.sub(lambda tag: f" {MARKS[tag[0]]} ", segment))["translation"]
    tags = {word: tag for tag, word in MARKS.items()}
    marks = r"\b(?:PLACEHOLDER|TAGPAIRSTART ?| ?TAGPAIREND)\b"
    return re.sub(marks, lambda word: tags[word[0].strip()], text)


def through_memoq(client, segment):
    """It sends no tags. Each run of text uses up a source token, and more while they match."""
    answer = ask(client, TAG.sub("", segment))
    tokens = [re.sub(r"[^\w,.]", "", token) for token in answer["SegmentedSourceSentence"]]
    pieces, used = [*answer["SegmentedTranslation"], ""], 0
    before = [""] * len(pieces)
    for run in TAG.split(segment):
        if TAG.match(run):
            before[answer["SegmentedAlignmentSourceToTarget"][str(used)][0]] += run
            continue
        rest = re.sub(r"[^\w,.]", "", run)
        for token in tokens[used:]:
            used += 1
            if not rest.startswith(token) or not (rest := rest[len(token) :]):
                break
    return "".join(tags + piece for tags, piece in zip(before, pieces, strict=True))


@pytest.mark.parametrize(
    ("segment", "expected"),
    [
        ("Press <b>Stop</b> now.", "Jetzt <b>Stopp</b> drücken."),
        ("Could not open <x/>: <x/>", "Konnte <x/> nicht öffnen: <x/>"),
        ("Shut</b> it.", "De: Shut</b> it."),
    ],
)
def test_trados_gets_stored_translations_and_lone_tags(client, segment, expected):
    assert through_trados(client, segment) == expected


@pytest.mark.parametrize(
    "segment",
    [
        "Turn the <b>red valve</b> slowly.",
        "<b>Turn</b> the valve to <x/>.",
        "Turn the valve (<b>slowly</b>), then <x/> <x/> again.",
        "Turn it <b>(very slowly)</b> now.",
        "Turn <b><b>both</b></b> <b>valves</b>!",
    ],
)
def test_trados_s_padding_reaches_neither_the_model_nor_the_translation(store, segment):
    engine = ScriptedEngine(lambda request: request.text.replace("Turn", "Turnö"))
    with serving(store, engine=engine) as client:
        assert through_trados(client, segment) == segment.replace("Turn", "Turnö")
    assert not any("  " in request.text for request in engine.requests)


def test_trados_keeps_a_space_that_lies_just_inside_a_pair(client):
    pair = {"q": "<b>Hint: </b>wait,<b> please</b>", "s": "<b>Tipp: </b>warten,<b> bitte</b>"}
    client.post("/suggest", json=pair | EN_DE)
    assert through_trados(client, pair["q"]) == "<b>Tipp:</b> warten, <b>bitte</b>"


@pytest.mark.parametrize(
    ("segment", "stored", "expected"),
    [
        ("<b>Shut it.</b>", "Nun bitte schließen.", "<b>Nun bitte schließen.</b>"),
        ("<b>Hint</b>: shut it.", "Mein Tipp: zu.", "<b>Mein Tipp</b>: zu."),
        ("Set <b>PID</b> now", "Nun bitte die PID setzen", "Nun bitte die<b> PID</b> setzen"),
        ("<b>Oil</b> <b>can</b><x/>", "Öl Kanne", "<b>Öl</b><b> Kanne</b><x/>"),
        ("Nuts and bolts", "Muttern & Schrauben", "Muttern &amp; Schrauben"),
        ("<x/>", "", "<x/>"),
    ],
)
def test_memoq_restores_its_tags(client, segment, stored, expected):
    if stored:
        client.post("/suggest", json={"q": TAG.sub("", segment), "s": stored, **EN_DE})
    assert through_memoq(client, segment) == expected
