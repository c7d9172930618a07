"""How each language inflects a noun and the words that agree with it.

A language with no entry gets `Paradigms()`: its endings are guessed, and nothing agrees.
"""

from dataclasses import dataclass, replace
from itertools import product

from sartor.text.languages import Language

Rules = tuple[tuple[str, str], ...]  # a pattern, and what follows if it is the first to fit
Row = tuple[str, ...]  # an entry for each cell; of `a|b`, both are read and the first is written


@dataclass(frozen=True, eq=False)
class Paradigms:
    nominal: str | None = None  # endings
    verbal: str = ""
    cells: tuple[str, ...] = ("sg", "pl")  # such as `f.sg.dat`
    genders: Rules = ()  # what a noun's ending suggests
    # Each applies to the cells that it matches. A replacement `a|b` gives two forms.
    inflections: tuple[tuple[str, Rules], ...] = ()
    cases: Rules = ()  # what the word before a noun phrase suggests; `nom` is a subject's
    determiners: tuple[tuple[Row, int | None], ...] = ()  # with the adjectives' row that they need
    adjectives: tuple[Row, ...] = ()  # endings; the last row is for a noun with no determiner
    adjective: str = "(?!)"  # a pattern that tells one by its shape
    relatives: tuple[Row, ...] = ()  # pronouns after the noun, which have a case of their own
    copulas: str = ""  # and whatever else may stand between a noun and a later adjective
    expansions: tuple[tuple[str, str], ...] = ()
    contractions: Rules = ()  # undo those, and elide
    linking: Rules = ()  # a noun's form as the first part of a compound, if there are such
    is_head_first: bool = False  # of a term's words
    capitalises_nouns: bool = False
    participle: tuple[str, str] = ("", "")  # its prefix, and a pattern for verbs that take none


def _rows(table: str) -> tuple[Row, ...]:
    """Rows are parted by commas, and `-` is no ending."""
    return tuple(tuple(entry.strip("-") for entry in row.split()) for row in table.split(","))


def _cells(*features: str) -> tuple[str, ...]:
    return tuple(map(".".join, product(*map(str.split, features))))


def _german(endings: str, stems: str = "-") -> tuple[Row, ...]:
    """The four cases of the masculine, the feminine, the neuter and the plural."""
    *singulars, plural = _rows(endings)
    row = [ending for singular in singulars for ending in (*singular, *plural)]
    return tuple(tuple(stem.strip("-") + ending for ending in row) for stem in stems.split())


def _plain(table: str) -> tuple[tuple[Row, None], ...]:
    """Determiners that leave an adjective as it is."""
    return tuple((row, None) for row in _rows(table))


_WEAK, _MIXED = 0, 1
_STRONG = "er en em es, e e er er, es es em es, e e en er"
_SYLLABLE = "[^aeiouäöü]*[aeiouäöü]+[^aeiouäöü]+"
_UMLAUT = "(?<![ae])([aou])(u?[^aeiouäöü]+)$"
_ROMANCE_CELLS = _cells("m f", "sg pl")
_VOWEL = r"(?=[aeiouyàâéèêëîïôûœ]|h(?!a[cnru]|o[nr][dst]))"

