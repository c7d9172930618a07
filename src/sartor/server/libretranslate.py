"""The LibreTranslate protocol, as Weblate, OmegaT's plugin and Subtitle Edit speak it."""

import json
from collections.abc import Sequence
from itertools import chain
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, Field
from starlette.datastructures import ImmutableMultiDict

from sartor.errors import SartorError
from sartor.pipeline.values import Segment, Translation
from sartor.runtime.jobs import Job
from sartor.server.context import TheService, parsed, refuse_without_key
from sartor.server.refusals import MAX_ALTERNATIVES
from sartor.server.service import Service
from sartor.text.identification import rank_languages
from sartor.text.languages import Language
from sartor.translator import Translator

router = APIRouter(include_in_schema=False)

ALIASES = {"pb": "pt-BR", "zt": "zh-Hant"}
_CODES = {Language.parse(name): alias for alias, name in ALIASES.items()}


class LibreTranslateRequest(BaseModel):
    q: str | list[str]
    source: str
    target: str
    format: Literal["text", "html", ""] | None = "text"
    alternatives: int | None = Field(0, ge=0)


class SuggestRequest(BaseModel):
    q: str
    s: str
    source: str
    target: str


class DetectRequest(BaseModel):
    q: str | list[str]


async def _parameters(request: Request) -> dict[str, Any]:
    """From the query string, and from a JSON, URL-encoded or multipart body."""
    given = _fields(request.query_params)
    if "json" in request.headers.get("Content-Type", "").lower() and await request.body():
        try:
            given |= dict(json.loads(await request.body()))
        except (ValueError, TypeError, RecursionError):
            raise SartorError("the body is not a JSON object") from None
    else:
        given |= _fields(await request.form(max_files=0))
    refuse_without_key(request, given.get("api_key"))
    return given


def _fields(form: ImmutableMultiDict[str, Any]) -> dict[str, Any]:
    """A `q` that is repeated is a list."""
    return dict(form) | ({"q": texts} if len(texts := form.getlist("q")) > 1 else {})


Parameters = Annotated[dict[str, Any], Depends(_parameters)]


@router.get("/health")
async def health() -> dict[str, str]:
    return {"status": "ok"}


@router.api_route("/languages", methods=["GET", "POST"])
async def languages(service: TheService) -> list[dict[str, Any]]:
    """Weblate asks for them without its key."""
    names = {code: each.english_name for each in _all_languages(service) for code in _codes(each)}

    def targets(code: str) -> list[str]:
        served = (target for source, target in service.language_pairs if code in _codes(source))
        return list(dict.fromkeys(chain.from_iterable(map(_codes, served))))

    return [{"code": code, "name": name, "targets": targets(code)} for code, name in names.items()]


@router.api_route("/translate", methods=["GET", "POST"])
async def translate(service: TheService, parameters: Parameters) -> dict[str, Any]:
    given = parsed(LibreTranslateRequest, parameters)
    texts = [given.q] if isinstance(given.q, str) else given.q
    answer: dict[str, list[Any]] = {}
    source, target = (ALIASES.get(code, code) for code in (given.source, given.target))
    if source == "auto":
        wanted = Language.parse(target)
        sources = [first for first, second in service.language_pairs if second.serves(wanted)]
        detected = _detect(texts, sources or _all_languages(service))[0]
        answer["detectedLanguage"] = [detected] * len(texts)
        source = ALIASES.get(detected["language"], detected["language"])
    try:
        pair = service.languages(source, target)
    except SartorError:
        # Weblate checks its settings with this request, whatever the server lists.
        if (texts, source, target) != (["test"], "en", "de"):
            raise
        results, others = [Translation("test", "test", "unchanged")], [list[str]()]
    else:
        segments = [Segment(text, is_prose=given.format == "html") for text in texts]
        results = await service.translate(pair, segments)
        count = min(given.alternatives or 0, MAX_ALTERNATIVES)

        def alternatives(translator: Translator, job: Job) -> list[list[str]]:
            return [list(map(str, translator.alternatives(s, count, job))) for s in segments]

        others = await service.run(pair, segments, alternatives) if count else []
    answer["translatedText"] = [result.translation for result in results]
    if given.alternatives:
        answer["alternatives"] = others
    return {name: each[0] if isinstance(given.q, str) else each for name, each in answer.items()}


@router.post("/suggest")
async def suggest(service: TheService, parameters: Parameters) -> dict[str, bool]:
    given = parsed(SuggestRequest, parameters)
    pair = service.languages(*(ALIASES.get(code, code) for code in (given.source, given.target)))
    await service.change(pair, lambda memory: memory.add(given.q, given.s))
    return {"success": True}


@router.api_route("/detect", methods=["GET", "POST"])
async def detect(service: TheService, parameters: Parameters) -> list[dict[str, Any]]:
    text = parsed(DetectRequest, parameters).q
    return _detect([text] if isinstance(text, str) else text, _all_languages(service))[:1]


def _detect(texts: Sequence[str], among: Sequence[Language]) -> list[dict[str, Any]]:
    return [
        {"confidence": round(100 * posterior), "language": _codes(language)[0]}
        for language, posterior in rank_languages(" ".join(texts), among)
    ]


def _all_languages(service: Service) -> list[Language]:
    return [language for pair in service.language_pairs for language in pair]


def _codes(language: Language) -> list[str]:
    """Clients ask only for what is listed, so a regional variety is also listed plainly."""
    plain = [language.code] if Language.parse(language.code).serves(language) else []
    return list(dict.fromkeys([_CODES.get(language, str(language)), str(language), *plain]))
