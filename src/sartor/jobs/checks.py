"""What is wrong with a segment's translation, whoever wrote it."""

from contextlib import suppress

from sartor.errors import SartorError
from sartor.jobs.values import Issue, JobSegment
from sartor.text.inline import accelerators
from sartor.text.inline.codes import find_codes, replace_codes
from sartor.text.inline.masking import Pair
from sartor.text.inline.syntaxes import select
from sartor.text.qa.pairs import SUBJECT, breaking_issues, number_issues
from sartor.text.qa.terms import term_warnings
from sartor.translator import Translator


def issues_of(segment: JobSegment, translation: str, translator: Translator) -> list[Issue]:
    if not translation.strip():
        return []
    pair, languages = Pair(segment.text, translation), translator.languages
    syntaxes = select(segment.flags)
    warnings = [issue.message for issue in number_issues(pair, languages, syntaxes)]
    with suppress(SartorError):  # an edit is saved even while the store is missing
        warnings += term_warnings(translator.terms_in(segment.text), pair, languages)
    _, accelerator = accelerators.remove(segment.text, syntaxes)
    if accelerator and not segment.is_prose and accelerator.marker not in translation:
        warnings.append(f"{SUBJECT} marks no key with {accelerator.marker}")
    for limit in segment.limits:
        tags = ((code, "") for code in find_codes(translation, syntaxes) if code.is_tag)
        if excess := limit.excess(replace_codes(translation, tags)):
            warnings.append(f"{SUBJECT} has {excess}")
    breaking = _with_lacks_joined(breaking_issues(pair, SUBJECT, syntaxes))
    return [Issue(message=each, is_breaking=each in breaking) for each in (*breaking, *warnings)]


def _with_lacks_joined(messages: list[str]) -> list[str]:
    """Whoever begins a segment anew lacks all of its codes, and one line will do for that."""
    start = f"{SUBJECT} lacks "
    lacking = [each.removeprefix(start) for each in messages if each.startswith(start)]
    others = [each for each in messages if not each.startswith(start)]
    return [start + ", ".join(lacking)] * bool(lacking) + others