GERMAN = Paradigms(
    nominal="e en n er ern es s ns se sen ses em nen",
    verbal="en e t et te ten er es em ter tes tem ende enden",
    cells=_cells("m f n", "sg pl", "nom acc dat gen"),
    genders=(
        ("(ung|heit|keit|schaft|ion|tät|ur|ei|ik|enz|anz|ie|[^e]e|erin|zahl|zeit|art)$", "f"),
        ("(chen|lein|ment|um|ma|nis|...ing|ett|o|at|al|il|eld|ort|rad|ier)$", "n"),
        ("", "m"),
    ),
    inflections=(
        (
            r"f\.pl",
            (("(?<=erin)$", "nen"), ("(?<=e|el|er)$", "n"), ("(?<=[ao])$", "s"), ("$", "en")),
        ),
        (r"n\.pl", (("(?<=[ei]l?n?d)$", "er"),)),
        (
            r"[mn]\.pl",
            (
                ("(?<=[^i]e[lrn]|lein|^Ge.*e)$", ""),
                ("(?<=e)$", "n|s"),
                ("(?<=nis)$", "se"),
                ("(?<=[^a])um$", "en"),
                ("(?<=or|[^m]ent|ant|ist)$", "en"),
                ("(?<=[aiouy])$", "s"),
                (_UMLAUT, "\\1\\2e|\\1\u0308\\2e|\\1\u0308\\2er|\\1\\2s"),
                ("$", "e|s|er"),
            ),
        ),
        (r"pl\.dat", (("(?<=e|el|er)$", "n"),)),
        (r"m\.sg\.(acc|dat|gen)", (("(?<=e)$", "n"), ("(?<=[^m]ent|ant|ist)$", "en"))),
        (
            r"[mn]\.sg\.gen",
            (
                ("(?<=nis)$", "ses"),
                ("(?<=(?:[^m]ent|ant|ist)en|us)$", ""),
                ("(?<=[sßxz])$", "es"),
                (f"(?<=^{_SYLLABLE})$", "es|s"),
                ("$", "s"),
            ),
        ),
    ),
    cases=(
        ("(?i)^(|wenn|falls|weil|da|dass|ob|bis|ist|wird|wurde|und|oder)$", "nom"),
        ("(?i)^(wegen|während|trotz|statt|.*halb|aufgrund|anhand|mithilfe)$", "gen"),
        ("(?i)^(aus|außer|bei|mit|nach|seit|von|zu|zwischen|vor|unter|neben)$", "dat"),
        ("(?i)^(an|auf|in|hinter)$", "acc|dat"),
        (r"^\p{Lu}.{3}", "gen|acc"),
        ("", "acc"),
    ),
    determiners=(
        *product(_german("er en em es, ie ie er er, as as em es, ie ie en er", "d"), [_WEAK]),
        *product(_german(_STRONG, "dies jed jen welch solch manch all"), [_WEAK]),
        *product(
            _german(
                "- en em es, e e er er, - - em es, e e en er",
                "ein kein irgendein mein dein sein ihr unser",
            ),
            [_MIXED],
        ),
    ),
    adjectives=(
        *_german("e en en en, e e en en, e e en en, en en en en"),
        *_german("er en en en, e e en en, es es en en, en en en en"),
        *_german("er en em en, e e er er, es es em en, e e en er"),
    ),
    adjective=r"(ig|lich|isch|end|iv|är|al|bar|los|ell|haft|sam|^(un)?ge.*t|^(neu|erst|viel|ander|mehrer))e[mnrs]?$",
    relatives=_german(
        "er en em essen, ie ie er eren, as as em essen, ie ie enen eren",
        "d",
    ),
    expansions=(
        *((short, f"{full} dem") for short, full in _rows("im in, am an, vom von, zum zu")),
        ("beim", "bei dem"),
        ("zur", "zu der"),
        ("ins", "in das"),
    ),
    contractions=(
        (r"\b(i|a|vo)n dem ", r"\1m "),
        (r"\b(zu|bei) dem ", r"\1m "),
        (r"\bzu der ", "zur "),
    ),
    linking=(("(?<=ung|[hk]eit|schaft|ion|tät|ling)$", "s"), ("(?<=[^e]e)$", "n|"), ("$", "|s")),
    capitalises_nouns=True,
    participle=("ge", r"^(be|emp|ent|er|ge|miss|ver|zer|über|unter)|ier$"),
)

