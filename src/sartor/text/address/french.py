"""From `vous` to `tu`. A verb's ending does not always tell its class, so some have two forms."""

from collections.abc import Iterator

import regex

from sartor.text.words import Span

# The first that fits a formal verb gives its indicative.
_RULES = [
    rule.split(":")
    for rule in r"""^êtes:es ^avez:as ^pouvez:peux ^devez:dois ^voulez:veux ^savez:sais ^allez:vas
    ^soyez:sois ^ayez:aies ^puissiez:puisses (fai|di)tes:\1s ^(re|pré)?voyez:\1vois cevez:çois
    (t|v)enez:\1iens prenez:prends mettez:mets crivez:cris suivez:suis uisez:uis ^(re)?lisez:\1lis
    aissez:ais|aisses issez:is|isses (ten|ven|pen|pon|ren|cen|per)dez:\1ds
    (ouv|off)rez:\1res
    ([^aeiouéè]e|[^o]i|[dv]|tt|[aeo]u?r|^s?au)rez:\1ras|\1res riez:rais (if|op|ub|oc|ud|l)iez:\1ies
    iez:ais|es ([ou])yez:\1ies (app)elez:\1elles (j)etez:\1ettes
    [ée]([^aeiouéx]|[bcdgt][lr])ez:è\1es ez:es""".split()
]
_FORMAL = r"(?i:êtes|faites|dites|\w+ez)"
_CLITIC = r"(?:(?:ne|vous|le|la|les|lui|leur|en|y|me|nous) |[nlm]['’])"
_PREPOSITION = r"\b(?:à|pour|avec|chez|sans|sur|par|que|de) "
_VOWEL = "(?i)[aeiouyéèêh]"


def changes(text: str) -> Iterator[tuple[Span, list[str]]]:
    """Each with the ways to write it, the likeliest first."""
    done: set[int] = set()
    for found in regex.finditer(r"(?i)\b(?:(votre) (?=(\w))?|vos\b)", text):
        is_masculine = regex.match(_VOWEL, found[2] or "")
        yield found.span(), ["ton ", *["ta "] * (not is_masculine)] if found[1] else ["tes"]
    pattern = rf"\b(?:(?P<subject>[Vv]ous) {_CLITIC}*)?(?P<verb>{_FORMAL})\b(?P<after>-vous)?"
    for found in regex.finditer(pattern, text):
        verb, is_question = found["verb"].lower(), text[found.end() :].rstrip().endswith("?")
        if verb == "veuillez":
            yield (
                found.span(),
                ["merci d'" if regex.match(_VOWEL, text[found.end() + 1 :]) else "merci de "],
            )
            yield (found.end(), found.end() + 1), [""]
            continue
        is_order = not found["subject"] and not (found["after"] and is_question)
        yield found.span("verb"), [_imperative(e) if is_order else e for e in _indicative(verb)]
        for name, new in (("subject", "tu"), ("after", "-toi" if is_order else "-tu")):
            if found[name]:
                done.add(found.end(name))
                yield found.span(name), [new]
    for found in regex.finditer(r"(?i)\bvous\b( (?=\w))?", text):
        following, span = text[found.end() :], (found.start(), found.start() + 4)
        if span[1] in done:
            continue
        is_verb_next = regex.match(r"\w+(?:er|ir|re)\b", following)
        if not found[1] or (regex.search(f"{_PREPOSITION}$", text[: span[0]]) and not is_verb_next):
            yield span, ["toi"]
        else:
            yield found.span(), ["t'" if regex.match(_VOWEL, following) else "te "]


def _indicative(verb: str) -> list[str]:
    pattern, endings = next(rule for rule in _RULES if regex.search(f"{rule[0]}$", verb))
    return [regex.sub(f"{pattern}$", ending, verb) for ending in endings.split("|")]


def _imperative(indicative: str) -> str:
    return regex.sub("(?<=e|^va)s$", "", indicative)
