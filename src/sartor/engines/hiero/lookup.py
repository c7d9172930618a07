"""How a memory translates a phrase, which may have gaps."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from sartor.engines.hiero.alignment.aligner import Aligner, links_by_pair
from sartor.engines.hiero.learning import Tokenised
from sartor.engines.hiero.tokens import detokenise, fold, is_padded, tokenise
from sartor.engines.hiero.vocabulary import SymbolTable
from sartor.errors import SartorError
from sartor.text.inline.masking import Pair

MAX_GAP = 10  # tokens
MAX_PAIRS = 5000  # the latest that have the phrase
BACKGROUND = 15_000  # other pairs, from which the aligner learns the rest of the words
EXAMPLES = 2
ELSEWHERE = "…"  # words within a translation that stem from outside the phrase
_GAP = re.compile(r"(?<![A-Za-z0-9-])(?:X[0-9]?|\[X(?:,[0-9])?\])(?![A-Za-z0-9-])|\.\.\.|…")

Symbols = list[str | None]  # folded tokens, and None for a gap


@dataclass
class Rendering:
    translation: str  # empty where no word is linked to the phrase
    count: int = 0
    examples: list[Pair] = field(default_factory=list)


@dataclass
class Lookup:
    phrase: str
    occurrences: int
    is_complete: bool  # false if there were over MAX_PAIRS pairs
    translations: list[Rendering]  # the commonest first


def look_up(phrase: str, pairs: Iterable[Pair]) -> Lookup:
    """`X`, `X1`, `[X,1]` and `...` are gaps. `pairs` come with the latest last."""
    symbols = _parse(phrase)
    longest = max(filter(None, symbols), key=len)
    having: list[Pair] = []
    others: list[Pair] = []
    for pair in dict.fromkeys(reversed(list(pairs))):
        is_there = longest in fold(pair.source) and any(_occurrences(symbols, pair.source))
        (having if is_there else others).append(pair)
    if not having:
        return Lookup(phrase, 0, True, [])
    shown = having[:MAX_PAIRS]
    background = random.Random(0).sample(others, min(len(others), BACKGROUND))
    pads = is_padded(pair.target for pair in shown)

    found: dict[str, Rendering] = {}
    spellings: dict[str, Counter[str]] = {}
    for pair, links in zip(shown, _links(shown + background), strict=False):
        for roles in _occurrences(symbols, pair.source):
            text = detokenise(_render(roles, links, tokenise(pair.target)), pads)
            rendering = found.setdefault(text.casefold(), Rendering(text))
            spellings.setdefault(text.casefold(), Counter())[text] += 1
            rendering.count += 1
            if len(rendering.examples) < EXAMPLES and pair not in rendering.examples:
                rendering.examples.append(pair)
    for key, rendering in found.items():
        ((rendering.translation, _),) = spellings[key].most_common(1)
    ranked = sorted(found.values(), key=lambda each: (not each.translation, -each.count))
    return Lookup(phrase, sum(each.count for each in ranked), len(having) <= MAX_PAIRS, ranked)


def _parse(phrase: str) -> Symbols:
    runs = [list(map(fold, tokenise(run))) for run in _GAP.split(phrase)]
    if not any(runs) or not all(runs[1:-1]) or len(runs) > 3:
        raise SartorError("a phrase needs words, and may have two gaps that do not touch")
    return [symbol for run in runs for symbol in (None, *run)][1:]


def _occurrences(symbols: Symbols, source: str) -> Iterator[dict[int, str]]:
    """For each source position: the name of the gap that it is in, or nothing for a word.

    A gap is as short as it can be, and does not run past the end of a clause.
    """
    words = list(map(fold, tokenise(source)))
    codes = {
        word: chr(0x100 + number)
        for number, word in enumerate(dict.fromkeys(filter(None, symbols)))
    }
    spelt = "".join(
        codes.get(word) or ("." if word in ".;:!?。；：！？" else "w") for word in words
    )
    pattern = "".join(codes[symbol] if symbol else f"([^.]{{1,{MAX_GAP}}}?)" for symbol in symbols)
    if symbols[0] is None:
        pattern = pattern.replace(f"{{1,{MAX_GAP}}}?", "", 1)
    for match in re.finditer(pattern, spelt):
        roles = dict.fromkeys(range(*match.span()), "")
        for gap in range(1, match.re.groups + 1):
            roles |= dict.fromkeys(
                range(*match.span(gap)), f"X{gap}" if match.re.groups > 1 else "X"
            )
        yield roles


def _links(pairs: list[Pair]) -> Iterator[list[list[int]]]:
    vocabulary = SymbolTable()
    source, target = (Tokenised.of(side, vocabulary).folded for side in zip(*pairs, strict=True))
    links = Aligner.train(source, target, vocabulary).align(source, target, vocabulary)
    return links_by_pair(source, target, links)


def _render(roles: dict[int, str], links: list[list[int]], target: list[str]) -> list[str]:
    """The target words that are linked to the phrase's, and whatever parts them."""
    own = {j for i, j in links if roles.get(i) == ""}
    if not own:
        return []
    labels = {j: ELSEWHERE for _, j in links if min(own) < j < max(own)}
    labels |= {j: roles[i] for i, j in links if roles.get(i)}
    places = sorted({*range(min(own), max(own) + 1), *labels})
    parts: list[str] = []
    for is_own, group in groupby(places, own.__contains__):
        stretch = list(group)
        named = [] if is_own else [labels[j] for j in stretch if j in labels]
        gaps = [name for name in dict.fromkeys(named) if name != ELSEWHERE and name not in parts]
        is_inside = min(own) < stretch[0] < max(own)
        parts += gaps or ([ELSEWHERE] * is_inside if named else [target[j] for j in stretch])
    return parts
