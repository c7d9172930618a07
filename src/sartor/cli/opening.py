"""From options to the library's objects."""

import logging
from argparse import Namespace
from pathlib import Path

from sartor.memory.memory import Memory
from sartor.translator import Translator

log = logging.getLogger(__name__)


def open_memory(arguments: Namespace, *paths: Path) -> Memory:
    memory = Memory(
        *paths,
        source=arguments.source,
        target=arguments.target,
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
        model=arguments.model,
        adapt=arguments.adapt,
        beam=arguments.beam,
        device=arguments.device,
        precision=arguments.precision,
    )
