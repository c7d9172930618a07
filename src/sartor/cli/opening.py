"""From options to the library's objects."""

import logging
from argparse import Namespace
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from sartor.cli.arguments.parsing import given
from sartor.cli.display import progress, share_bar
from sartor.formats.corpora.units import ReadOptions
from sartor.formats.patterns import read_patterns
from sartor.memory.glossary import Glossary
from sartor.memory.importing import read_pairs
from sartor.memory.memory import Memory
from sartor.research.recipe import Recipe
from sartor.text.address.formality import has_formality
from sartor.text.inline.masking import Pair
from sartor.translator import Translator, languages_for

log = logging.getLogger(__name__)


def reading_options(arguments: Namespace) -> dict[str, Any]:
    options = given(arguments, "source", "target", "columns", "encoding")
    return options | {"watch": partial(progress, total=None, unit="pairs")}


def open_memory(arguments: Namespace, *paths: Path) -> Memory:
    """With no paths, those of `-m`."""
    languages = languages_for(arguments.model, arguments.source, arguments.target)
    arguments.source, arguments.target = languages
    paths = paths or arguments.memory
    memory = Memory(*paths, origins=arguments.origin, **reading_options(arguments))
    for report in memory.reports:
        if report.skipped or not report.read:
            log.info("%s", report)
    return memory


def open_pairs(arguments: Namespace, path: Path, memory: Memory) -> list[Pair]:
    options = ReadOptions(*memory.languages, tuple(arguments.columns), arguments.encoding)
    return read_pairs(path, options)


def _recipe(arguments: Namespace) -> Recipe:
    options = given(arguments, *(field.name for field in fields(Recipe)))
    if "phrase_table" in options:
        options.setdefault("coverage", "phrases")
    return Recipe(**options)


def open_translator(
    arguments: Namespace, memory: Memory, *, may_be_empty: bool = False, **others: Any
) -> Translator:
    reading = ReadOptions(*memory.languages, encoding=arguments.encoding)
    options = given(arguments, "model", "adapt", "effort", "beam", "device", "precision", "workers")
    options |= given(arguments, "uses_trained", "cluster")
    if arguments.protect:
        options["protect"] = read_patterns(arguments.protect, arguments.encoding)
    if arguments.formality and (has_formality(memory.languages[1]) or not may_be_empty):
        options["formality"] = arguments.formality  # a server may have other languages too
    options |= {"glossary": Glossary.read(arguments.glossary, reading, may_be_empty), **others}
    return Translator(memory, recipe=_recipe(arguments), bar=share_bar, **options)
