"""The OPUS-CAT protocol, as its plugins for Trados, memoQ, OmegaT and Wordfast speak it."""

import json
import re
from collections.abc import Callable
from itertools import pairwise
from typing import Annotated, Any
from xml.sax.saxutils import escape

import numpy as np
from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel
from rapidfuzz.distance import Indel

from sartor.errors import SartorError
from sartor.pipeline.values import Segment
from sartor.server.context import TheService, parsed, refuse_without_key
from sartor.server.refusals import RefusalError
from sartor.server.service import Service
from sartor.text.languages import Languages
from sartor.text.words import word_spans, words

router = APIRouter(prefix="/mtrestservice", include_in_schema=False)

# Trados adds a space on each side of the word, besides those of the text.
_MARK = re.compile(r"( )?\b(PLACEHOLDER|TAGPAIRSTART|TAGPAIREND)\b(?(1) )")


class LanguageCodes(BaseModel):
    srclangcode: str
    trglangcode: str


class OpusTranslateRequest(LanguageCodes):
    input: str


class PreOrderRequest(LanguageCodes):
    input: list[str]


async def _parameters(request: Request) -> dict[str, Any]:
    """With names in lower case. A body that is no object is the input."""
    given: dict[str, Any] = dict(request.query_params)
    if body := await request.body():
        try:
            content = json.loads(body)
        except (ValueError, RecursionError):
            content = dict(await request.form(max_files=0))
        given |= content if isinstance(content, dict) else {"input": content}
    given = {name.lower(): value for name, value in given.items()}
    try:
        refuse_without_key(request, given.get("tokencode"))
    except RefusalError as error:
        advice = "OPUS-CAT's plugins cannot send one, and need a server on 127.0.0.1 with no key"
        raise RefusalError(error.status, f"{error}; {advice}") from None
    return given


Parameters = Annotated[dict[str, Any], Depends(_parameters)]


@router.get("/listsupportedlanguagepairs")
async def list_pairs(service: TheService, _: Parameters) -> list[str]:
    return list(dict.fromkeys(f"{s.code}-{t.code}" for s, t in service.language_pairs))


@router.get("/getlanguagepairmodeltags")
async def model_tags(_: Parameters) -> list[str]:
    return []


@router.get("/checkmodelstatus")
async def model_status(service: TheService, parameters: Parameters) -> str:
    names = {
        "srclangcode": parameters.get("sourcecode"),
        "trglangcode": parameters.get("targetcode"),
    }
    try:
        source, target = _languages(service, parsed(LanguageCodes, names | parameters))
    except SartorError as error:
        return f"Sartor: {error}."
    return f"Sartor translates {source} to {target} with its memory."


@router.get("/translate")
async def translate(service: TheService, parameters: Parameters) -> str:
    given = parsed(OpusTranslateRequest, parameters)
    text, restore = _with_tags(given.input)
    (result,) = await service.translate(_languages(service, given), [Segment(text)])
    return restore(result.translation)


@router.get("/translatejson")
@router.post("/translatepost")
async def translate_json(service: TheService, parameters: Parameters) -> dict[str, Any]:
    """The plugins differ in the case that they read."""
    translation = await translate(service, parameters)
    both = dict.fromkeys(["translation", "Translation"], translation)
    return both | _segmented(parameters["input"], translation)


@router.post("/preorderbatch")
async def pre_order(service: TheService, parameters: Parameters) -> str:
    given = parsed(PreOrderRequest, parameters)
    segments = [Segment(_with_tags(text)[0]) for text in given.input]
    service.translate_ahead(_languages(service, given), segments)
    return "preorder received"


def _languages(service: Service, codes: LanguageCodes) -> Languages:
    """Trados sends two letters, whatever the project's script and region."""
    return service.languages(codes.srclangcode, codes.trglangcode, any_variant=True)


def _with_tags(text: str) -> tuple[str, Callable[[str], str]]:
    """The text with Trados's words for tags as tags, and a function that writes them back."""
    marks: dict[str, str] = {}
    unclosed: list[int] = []

    def as_tag(found: re.Match[str]) -> str:
        word, number = found[2], len(marks)
        if word == "TAGPAIRSTART":
            unclosed.append(number)
            tag = f"<opus{number}>"
        else:
            is_closing = word == "TAGPAIREND" and unclosed
            tag = f"</opus{unclosed.pop()}>" if is_closing else f"<opus{number}/>"
        marks[tag] = word
        return tag

    def restore(translation: str) -> str:
        if not marks:
            return translation
        for tag, word in marks.items():
            translation = translation.replace(tag, f"\0{word}\0")
        # The plugin takes a space just inside a pair for padding, so a real one goes outside.
        translation = re.sub(r"((?:\0TAGPAIRSTART\0)+)( *)", r"\2\1", translation)
        translation = re.sub(r"( +)((?:\0TAGPAIREND\0)*)", r"\2\1", translation)
        # It finds the words only between word boundaries, and keeps all other spaces.
        return re.sub(r"(?<=\w)\0+(?=\w)", " ", translation).replace("\0", "")

    return _MARK.sub(as_tag, text), restore


def _segmented(source: str, translation: str) -> dict[str, Any]:
    """What memoQ places its tags by. It never mends their order, so the alignment is monotone.

    Words that both texts share are aligned, and the rest is spread evenly between them.
    """
    old, spans = words(source), word_spans(translation)
    cuts = [0, *(end for _, end in spans[:-1]), len(translation)]
    new = [translation[start:end] for start, end in pairwise(cuts)]
    anchors = {0: 0}
    for at, to, size in Indel.opcodes(old, [word.strip() for word in new]).as_matching_blocks():
        anchors |= {at: to, at + size: to + size}  # the last block marks the texts' ends
    places = [0, *np.interp(range(1, len(old) + 1), list(anchors), list(anchors.values()))]
    # The plugin uses up a token for each run of text, even the empty one before a leading tag.
    tokens = ["", *(token for word in old for token in (word, ""))]
    return {
        "SegmentedSourceSentence": tokens,
        "SegmentedTranslation": list(map(escape, new)),  # it joins them, and parses that as XML
        "SegmentedAlignmentSourceToTarget": {
            index: [round(places[index // 2])] for index in range(len(tokens) + 1)
        },
    }
