"""How each dialect of XLIFF records a segment's review, both to read it and to write it."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto

from lxml import etree

from sartor.formats.corpora.units import parse_date
from sartor.formats.xml import Element, child, children, inherited

SDL = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
MEMOQ = "{MQXliff}"
PHRASE = "{http://www.memsource.com/mxlf/2.0}"
ITS = "{http://www.w3.org/2005/11/its}"
etree.register_namespace("its", ITS.strip("{}"))

_UNFINISHED = re.compile(r"(?i)rejected|draft|fuzzy|needs")  # as a tool's own `x-` state may say


class State(Enum):
    NEW = auto()  # not begun, or not finished: the target may still be a copy of the source
    DRAFT = auto()  # translated, and in need of review
    UNSTATED = auto()
    CONFIRMED = auto()


@dataclass(frozen=True)
class ReviewStatus(ABC):
    """Segments that share their state have equal statuses."""

    element: Element

    @property
    @abstractmethod
    def state(self) -> State: ...

    @abstractmethod
    def confirm(self) -> None: ...

    @abstractmethod
    def mark_for_review(self, is_from_memory: bool) -> None: ...

    def rate(self, confidence: float | None) -> None:
        """As the Internationalization Tag Set (ITS 2.0) has it. None takes an earlier one away."""
        self._rated.attrib.pop(f"{ITS}mtConfidence", "")
        if confidence is not None:
            root = self.element.getroottree().getroot()
            root.set(f"{ITS}version", root.get(f"{ITS}version", "2.0"))
            self._rated.set(f"{ITS}mtConfidence", f"{confidence:.2f}")
            self._rated.set(f"{ITS}annotatorsRef", "mt-confidence|Sartor")

    @property
    def _rated(self) -> Element:
        return next(self.element.iterchildren("{*}target"))

    @property
    def date(self) -> int | None:
        """Of the last change."""
        return None


class Xliff1Status(ReviewStatus):
    """Of a `trans-unit`: its approval, and its target's state."""

    @property
    def state(self) -> State:
        target = child(self.element, "target")
        attributes = {} if target is None else dict(target.items())
        state, approved = attributes.get("state", ""), self.element.get("approved")
        qualifier = attributes.get("state-qualifier", "")
        if state in ("new", "needs-translation"):
            return State.NEW
        if _UNFINISHED.search(state) or qualifier.startswith("rejected"):
            return State.DRAFT
        if state and not state.startswith("x-"):
            is_done = state in ("translated", "reviewed", "final", "signed-off")
            return State.CONFIRMED if is_done else State.DRAFT
        if approved:
            return State.CONFIRMED if approved == "yes" else State.NEW
        guesses = ("mt-suggestion", "leveraged-mt", "fuzzy-match", "tm-suggestion")
        return State.DRAFT if qualifier in guesses else State.UNSTATED

    def confirm(self) -> None:
        self._target.set("state", "translated")
        self._target.attrib.pop("state-qualifier", "")
        self.element.attrib.pop("approved", "")

    def mark_for_review(self, is_from_memory: bool) -> None:
        self._target.set("state", "needs-review-translation")
        self._target.set("state-qualifier", "leveraged-tm" if is_from_memory else "mt-suggestion")
        if self.element.get("approved"):
            self.element.set("approved", "no")

    @property
    def _target(self) -> Element:
        return next(self.element.iterchildren("{*}target"))


class Xliff2Status(ReviewStatus):
    """Of a `segment`. The standard has no state for a draft, so a `subState` marks ours."""

    NEEDS_REVIEW = "sartor:needs-review"

    @property
    def state(self) -> State:
        state = self.element.get("state")
        if state in ("translated", "reviewed", "final"):
            return State.CONFIRMED
        if self.element.get("subState") == self.NEEDS_REVIEW:
            return State.DRAFT
        return State.NEW if state else State.UNSTATED

    def confirm(self) -> None:
        self.element.set("state", "translated")
        self.element.attrib.pop("subState", "")

    def mark_for_review(self, is_from_memory: bool) -> None:
        self.element.attrib.update({"state": "initial", "subState": self.NEEDS_REVIEW})

    def rate(self, confidence: float | None) -> None:
        """Only a unit may have such attributes, so its least sure segment counts."""
        earlier = self._rated.get(f"{ITS}mtConfidence", "")
        is_shared = len(children(self._rated, "segment")) > 1
        if is_shared and re.fullmatch(r"0\.\d\d", earlier):
            confidence = min(float(earlier), 1 if confidence is None else confidence)
        super().rate(confidence)

    @property
    def _rated(self) -> Element:
        return next(self.element.iterancestors())


