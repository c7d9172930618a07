"""Inline codes: the parts of a segment that must come back byte for byte."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

import regex


class Kind(Enum):
    PLACEHOLDER = auto()  # stands for something filled in later: %s, {name}, <x id="1"/>
    LITERAL = auto()  # text that is never translated: a URL, an emoji, an identifier
    OPEN = auto()  # a tag that has a partner in the same segment
    CLOSE = auto()
    BREAK = auto()  # a tag that no sentence runs across: <br>, <p>


class Code(NamedTuple):
    text: str
    kind: Kind
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_tag(self) -> bool:
        return self.kind is not Kind.LITERAL and self.text.startswith("<")

    @property
    def is_positional(self) -> bool:
        """Whether a program tells it from its like by its place alone."""
        return bool(_POSITIONAL.fullmatch(self.text))


EMOJI = (
    r"(?:[#*0-9]\ufe0f?\u20e3|\p{Regional_Indicator}"
    r"|(?![©®™])\p{Extended_Pictographic}[\ufe0f\u200d\p{Emoji_Modifier}\U000e0020-\U000e007f]*)+"
)
_CONVERSION = r"[-+#0']{0,3}(?:\d+|\*)?(?:\.(?:\d+|\*))?(?:<PRI\w+>|(?:hh|ll|[hlzjtLq])?[A-Za-z@])"
MAX_NESTING = 12  # of braces; anything deeper is taken apart into several codes
BRACES = r"\{(?:'[{}]'|[^{}']++|'|" * MAX_NESTING + "(?!)" + r")*+\}" * MAX_NESTING
_MASK = r"\[X\d+X\]"  # what Weblate sends for any placeholder
_UNNUMBERED = regex.compile(f"%{_CONVERSION}")
_POSITIONAL = regex.compile(rf"%(?!m$){_CONVERSION}|\{{(?:[:!][^{{}}]*)?\}}|{_MASK}")
_NUMBERED = regex.compile(r"%(\d+)\$(.+)")
_PHRASE = regex.compile(r"<\w+(?: \w+)+>")  # as in `<no file selected>`
_TAG_NAME = regex.compile(r"</?([\w:.-]+)")
_BREAK_TAGS = frozenset(
    "address article aside blockquote body br caption dd div dl dt figcaption footer h1 h2 h3 h4 h5"
    " h6 head header hr html li nav ol p section table tbody td tfoot th thead title tr ul".split()
)
_CODE = regex.compile(
    rf"""
    (?P<literal>
        <(?P<verbatim>code|kbd|samp|pre|script|style)\b[^<>]{{0,999}}>(?s:.{{0,9999}}?)</(?P=verbatim)>
      | <!--[^<>]{{0,999}}-->
      | `[^`'\n]{{1,200}}`
      | \b(?:(?:https?|s?ftp|file)://|www\.|mailto:)[^\s<>"]*[^\s<>"'.,;:!?)\]»”’。，]
      | (?<![\w.+-])[A-Za-z0-9][\w.+-]{{0,63}}@[\w-]+(?:\.[A-Za-z0-9-]+)+     # e-mail address
      | (?:\b[A-Z]:|(?<![\w\\])\\(?=\\\w))\\                                # Windows path
        (?:[^\s<>"\\:]++(?:[ ][^\s<>"\\:]++){{0,2}}\\)*[^\s<>"]*[^\s<>"'.,;:!?)]
      | &(?:[A-Za-z][A-Za-z0-9]{{1,30}}|\#\d+|\#[xX]\p{{AHex}}+);           # character entity
      | \\(?:[nrt]|[0-7]{{3}}|x\p{{AHex}}{{2}}) | %% | '[{{}}\#]'             # escapes
      | (?<![\w-])--[a-z][a-z0-9_-]*[a-z0-9]                                # command-line option
      | (?<![A-Za-z0-9_])[a-z][a-z0-9]*(?:_[a-z0-9]+)+(?![A-Za-z0-9_])      # snake_case
      | (?<![\w.])\d[\d.]{{2,20}}-[A-Z]{{1,3}}\d*\b                         # part number
      | {EMOJI}
    )
    | (?P<tag></?[A-Za-z0-9][\w:.-]*+
        (?:\s++[\w:.-]++(?:\s*=\s*(?:"[^"]*+"|'[^']*+'|[^\s<>"']++))?)*+\s*+/?>)
    | [$%\#]?{BRACES}
    | %L\d+ | %[A-Z][A-Z0-9_]{{2,}}%?
    | (?:(?<!\d)|(?=%[sd]))%(?:\d+\$|\(\w+\))?{_CONVERSION}(?<!%\d[^sdifxXuec])
    | %\d+ | {_MASK}
    | \$\(\w+\) | \$[A-Za-z_]\w*\$?
    """,
    regex.VERBOSE,
)


def find_codes(text: str) -> list[Code]:
    """The codes in order. Tags are OPEN and CLOSE only in pairs that nest properly."""
    codes: list[Code] = []
    unclosed: dict[str, list[int]] = {}
    closed = {name.lower() for name in regex.findall(r"</(\w+)", text)} if "</" in text else set()
    for found in _CODE.finditer(text):
        kind = Kind.LITERAL if found["literal"] else Kind.PLACEHOLDER
        if found["tag"] and (named := _TAG_NAME.match(found["tag"])):
            name = named[1].lower()
            if _PHRASE.fullmatch(found[0]) and name not in closed and name != "input":
                codes += (
                    Code("<", Kind.LITERAL, found.start()),
                    Code(">", Kind.LITERAL, found.end() - 1),
                )
                continue
            if name in _BREAK_TAGS and (name in ("br", "hr", "p", "li") or name in closed):
                kind = Kind.BREAK
            elif found[0].startswith("</") and unclosed.get(name):
                opener = unclosed[name].pop()
                codes[opener], kind = codes[opener]._replace(kind=Kind.OPEN), Kind.CLOSE
                for others in unclosed.values():
                    while others and others[-1] > opener:
                        others.pop()
            elif not found[0].startswith("</") and not found[0].endswith("/>"):
                unclosed.setdefault(name, []).append(len(codes))
        codes.append(Code(found[0], kind, found.start()))
    return codes


def replace_codes(text: str, replacements: Iterable[tuple[Code, str]]) -> str:
    """`replacements` come in the order of the text."""
    parts: list[str] = []
    done = 0
    for code, replacement in replacements:
        parts += text[done : code.start], replacement
        done = code.end
    return "".join(parts) + text[done:]


def blank_codes(text: str) -> str:
    """Spaces in place of the codes, so that everything else keeps its offset."""
    return replace_codes(text, ((code, " " * len(code.text)) for code in find_codes(text)))


def counterparts(source: Sequence[Code], target: Sequence[Code]) -> list[int | None]:
    """For each code of a translation, the index of the source's code that it repeats, if any."""
    unused: dict[str, list[int]] = {}
    for index, code in reversed(list(enumerate(source))):
        unused.setdefault(code.text, []).append(index)
    arguments = [index for index, code in enumerate(source) if code.is_positional]
    closer_of = closers(source)
    opener_of = {closer: opener for opener, closer in closers(target).items()}

    found: list[int | None] = []
    for place, code in enumerate(target):
        numbered = _NUMBERED.fullmatch(code.text)
        if place in opener_of:
            opener = found[opener_of[place]]
            found.append(None if opener is None else closer_of.get(opener))
        elif same := unused.get(code.text):
            found.append(same.pop() if len(same) > 1 else same[0])
        elif numbered and 0 < int(numbered[1]) <= len(arguments):
            found.append(arguments[int(numbered[1]) - 1])
        else:
            found.append(None)
    return found


def is_mask(code: Code) -> bool:
    return bool(regex.fullmatch(_MASK, code.text))


def is_numbered(code: Code) -> bool:
    return bool(_NUMBERED.fullmatch(code.text))


def with_number(code: Code, among: Sequence[Code]) -> str:
    """`%s` as `%2$s`, if it is the second argument. Any other code as it is."""
    if not (code.is_positional and _UNNUMBERED.fullmatch(code.text)):
        return code.text
    number = sum(other.is_positional for other in among if other.start <= code.start)
    return f"%{number}${code.text[1:]}"


def closers(codes: Sequence[Code]) -> dict[int, int]:
    """The index of each opening tag that closes among `codes`, and that of its partner."""
    pairs, stack = {}, []
    for index, code in enumerate(codes):
        if code.kind is Kind.OPEN:
            stack.append(index)
        elif code.kind is Kind.CLOSE and stack:
            pairs[stack.pop()] = index
    return pairs
