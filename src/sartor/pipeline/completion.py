"""Continues what a translator has typed."""

import threading
from collections import Counter, OrderedDict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import regex

from sartor.engines.calls import Coroutine, together
from sartor.engines.protocol import Kept
from sartor.memory.memory import Memory
from sartor.pipeline.address import with_address
from sartor.pipeline.checking import check
from sartor.pipeline.confidence import with_confidence
from sartor.pipeline.generation import from_engine
from sartor.pipeline.lookup import look_up
from sartor.pipeline.preparation import Prepared, assemble, prepare
from sartor.pipeline.repair import repair
from sartor.pipeline.requests import Decoding
from sartor.pipeline.result_cache import ResultCache
from sartor.pipeline.route import Route
from sartor.pipeline.selection import select_examples
from sartor.pipeline.terminology import replace_terms
from sartor.pipeline.translate import translate, translate_sentence
from sartor.pipeline.values import Candidate, Segment, Task, Translation
from sartor.text.differences import moved
from sartor.text.inline import accelerators
from sartor.text.inline.codes import Code, Kind, find_codes
from sartor.text.inline.masking import mask
from sartor.text.prefixes import any_of, continued, typed_codes, without_tags
from sartor.text.qa.checks import CRITICAL
from sartor.text.segmentation import split

SESSIONS = 8  # segments whose adapted models are kept
MAX_MODELS = 4  # of one segment
RECENT = 4  # completions of one segment, which the next keystroke may well agree with


@dataclass
class Session:
    """What is kept of a segment between keystrokes."""

    segment: Segment
    kept: Kept = field(default_factory=Kept)
    cache: ResultCache = field(default_factory=ResultCache)
    usual: Translation | None = None
    recent: deque[Translation] = field(default_factory=lambda: deque(maxlen=RECENT))
    tasks: dict[int, Task] = field(default_factory=dict)
    parts: dict[int, Translation] = field(default_factory=dict)

    def translation(self, route: Route) -> Coroutine[Translation]:
        for key in list(self.kept.work)[:-MAX_MODELS]:
            self.kept.work.pop(key, None)
        if not self.usual:
            self.usual = yield from translate(self.segment, route, self.cache, self.kept)
        return self.usual

    def task(self, prepared: Prepared, index: int, route: Route) -> Coroutine[Task]:
        if index not in self.tasks:
            sentence = prepared.sentences[index]
            found = look_up(self.segment._replace(text=sentence.text), route)
            task = yield from select_examples(sentence, found.neighbours, route)
            self.tasks[index] = task._replace(kept=self.kept)
        return self.tasks[index]

    def part(self, prepared: Prepared, index: int, route: Route) -> Coroutine[Translation]:
        """The usual translation of one sentence."""
        if index not in self.parts:
            sentence = prepared.sentences[index]
            found = look_up(self.segment._replace(text=sentence.text), route)
            self.parts[index] = yield from translate_sentence(sentence, found, route, self.cache)
        return self.parts[index]


