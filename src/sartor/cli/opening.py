"""From options to the library's objects."""

import logging
from argparse import Namespace
from pathlib import Path

from sartor.formats.units import ReadOptions
from sartor.memory.glossary import Glossary
from sartor.memory.memory import Memory
from sartor.translator import Translator

log = logging.getLogger(__name__)


def open_memory(arguments: Namespace, *paths: Path) -> Memory:
    memory = Memory(
        *paths,
        source=arguments.source,
        target=arguments.target,
        origins=arguments.origin,
        columns=arguments.columns,
        encoding=arguments.encoding,
    )
    for report in memory.reports:
        if report.skipped or not report.read:
            log.info("%s", report)
    return memory


def open_translator(arguments: Namespace, memory: Memory) -> Translator:
    return Translator(
        memory,
        glossary=Glossary.read(
            arguments.glossary, ReadOptions(*memory.languages, encoding=arguments.encoding)
        ),
        model=arguments.model,
        adapt=arguments.adapt,
        beam=arguments.beam,
        device=arguments.device,
        precision=arguments.precision,
    )
