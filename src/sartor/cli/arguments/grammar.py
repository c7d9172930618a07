"""The actions of `sartor grammar`."""

from sartor.cli.arguments.options import (
    ENCODING,
    FILTER,
    OUTPUT,
    REPORT_FOLDER,
    TUNING,
    memory_options,
)
from sartor.cli.arguments.parsing import command, flag, number, one_of, option, path, together

_SPAN = number("--span N", "source words under a rule (default: 10)", default=10)
_PAIRS = together(
    path("pairs PAIRS", "files of pairs, or use -m", nargs="*"),
    flag("--tokenized --tokenised", "a line has a tokenised source, a tab and a tokenised target"),
    OUTPUT,
    memory_options(),
)

GRAMMAR_ACTIONS = [
    command("tokenize", "cut each line of standard input into lower-case tokens", ENCODING),
    command("align", "link the words of each pair", _PAIRS),
    command(
        "extract",
        "write a grammar, whole or for some sentences",
        _PAIRS,
        path("--for --sentences FILE", "only the rules that its lines can use", dest="sentences"),
        _SPAN,
        number("--target-span N", "likewise (default: 10)", default=10),
        number("--symbols N", "on a source side (default: 5)", default=5),
        flag("--loose", "let a rule start and end with unlinked source words"),
        FILTER,
    ),
    command(
        "lm",
        "estimate a modified Kneser-Ney language model, and write it as ARPA",
        path("texts TEXT", "a sentence a line", nargs="+"),
        number("--order N", "default: 5", default=5),
        flag("--tokenized --tokenised", "take the words between spaces as they are"),
        OUTPUT,
        ENCODING,
    ),
    command(
        "decode",
        "translate each tokenised line of standard input with a grammar",
        path("--grammar G", required=True),
        path("--weights W", "a name and a value a line; default: Sartor's own"),
        path("--lm", "an ARPA file; default: no language model"),
        number("--pop-limit N", "for each span (default: 100)", default=100),
        number("--k-best N", "different translations of each line", default=1),
        flag("--derivation", "add each translation's tree"),
        number("--threads N", "default: all cores"),
        _SPAN,
        ENCODING,
        FILTER,
    ),
    command(
        "roles",
        "count a grammar's rules by role, discontinuity and pattern",
        path("grammar G"),
        one_of(
            flag("--each", "each rule's role, a line a rule"),
            flag("--json", "the counts as one object"),
        ),
    ),
    command(
        "filter", "copy a grammar without some of its rules", path("grammar G"), OUTPUT, FILTER
    ),
    command(
        "ablate",
        "measure what each kind of rule is worth on a corpus",
        REPORT_FOLDER,
        path("--test FILE", "pairs to score; default: some of the memory"),
        number("--runs N", "tunings of each filter (default: 3)", default=3),
        option(
            "--only",
            "this table; may be repeated",
            action="append",
            choices=["configurations", "roles", "patterns"],
        ),
        TUNING,
        memory_options(required=True),
    ),
    command(
        "lookup",
        "show how a memory translates a phrase",
        option("phrase PHRASE", "with X for a gap, as in 'take X into account'"),
        number("-n", "how many translations (default: 10)", default=10),
        flag("--json", "as one object"),
        memory_options(required=True),
    ),
]
