"""Letter case: a translation's first capital, and truecasing of pairs stored in all caps."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

import regex

from sartor.text.inline.codes import blank_codes
from sartor.text.inline.masking import Pair
from sartor.text.languages import Language

ENDINGS = range(8, 1, -1)  # the lengths at which an unknown word is compared with known ones

_FIRST_WORD = regex.compile(r"""[\s"'“‘„‚«»‹›(\[¿¡•*–—-]*+(\p{L}\w*)""")
_WORD = regex.compile(r"(?<!\w)\p{L}[\p{L}\p{M}]*(?!\w)")
# Its case is its own, and not that of a sentence's start.
_INNER_WORD = regex.compile(rf"(?<=[\w,;)] |\w[-'’/]|.\(){_WORD.pattern}|\b\p{{Lu}}{{2,}}\b")
_SHARP_S = regex.compile(r"(?<=ie|ei|[aäe]u)ss|(?<=[aouäöü])ss(?=[eiu])")  # the vowel may be long
_ONE_CAPITAL = regex.compile(r"\P{Lu}*+\p{Lu}?+[\P{Lu}Xİ]*+")
_LOWER = regex.compile(r"[^\P{Ll}ß]")


def with_first_capital(pair: Pair, examples: Sequence[Pair], language: Language) -> str:
    """The target with a capital where the source starts with one, unless the memory has none."""
    first, written = _first_word(pair.source), _FIRST_WORD.match(pair.target)
    if not (written and written[1].islower() and _is_capitalised(first)):
        return pair.target
    is_name = regex.search(rf"\b{first}\b", pair.target)  # then its capital says nothing
    # Such as a command, which must stay as it is. A short word may be alike by chance.
    is_copied = len(written[1]) > 2 and regex.search(rf"\b{written[1]}\b", pair.source)
    closest = next((e for e in examples if _is_capitalised(_first_word(e.source))), None)
    if is_name or is_copied or (closest and _first_word(closest.target).islower()):
        return pair.target
    start, end = written.span(1)
    return pair.target[:start] + _capitalised(written[1], language.code) + pair.target[end:]


def truecased(masked: dict[Pair, Pair], counts: Callable[[], Counter[str]]) -> dict[Pair, Pair]:
    """Or a heading in all caps would teach its nouns in lower case. `counts` are of word forms."""
    lost = {raw: pair for raw, pair in masked.items() if has_lost_its_case(raw.target, pair.target)}
    if not lost:
        return masked
    guess = Truecaser(counts()).guess
    return masked | {raw: pair._replace(target=guess(pair.target)) for raw, pair in lost.items()}


def has_lost_its_case(stored: str, masked: str) -> bool:
    """Whether masking has put a text in all caps into sentence case."""
    return bool(
        _ONE_CAPITAL.fullmatch(masked)
        and regex.search(r"\p{Lu}{2}", stored)
        and _LOWER.search(masked)
        and not _LOWER.search(blank_codes(stored))
    )


def count_forms(texts: Iterable[str]) -> Counter[str]:
    """The words, but for those that start a sentence or stand in a text of mostly capitals."""
    return Counter(
        word
        for text in texts
        if sum(map(str.isupper, text)) < sum(map(str.islower, text))
        for word in _INNER_WORD.findall(text)
    )


def other_forms(word: str) -> list[str]:
    """What else a word in lower case may have been before it was put in capitals."""
    spellings = dict.fromkeys([word, _SHARP_S.sub("ß", word)])
    forms = [form for each in spellings for form in (each, _capitalised(each))]
    return [form for form in dict.fromkeys([*forms, word.upper()]) if form != word]


def with_forms(text: str, forms: Mapping[str, str]) -> str:
    """`forms` are found by the word's case fold. A capital that the text has stays."""

    def replaced(found: "regex.Match[str]") -> str:
        form = forms.get(found[0].casefold(), found[0])
        return form if found[0].islower() else _capitalised(form)

    return _WORD.sub(replaced, text)


class Truecaser:
    """Gives each word of a text in sentence case its most frequent form."""

    def __init__(self, counts: Counter[str]) -> None:
        self._forms = {form.casefold(): form for form, _ in reversed(counts.most_common())}

    def truecase(self, text: str) -> str:
        return with_forms(text, self._forms)

    def unknown(self, text: str) -> tuple[str, ...]:
        words = (word.lower() for word in _WORD.findall(text))
        return tuple(dict.fromkeys(word for word in words if word.casefold() not in self._forms))

    def guess(self, text: str) -> str:
        """An unknown word too gets a capital, if most words that end like it have one."""
        capitals = {
            word.casefold(): _capitalised(word)
            for word in self.unknown(text)
            if next(filter(None, (self._votes[word[-n:]] for n in ENDINGS)), 0) > 0
        }
        return with_forms(self.truecase(text), capitals)

    @cached_property
    def _votes(self) -> Counter[str]:
        votes: Counter[str] = Counter()
        for word, form in self._forms.items():
            for ending in {word[-n:] for n in ENDINGS} if not form.isupper() else ():
                votes[ending] += 1 if form[0].isupper() else -1
        return votes


def _first_word(text: str) -> str:
    return found[1] if (found := _FIRST_WORD.match(text)) else ""


def _is_capitalised(word: str) -> bool:
    """Not an acronym, an identifier or a mask token."""
    return word.isalpha() and word.istitle()


def _capitalised(word: str, language: str = "") -> str:
    if language in ("tr", "az") and word.startswith("i"):
        return "İ" + word[1:]
    if language == "nl" and word.startswith("ij"):
        return "IJ" + word[2:]
    return word[:1].title() + word[1:]
