"""A segment while its sentences are translated, and as they are put together again."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from sartor.memory.matches import Match
from sartor.runtime.jobs import Job
from sartor.text.inline import accelerators, icu
from sartor.text.inline.syntaxes import SAFE, Syntaxes
from sartor.text.languages import Language
from sartor.text.segmentation import join
from sartor.text.wrapping import Layout, rewrap

Origin = Literal["unchanged", "memory", "model", "adapted"]
_ORIGINS = get_args(Origin)  # of a segment's sentences, the one that comes last here counts


@dataclass
class Translation:
    source: str
    translation: str
    origin: Origin
    warnings: list[str] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)

    def __str__(self) -> str:
        return self.translation


@dataclass
class Part:
    """A sentence. Unless it has a job, its translation is settled."""

    settled: Translation
    job: Job | None = None

    def translation(self) -> Translation:
        if not (self.job and self.job.result):
            return self.settled
        text, warnings, is_adapted = self.job.result
        return Translation(
            self.settled.source, text, "adapted" if is_adapted else "model", warnings
        )


@dataclass
class Plan:
    """Text to keep and sentences, in turn. With no sentences, the segment stands as `whole`."""

    whole: Translation
    languages: tuple[Language, Language]
    syntaxes: Syntaxes = SAFE
    between: list[str] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    accelerator: accelerators.Accelerator | None = None
    layouts: list[Layout | None] = field(default_factory=list)  # by line, if any was wrapped
    messages: list[tuple[icu.Message, list["Plan"]]] = field(default_factory=list)  # by branch

    @property
    def jobs(self) -> list[Job]:
        inner = (job for _, branches in self.messages for each in branches for job in each.jobs)
        return [*(part.job for part in self.parts if part.job), *inner]

    def assemble(self) -> Translation:
        """Once its jobs are done."""
        if not self.parts:
            return self.whole
        parts, (source, target) = [part.translation() for part in self.parts], self.languages
        texts = [str(part).replace("\n", " ") if self.layouts else str(part) for part in parts]
        joined = join(self.between, texts, source, target)
        if self.layouts:
            joined = rewrap(joined, self.layouts, self.syntaxes)
        text, warnings = accelerators.restore(joined, self.accelerator, self.syntaxes), []
        for message, plans in self.messages:
            branches = [plan.assemble() for plan in plans]
            text = text.replace(message.text, message.with_branches(list(map(str, branches))))
            warnings += [
                f"add the plural form “{each}”" for each in message.missing_plurals(target)
            ]
            parts += branches
        warnings += (warning for part in parts for warning in part.warnings)
        origin = max((part.origin for part in parts), key=_ORIGINS.index)
        return Translation(
            self.whole.source, text, origin, list(dict.fromkeys(warnings)), self.whole.matches
        )