FRENCH = Paradigms(
    nominal="s x e es al aux ale ales",
    verbal="er ez é ée és ées e es ent ons ant ir i ie is ies it issez issent",
    cells=_ROMANCE_CELLS,
    genders=(
        ("(age|ège|isme|amme|ème|aire|oire|[oè]le|[èi]s?tre|ode|ique|ice|ure?au)$", "m"),
        ("(ion|té|ié|e)$", "f"),
        ("", "m"),
    ),
    inflections=(("pl", (("(?<=au|eu)$", "x"), ("al$", "aux"), ("(?<![sxz])$", "s"))),),
    cases=(("^(de|à|dans|sur|sous|pour|par|avec|sans|entre|vers|en)$", ""), ("", "nom")),
    determiners=_plain(
        """le|l' les la|l' les, un des une des, ce|cet ces cette ces, mon mes ma|mon mes,
        ton tes ta|ton tes, son ses sa|son ses, aucun aucuns aucune aucunes,
        quel quels quelle quelles, tout tous toute toutes, tel tels telle telles,
        certain certains certaine certaines, chaque - chaque -, votre vos votre vos,
        notre nos notre nos, leur leurs leur leurs"""
    ),
    adjectives=_rows(
        """nouveau|nouvel nouveaux nouvelle nouvelles, seul seuls seule seules, é és ée ées,
        if ifs ive ives, el els elle elles, al aux ale ales, ier iers ière ières,
        eux eux euse euses, en ens enne ennes, on ons onne onnes, eur eurs eure eures,
        et ets ète ètes, t ts te tes, nd nds nde ndes, is is ise ises, i is ie ies, u us ue ues,
        ain ains aine aines, e es e es"""
    ),
    adjective=r"^nouve|..(ée?|if|ive|el|elle|euse|ante)s?$",
    relatives=_rows("lequel lesquels laquelle lesquelles"),
    copulas="""est sont sera seront soit soient était être été a ont doit doivent peut peuvent
        pu ne n' pas plus non déjà trop très alors ainsi actuellement automatiquement""",
    expansions=(("du", "de le"), ("au", "à le"), ("aux", "à les"), ("d'", "de"), ("qu'", "que")),
    contractions=(
        (rf"\b(?:(l)[ea]|(d|qu)e) {_VOWEL}", r"\1\2'"),
        (rf"\b(ce) {_VOWEL}", r"\1t "),
        (rf"\b([mts])a {_VOWEL}", r"\1on "),
        (rf"\b(nouve)au {_VOWEL}", r"\1l "),
        (r"\bde le ", "du "),
        (r"\bà le ", "au "),
        (r"\bà les ", "aux "),
    ),
    is_head_first=True,
)

SPANISH = Paradigms(
    nominal="s es o a os as z ces",
    verbal="ar er ir a e an en ado ada ados adas ido ida idos idas ando iendo ó",
    cells=_ROMANCE_CELLS,
    genders=(("(ema|ama|oma|mapa|día)$", "m"), ("(a|ión|dad|tad|tud|ez|ie)$", "f"), ("", "m")),
    inflections=(("pl", (("(?<=[aeiou])$", "s"), ("z$", "ces"), ("ón$", "ones"), ("$", "es"))),),
    cases=(("^(de|a|en|em|con|com|para|por|sin|sem|sobre|entre)$", ""), ("", "nom")),
    determiners=_plain(
        """el los la las, un unos una unas, este estos esta estas, ese esos esa esas,
        ningún - ninguna -, algún algunos alguna algunas, todo todos toda todas,
        otro otros otra otras, nuestro nuestros nuestra nuestras, cada - cada -, su sus su sus"""
    ),
    adjectives=_rows("primer primeros primera primeras, o os a as, e es e es, l les l les"),
    adjective=r"^nuev|..(ad|id|iv|ic|os|ari|ct)[oa]s?$",
    copulas="es son está están ser estar fue sido ha han debe puede no ya muy demasiado",
    expansions=(("del", "de el"), ("al", "a el")),
    contractions=((r"\bde el ", "del "), (r"\ba el ", "al ")),
    is_head_first=True,
)

PORTUGUESE = replace(
    SPANISH,
    nominal="s es o a os as ão ões l is m ns",
    verbal="ar er ir a e am em ado ada ados adas ido ida idos idas ando endo ou",
    genders=(("(ema|ama|oma|mapa|dia)$", "m"), ("(a|[çs]ão|dade|gem)$", "f"), ("", "m")),
    inflections=(
        ("pl", (("ão$", "ões"), ("(?<=[aeou])l$", "is"), ("m$", "ns"), ("(?<=[rz])$", "es"))),
        ("pl", (("(?<!s)$", "s"),)),  # unless it has one by now
    ),
    determiners=_plain(
        """o os a as, do dos da das, no nos na nas, ao aos à às, pelo pelos pela pelas,
        um uns uma umas, num nuns numa numas, este estes esta estas, deste destes desta destas,
        neste nestes nesta nestas, esse esses essa essas, nenhum - nenhuma -,
        todo todos toda todas, outro outros outra outras, seu seus sua suas, cada - cada -"""
    ),
    adjectives=_rows("o os a as, e es e es, l is l is"),
    adjective=r"^nov|..(ad|id|iv|ic|os|ári)[oa]s?$",
    copulas="é são está estão ser estar foi foram sido deve pode não já muito",
    expansions=(),
    contractions=(),
)

