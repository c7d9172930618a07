"""Takes a segment apart into sentences, and puts their translations together again."""

from collections.abc import Sequence
from itertools import accumulate, islice
from operator import mul
from typing import NamedTuple, get_args

from sartor.memory.matches import Match
from sartor.pipeline.route import Route
from sartor.pipeline.values import Origin, Segment, Translation
from sartor.text.differences import moved
from sartor.text.inline import accelerators, icu
from sartor.text.inline.syntaxes import Syntaxes, flags_like, select
from sartor.text.languages import Languages
from sartor.text.segmentation import Sentence, join, split
from sartor.text.words import Span
from sartor.text.wrapping import Layout, rewrap, unwrap

_ORIGINS = get_args(Origin)  # of a segment's sentences, the one that comes last here counts


class Prepared(NamedTuple):
    source: str
    matches: list[Match]
    languages: Languages
    syntaxes: Syntaxes
    accelerator: accelerators.Accelerator | None
    layouts: Sequence[Layout | None]  # by line, if any was wrapped
    between: list[str]  # what lies before, between and after the sentences
    sentences: list[Sentence]
    messages: list[icu.Message]

    @property
    def branches(self) -> list[Segment]:
        return [Segment(branch) for message in self.messages for branch in message.branches]


def prepare(segment: Segment, matches: list[Match], route: Route) -> Prepared:
    text, accelerator, languages = segment.text, None, route.languages
    flags = segment.flags or flags_like(text, (each.target for each in matches))
    syntaxes = (*route.protection.syntaxes(text), *select(flags))
    layouts: Sequence[Layout | None] = ()
    if not segment.is_prose:
        text, accelerator = accelerators.remove(text, syntaxes)
        text, layouts = unwrap(text, syntaxes)
    between, sentences = split(text, languages[0], syntaxes)
    messages = icu.find_messages(segment.text) if sentences else []
    taken_off = accelerator, layouts, between
    return Prepared(segment.text, matches, languages, syntaxes, *taken_off, sentences, messages)


def assemble(prepared: Prepared, parts: list[Translation]) -> Translation:
    """`parts` translate its sentences, and then its branches."""
    source, matches, languages, syntaxes, accelerator, layouts, between, _, messages = prepared
    if not parts:
        return Translation(source, source, "unchanged", [], matches)
    texts, warnings = map(str, parts), []
    sentences = [s.replace("\n", " ") if layouts else s for s in islice(texts, len(between) - 1)]
    text = join(between, sentences, *languages)
    text = rewrap(text, layouts, syntaxes) if layouts else text
    text = accelerators.restore(text, accelerator, syntaxes)
    for message in messages:
        branches = list(islice(texts, len(message.branches)))
        text = text.replace(message.text, message.with_branches(branches))
        warnings += [f"add the plural form “{n}”" for n in message.missing_plurals(languages[1])]
    warnings += (warning for part in parts for warning in part.warnings)
    origin = max((part.origin for part in parts), key=_ORIGINS.index)
    terms = dict.fromkeys(term for part in parts for term in part.terms)
    warnings = list(dict.fromkeys(warnings))
    return Translation(
        source, text, origin, warnings, matches, list(terms), *_sureness(parts, text)
    )


def _sureness(parts: list[Translation], text: str) -> tuple[float, list[Span]]:
    """The confidence and the doubtful spans of the `text` that they make up."""
    lengths = [len(part.translation) + 1 for part in parts]
    confidence = sum(map(mul, lengths, (part.confidence for part in parts))) / sum(lengths)
    starts = zip(accumulate(lengths, initial=0), parts, strict=False)
    spans = [(at + start, at + end) for at, part in starts for start, end in part.doubtful]
    return round(confidence, 2), moved(spans, " ".join(map(str, parts)), text)