class TradosStatus(ReviewStatus):
    """Of an `sdl:seg`."""

    @property
    def state(self) -> State:
        level = self.element.get("conf")
        if level in ("Translated", "ApprovedTranslation", "ApprovedSignOff"):
            return State.CONFIRMED
        return State.DRAFT if level and self.element.get("origin") != "source" else State.NEW

    def confirm(self) -> None:
        self._set({"conf": "Translated", "origin": "interactive"})

    def mark_for_review(self, is_from_memory: bool) -> None:
        self._set({"conf": "Draft", "origin": "mt", "origin-system": "Sartor"})

    def rate(self, confidence: float | None) -> None:
        """Never 100, which Trados may take for a match that needs no review."""
        if confidence is not None:
            self.element.set("percent", str(min(round(100 * confidence), 99)))

    @property
    def date(self) -> int | None:
        text = self.element.findtext(f"{SDL}value[@key='modified_on']", "")
        try:
            return parse_date(datetime.strptime(text, "%m/%d/%Y %H:%M:%S").isoformat())
        except ValueError:
            return None

    def _set(self, attributes: dict[str, str]) -> None:
        for of_earlier_match in ("percent", "text-match", "origin-system"):
            self.element.attrib.pop(of_earlier_match, "")
        self.element.attrib.update(attributes)


class MemoqStatus(ReviewStatus):
    """Of a `trans-unit`."""

    STATUS = f"{MEMOQ}status"

    @property
    def state(self) -> State:
        status = self.element.get(self.STATUS, "")
        if status.endswith("Confirmed") or status == "Proofread":  # Manually-, or by a reviewer
            return State.CONFIRMED
        return State.NEW if status in ("NotStarted", "PartiallyEdited") else State.DRAFT

    def confirm(self) -> None:
        self._set("ManuallyConfirmed")

    def mark_for_review(self, is_from_memory: bool) -> None:
        self._set("PreTranslated" if is_from_memory else "MachineTranslated")

    @property
    def date(self) -> int | None:
        text = self.element.get(f"{MEMOQ}lastchangedtimestamp", "")
        return None if text.startswith("0001") else parse_date(text)

    def _set(self, status: str) -> None:
        self.element.attrib.pop(f"{MEMOQ}percent", "")
        self.element.set(self.STATUS, status)


class PhraseStatus(ReviewStatus):
    """Of a `trans-unit`. It is confirmed at a step of the workflow, counted from 1."""

    STEP, ORIGIN = f"{PHRASE}confirmed", f"{PHRASE}trans-origin"

    @property
    def state(self) -> State:
        if self.element.get(self.STEP) not in ("", "0", "false"):
            return State.CONFIRMED
        return State.DRAFT if self.element.get(self.ORIGIN) in ("mt", "tm", "nt") else State.NEW

    def confirm(self) -> None:
        self.element.set(self.STEP, inherited(self.element, f"{PHRASE}level") or "1")

    def mark_for_review(self, is_from_memory: bool) -> None:
        self.element.attrib.update({self.STEP: "0", self.ORIGIN: "tm" if is_from_memory else "mt"})

    @property
    def date(self) -> int | None:
        milliseconds = self.element.get(f"{PHRASE}modified-at", "")
        is_time = milliseconds.isdecimal() and len(milliseconds) <= 13
        return (int(milliseconds) * 1000 or None) if is_time else None


def status_of(unit: Element) -> ReviewStatus:
    """Of a `trans-unit`. A tool that has a state of its own pays no heed to the standard's."""
    if MemoqStatus.STATUS in unit.attrib:
        return MemoqStatus(unit)
    return PhraseStatus(unit) if PhraseStatus.STEP in unit.attrib else Xliff1Status(unit)
