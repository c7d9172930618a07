"""The actions of `sartor grammar`."""

from pathlib import Path

from sartor.cli.arguments.options import (
    ActionParser,
    Parser,
    encoding_option,
    filter_options,
    memory_options,
    positive,
    report_folder_option,
    tuning_options,
)


def add_grammar_actions(parser: Parser) -> None:
    actions = parser.add_subparsers(
        dest="action", required=True, metavar="ACTION", parser_class=ActionParser
    )

    def action(name: str, summary: str) -> Parser:
        return actions.add_parser(name, help=summary, description=summary)

    encoding_option(action("tokenize", "cut each line of standard input into lower-case tokens"))
    _pairs(action("align", "link the words of each pair"))
    _extract(action("extract", "write a grammar, whole or for some sentences"))
    _lm(action("lm", "estimate a modified Kneser-Ney language model, and write it as ARPA"))
    _decode(action("decode", "translate each tokenised line of standard input with a grammar"))
    _roles(action("roles", "count a grammar's rules by role, discontinuity and pattern"))
    _filter(action("filter", "copy a grammar without some of its rules"))
    _ablate(action("ablate", "measure what each kind of rule is worth on a corpus"))
    _lookup(action("lookup", "show how a memory translates a phrase"))


def _pairs(parser: Parser) -> None:
    parser.add_argument(
        "pairs", nargs="*", type=Path, metavar="PAIRS", help="files of pairs, or use -m"
    )
    _tokenized_option(parser, "a line has a tokenised source, a tab and a tokenised target")
    _output_option(parser)
    memory_options(parser)


def _extract(parser: Parser) -> None:
    _pairs(parser)
    parser.add_argument(
        "--for",
        "--sentences",
        dest="sentences",
        type=Path,
        metavar="FILE",
        help="only the rules that its lines can use",
    )
    _span_option(parser)
    parser.add_argument(
        "--target-span", type=positive, default=10, metavar="N", help="likewise (default: 10)"
    )
    parser.add_argument(
        "--symbols", type=positive, default=5, metavar="N", help="on a source side (default: 5)"
    )
    parser.add_argument(
        "--loose", action="store_true", help="let a rule start and end with unlinked source words"
    )
    filter_options(parser)


def _lm(parser: Parser) -> None:
    parser.add_argument("texts", nargs="+", type=Path, metavar="TEXT", help="a sentence a line")
    parser.add_argument("--order", type=positive, default=5, metavar="N", help="default: 5")
    _tokenized_option(parser, "take the words between spaces as they are")
    _output_option(parser)
    encoding_option(parser)


def _decode(parser: Parser) -> None:
    parser.add_argument("--grammar", type=Path, required=True, metavar="G")
    parser.add_argument(
        "--weights", type=Path, metavar="W", help="a name and a value a line; default: Sartor's own"
    )
    parser.add_argument("--lm", type=Path, help="an ARPA file; default: no language model")
    parser.add_argument(
        "--pop-limit", type=positive, default=100, metavar="N", help="for each span (default: 100)"
    )
    parser.add_argument(
        "--k-best",
        type=positive,
        default=1,
        metavar="N",
        help="different translations of each line",
    )
    parser.add_argument("--derivation", action="store_true", help="add each translation's tree")
    parser.add_argument("--threads", type=positive, metavar="N", help="default: all cores")
    _span_option(parser)
    encoding_option(parser)
    filter_options(parser)


def _roles(parser: Parser) -> None:
    parser.add_argument("grammar", type=Path, metavar="G")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--each", action="store_true", help="each rule's role, a line a rule")
    form.add_argument("--json", action="store_true", help="the counts as one object")


def _filter(parser: Parser) -> None:
    parser.add_argument("grammar", type=Path, metavar="G")
    _output_option(parser)
    filter_options(parser)


def _ablate(parser: Parser) -> None:
    report_folder_option(parser)
    parser.add_argument(
        "--test", type=Path, metavar="FILE", help="pairs to score; default: some of the memory"
    )
    parser.add_argument(
        "--runs", type=positive, default=3, metavar="N", help="tunings of each filter (default: 3)"
    )
    parser.add_argument(
        "--only",
        action="append",
        choices=["configurations", "roles", "patterns"],
        help="this table; may be repeated",
    )
    tuning_options(parser)
    memory_options(parser, required=True)


def _lookup(parser: Parser) -> None:
    parser.add_argument(
        "phrase", metavar="PHRASE", help="with X for a gap, as in 'take X into account'"
    )
    parser.add_argument("-n", type=positive, default=10, help="how many translations (default: 10)")
    parser.add_argument("--json", action="store_true", help="as one object")
    memory_options(parser, required=True)


def _span_option(parser: Parser) -> None:
    parser.add_argument(
        "--span",
        type=positive,
        default=10,
        metavar="N",
        help="source words under a rule (default: 10)",
    )


def _tokenized_option(parser: Parser, meaning: str) -> None:
    parser.add_argument("--tokenized", "--tokenised", action="store_true", help=meaning)


def _output_option(parser: Parser) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="default: standard output")
