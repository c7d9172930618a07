"""From options to the library's objects."""

import logging
from argparse import Namespace
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from sartor.cli.display import progress, share_bar
from sartor.engines.model_folder import read_manifest
from sartor.formats.corpora.units import ReadOptions
from sartor.memory.glossary import Glossary
from sartor.memory.importing import OtherLanguagesError, read_pairs
from sartor.memory.memory import Memory
from sartor.research.recipe import Recipe
from sartor.text.inline.masking import Pair
from sartor.translator import Translator

log = logging.getLogger(__name__)


def reading_options(arguments: Namespace) -> dict[str, Any]:
    options = {
        name: getattr(arguments, name) for name in ("source", "target", "columns", "encoding")
    }
    return options | {"watch": lambda pairs, name: progress(pairs, name, None, unit="pairs")}


def open_memory(arguments: Namespace, *paths: Path) -> Memory:
    if manifest := read_manifest(getattr(arguments, "model", None)):
        arguments.source = arguments.source or manifest.languages[0]
        arguments.target = arguments.target or manifest.languages[1]
    memory = Memory(*paths, origins=arguments.origin, **reading_options(arguments))
    for report in memory.reports:
        if report.skipped or not report.read:
            log.info("%s", report)
    return memory


def open_pairs(arguments: Namespace, path: Path, memory: Memory) -> list[Pair]:
    return read_pairs(
        path, ReadOptions(*memory.languages, tuple(arguments.columns), arguments.encoding)
    )


def _recipe(arguments: Namespace) -> Recipe:
    names = (field.name for field in fields(Recipe))
    given = {name: value for name in names if (value := getattr(arguments, name, None)) is not None}
    if "phrase_table" in given:
        given.setdefault("coverage", "phrases")
    return Recipe(**given)


def open_glossary(arguments: Namespace, memory: Memory, *, may_be_empty: bool = False) -> Glossary:
    """If it `may_be_empty`, a file for other languages is passed over."""
    options, terms = ReadOptions(*memory.languages, encoding=arguments.encoding), []
    for path in arguments.glossary:
        with suppress(*[OtherLanguagesError] * may_be_empty):
            terms += read_pairs(path, options)
    return Glossary(terms, memory.languages[0])


def open_translator(
    arguments: Namespace, memory: Memory, glossary: Glossary | None = None, **options: Any
) -> Translator:
    return Translator(
        memory,
        glossary=glossary or open_glossary(arguments, memory),
        model=arguments.model,
        adapt=arguments.adapt,
        effort=arguments.effort,
        recipe=_recipe(arguments),
        beam=arguments.beam,
        device=arguments.device,
        precision=arguments.precision,
        workers=arguments.workers,
        bar=share_bar,
        **options,
    )