class Sessions:
    """Of the latest segments. Any change to the memory ends them all."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self._lock = memory, threading.Lock()
        self._sessions: OrderedDict[Segment, Session] = OrderedDict()
        self._revision: object = None

    def of(self, segment: Segment) -> Session:
        with self._lock:
            if (revision := self._memory.revision) != self._revision:
                self._sessions.clear()
            self._revision = revision
            session = self._sessions.setdefault(segment, Session(segment))
            self._sessions.move_to_end(segment)
            while len(self._sessions) > SESSIONS:
                self._sessions.popitem(last=False)
            return session


def complete(session: Session, prefix: str, route: Route) -> Coroutine[Translation]:
    usual = yield from session.translation(route)
    result = next((e for e in (usual, *session.recent) if e.translation.startswith(prefix)), None)
    if not result:
        (result,) = yield from continuations(session, prefix, [0], route)
        session.recent.appendleft(result)
    return result.copy()


def continuations(
    session: Session, prefix: str, ranks: Sequence[int], route: Route
) -> Coroutine[list[Translation]]:
    """For each rank that the next word may have."""
    usual = yield from session.translation(route)
    prepared = prepare(session.segment, usual.matches, route)
    codes = find_codes(usual.translation, prepared.syntaxes)
    wanted = [code for code in codes if code.kind is not Kind.LITERAL or code.text in usual.source]

    def spliced(results: Sequence[Translation]) -> Translation:
        rests = [continued(typed, each.translation, wanted, prepared.syntaxes) for each in results]
        rest, result = min(zip(rests, results, strict=True), key=lambda each: each[0].edits)
        spans = moved(result.doubtful, result.translation, text := typed + rest.text)
        doubtful = [(max(start, len(prefix)), end) for start, end in spans if end > len(prefix)]
        return replace(result, translation=text, doubtful=doubtful)

    typed = _with_code_finished(prefix, wanted)
    if prepared.messages or not prepared.sentences or not route.engine.capabilities.takes_prefix:
        return [spliced([usual])]
    prose, accelerator = without_tags(typed, wanted), None
    if prepared.accelerator:
        prose, accelerator = accelerators.remove(prose, prepared.syntaxes)
        prepared = prepared._replace(accelerator=None if accelerator else prepared.accelerator)
    between, sentences = split(prose, route.languages[1], prepared.syntaxes)
    index = max(0, min(len(sentences), len(prepared.sentences)) - 1)
    own = "".join(
        each.text + gap for each, gap in zip(sentences[index:], between[index + 1 :], strict=True)
    )
    if index + 1 < len(prepared.sentences) and regex.search(r"[.!?]\s+\Z|[。！？]\Z", own):
        index, own = index + 1, ""
    task = yield from session.task(prepared, index, route)
    if not task.sentence.has_words:
        return [spliced([usual])]
    task = task._replace(prefix=_masked(_with_term_finished(own, task, route), task, route))
    before = [Translation("", each.text, "unchanged") for each in sentences[:index]]
    later = range(index + 1, len(prepared.sentences))
    after = yield from together([session.part(prepared, n, route) for n in later])
    found = yield from together([_continue(task, rank, route) for rank in ranks])
    return [spliced([assemble(prepared, [*before, e, *after]) for e in each]) for each in found]


def _continue(task: Task, rank: int, route: Route) -> Coroutine[list[Translation]]:
    """With its terms, and also without them: the translator may be typing another word."""
    best: Candidate | None = None
    for decoding in [Decoding(rank=rank), *[Decoding(beam=4)] * (not rank)]:
        if best is None or best.severity >= CRITICAL:
            found = yield from from_engine([decoding], task, best, route)
            checked = [check(repair(each, task, route), task, route) for each in found]
            best = min(filter(None, [best, *checked]), key=lambda each: each.severity)
    assert best
    best = yield from with_address(best, task, route)
    changed = yield from replace_terms(best, task, route)
    candidates = [changed] if changed is best else [changed, best]
    return (yield from together([with_confidence(each, task, route) for each in candidates]))


def _with_code_finished(prefix: str, wanted: Sequence[Code]) -> str:
    """If it ends in the start of a code that is still due. One letter may begin any word."""
    due = Counter(code.text for code in wanted) - typed_codes(prefix, wanted)
    for text in due:
        for length in range(len(text) - 1, 2 * text[0].isalpha(), -1):
            is_apart = not (text[0].isalnum() and prefix[:-length][-1:].isalnum())
            if prefix.endswith(text[:length]) and is_apart:
                return prefix + text[length:]
    return prefix


def _with_term_finished(prefix: str, task: Task, route: Route) -> str:
    """The model has not learnt the terms, and would make another word of one's first letters."""
    begun = regex.search(r"(?r)\w\w+\Z", prefix)
    for term in task.terms if begun else ():
        for target in () if term.used_in(prefix, route.languages) else term.targets:
            if begun and target.lower().startswith(begun[0].lower()):
                return prefix + target[len(begun[0]) : -1]  # its ending is for the model
    return prefix


def _masked(prefix: str, task: Task, route: Route) -> str:
    source = mask(task.sentence, route.finders)
    tokens: dict[str, list[str]] = {}
    for number, part in enumerate(source.hidden, 1):
        tokens.setdefault(without_tags(part.text, task.sentence.codes), []).append(f"X{number}")

    def token(found: "regex.Match[str]") -> str:
        own = tokens[found[0]]
        return own.pop(0) if len(own) > 1 else own[0]

    prefix = prefix.capitalize() if source.is_all_caps and not tokens else prefix
    return any_of(tokens).sub(token, prefix)
