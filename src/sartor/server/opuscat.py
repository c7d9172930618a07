"""The OPUS-CAT protocol, as its plugins for Trados, memoQ, OmegaT and Wordfast speak it."""

import json
import re
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel

from sartor.errors import SartorError
from sartor.server.context import TheDesk, parsed, refuse_without_key
from sartor.server.desk import Desk
from sartor.server.languages import Languages
from sartor.translator import Segment

router = APIRouter(prefix="/mtrestservice", include_in_schema=False)

_MARK = re.compile(r"\bPLACEHOLDER\b|\bTAGPAIRSTART\b ?| ?\bTAGPAIREND\b")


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
    refuse_without_key(request, given.get("tokencode"))
    return given


Parameters = Annotated[dict[str, Any], Depends(_parameters)]


@router.get("/listsupportedlanguagepairs")
async def list_pairs(desk: TheDesk, _: Parameters) -> list[str]:
    return list(dict.fromkeys(f"{s.code}-{t.code}" for s, t in desk.language_pairs))


@router.get("/getlanguagepairmodeltags")
async def model_tags(_: Parameters) -> list[str]:
    return []


@router.get("/checkmodelstatus")
async def model_status(desk: TheDesk, parameters: Parameters) -> str:
    names = {
        "srclangcode": parameters.get("sourcecode"),
        "trglangcode": parameters.get("targetcode"),
    }
    try:
        source, target = _languages(desk, parsed(LanguageCodes, names | parameters))
    except SartorError as error:
        return f"Sartor: {error}."
    return f"Sartor translates {source} to {target} with its memory."


@router.get("/translate")
async def translate(desk: TheDesk, parameters: Parameters) -> str:
    given = parsed(OpusTranslateRequest, parameters)
    text, restore = _with_tags(given.input)
    (result,) = await desk.translate(_languages(desk, given), [Segment(text)])
    return restore(result.translation)


@router.get("/translatejson")
@router.post("/translatepost")
async def translate_json(desk: TheDesk, parameters: Parameters) -> dict[str, str]:
    """The plugins differ in the case that they read."""
    return dict.fromkeys(["translation", "Translation"], await translate(desk, parameters))


@router.post("/preorderbatch")
async def pre_order(desk: TheDesk, parameters: Parameters) -> str:
    given = parsed(PreOrderRequest, parameters)
    segments = [Segment(_with_tags(text)[0]) for text in given.input]
    desk.translate_ahead(_languages(desk, given), segments)
    return "preorder received"


def _languages(desk: Desk, codes: LanguageCodes) -> Languages:
    """Trados sends two letters, whatever the project's script and region."""
    return desk.languages(codes.srclangcode, codes.trglangcode, any_variant=True)


def _with_tags(text: str) -> tuple[str, Callable[[str], str]]:
    """The text with Trados's words for tags as tags, and a function that writes them back."""
    words: dict[str, str] = {}
    unclosed: list[int] = []

    def as_tag(found: re.Match[str]) -> str:
        word, number = found[0].strip(), len(words)
        if word == "TAGPAIRSTART":
            unclosed.append(number)
            tag = f"<opus{number}>"
        else:
            is_closing = word == "TAGPAIREND" and unclosed
            tag = f"</opus{unclosed.pop()}>" if is_closing else f"<opus{number}/>"
        words[tag] = word
        return tag

    def restore(translation: str) -> str:
        for tag, word in words.items():
            spaced = {"TAGPAIRSTART": f"{word} ", "TAGPAIREND": f" {word}"}.get(word, word)
            translation = translation.replace(tag, f"\0{spaced}\0")
        # The plugin finds the words only between word boundaries.
        return (
            re.sub(r"(?<=\w)\0+(?=\w)", " ", translation).replace("\0", "")
            if words
            else translation
        )

    return _MARK.sub(as_tag, text), restore