_LO = r"(?=s[^aeiou]|[zxy]|gn|ps)"
ITALIAN = Paradigms(
    nominal="o i a e hi he",
    verbal="are ere ire a e ano ono ato ata ati ate ito ita iti ite ando endo",
    cells=_ROMANCE_CELLS,
    genders=(("(ema|amma)$", "m"), ("(a|à|ione|rice)$", "f"), ("", "m")),
    inflections=(
        (r"f\.pl", (("(?<=[cg])a$", "he"), ("a$", "e"), ("e$", "i"))),
        (r"m\.pl", (("(?<=[^i][cg])o$", "hi"), ("i?[oae]$", "i"))),
    ),
    cases=(("^(di|a|da|in|con|su|per|tra)$", ""), ("", "nom")),
    determiners=_plain(
        """il|lo|l' i|gli la|l' le, un|uno - una|un' -, questo questi questa queste,
        nessun|nessuno - nessuna -, tutto tutti tutta tutte, ogni - ogni -,"""
        + ",".join(
            f"{p}l|{p}llo|{p}ll' {p}i|{p}gli {p}lla|{p}ll' {p}lle"
            for p in ("de", "a", "da", "ne", "su")
        )
    ),
    adjectives=_rows("ico ici ica iche, o i a e, e i e i"),
    adjective=r"^nuov|..(at|it|ut|iv|ic|os|id)[oaie]$",
    copulas="è sono essere sarà viene vengono deve può non già troppo",
    contractions=(
        (rf"\b(?:il|la) {_VOWEL}", "l'"),
        (rf"\b(de|a|da|ne|su)l(?:la)? {_VOWEL}", r"\1ll'"),
        (rf"\buna {_VOWEL}", "un'"),
        (rf"\b(de|a|da|ne|su)?i (?:{_VOWEL}|{_LO})", r"\1gli "),
        (rf"\bil {_LO}", "lo "),
        (rf"\b(de|a|da|ne|su)l {_LO}", r"\1llo "),
        (rf"\b(un|nessun) {_LO}", r"\1o "),
    ),
    is_head_first=True,
)

DUTCH = Paradigms(
    nominal="en s 's n e",
    verbal="en t d de te den ten",
    cells=_cells("c n", "sg pl"),
    genders=(("(je|ment|um|isme|sel|aat)$|^(ge|be|ver)...?.?$", "n"), ("", "c")),
    inflections=(
        ("pl", (("(?<=e[lrnm]|e)$", "s"), ("(?<=[aiouy])$", "'s"), ("(?<![aeiouy])$", "en"))),
    ),
    determiners=(
        *product(_rows("de de het de, deze deze dit deze, die die dat die"), [0]),
        *product(
            _rows("een - een -, geen geen geen geen, elke - elk -, welke welke welk welke"), [1]
        ),
    ),
    adjectives=_rows("e e e e, e e - e"),
    relatives=_rows("die die dat die"),
    linking=(("(?<=ing|heid|teit)$", "s"), ("$", "|s")),
    participle=("ge", r"^(be|er|ge|her|ont|ver)"),
)

ENGLISH = Paradigms(
    nominal="s es y ies",
    inflections=(("pl", (("(?<![aeiou])y$", "ies"), ("(?<=[sxz]|[cs]h)$", "es"), ("$", "s"))),),
    determiners=_plain("a|an -, the the, this these, each -, your your"),
    contractions=((r"\b(a) (?=[aeio]|un(?!i)|up|hour)", r"\1n "),),
)

_GUESSED, _UNINFLECTED = Paradigms(), Paradigms(nominal="")
_BY_CODE = {
    "de": GERMAN,
    "en": ENGLISH,
    "es": SPANISH,
    "fr": FRENCH,
    "it": ITALIAN,
    "nl": DUTCH,
    "pt": PORTUGUESE,
    **dict.fromkeys("da et fi hu is nb nn no sv".split(), Paradigms(linking=(("$", "|s"),))),
}


def paradigms_of(language: Language) -> Paradigms:
    return _BY_CODE.get(language.code, _GUESSED if language.uses_spaces else _UNINFLECTED)
