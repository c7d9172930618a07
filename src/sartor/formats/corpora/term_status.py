"""What TBX's notes or a table's cells say of a term that is no plain translation."""

import re
from collections.abc import Iterable

FORBIDDEN, UNTRANSLATABLE = "forbidden", "not to be translated"

# The names of a note or a column, without spaces and in lower case:
STATUS, IS_FORBIDDEN, IS_UNTRANSLATABLE, IS_TRANSLATABLE = FIELDS = (
    "status",
    "forbidden",
    "untranslatable",
    "translatable",
)
NAMES = {
    **dict.fromkeys(["status", "normativeauthorization"], STATUS),
    **dict.fromkeys(["forbidden", "deprecated", "donotuse", "verboten"], IS_FORBIDDEN),
    **dict.fromkeys(["donottranslate", "dnt", "untranslatable"], IS_UNTRANSLATABLE),
    **dict.fromkeys(["translatable", "translationneeded", "translationnote"], IS_TRANSLATABLE),
}
YES, NO = {"yes", "y", "true", "1", "x", "ja", "wahr"}, {"no", "n", "false", "0", "nein", "falsch"}

_FORBIDDEN = "deprecated|superseded|notrecommended|obsolete|forbidden|prohibited|donotuse|verboten"
_UNTRANSLATABLE = "donottranslate|dnt|(un|non|not)translatable|nichtübersetzen"


def field_of(name: str) -> str | None:
    """TBX has `administrativeStatus`, `usageStatus` and more."""
    bare = re.sub("(term|translation|word)s?$", "", _bare(name.partition("[")[0]))
    return STATUS if bare.endswith("status") else NAMES.get(bare)


def status_of(fields: Iterable[tuple[str | None, str]]) -> str:
    """FORBIDDEN, UNTRANSLATABLE, `preferred`, or nothing."""
    found = ""
    for field, text in fields:
        value = _bare(text)
        if field == IS_FORBIDDEN and value in YES:
            return FORBIDDEN
        if field == STATUS and re.fullmatch(f"({_FORBIDDEN})(term)?(admnsts)?", value):
            return FORBIDDEN
        is_flagged = value in {IS_UNTRANSLATABLE: YES, IS_TRANSLATABLE: NO}.get(field or "", ())
        if is_flagged or (field == STATUS and re.fullmatch(_UNTRANSLATABLE, value)):
            found = UNTRANSLATABLE
        elif field == STATUS and "preferred" in value:
            found = found or "preferred"
    return found


def _bare(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())
