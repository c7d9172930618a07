"""The commands and their options."""

from pathlib import Path

from sartor.cli.arguments.grammar import add_grammar_actions
from sartor.cli.arguments.memory import add_memory_actions
from sartor.cli.arguments.options import (
    Parser,
    TerseParser,
    filter_options,
    memory_options,
    model_options,
    positive,
    tuning_options,
)


def build_parser() -> Parser:
    parser = TerseParser(
        prog="sartor",
        description="Machine translation that translates the way your translation memory does.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> Parser:
        return commands.add_parser(name, help=summary, description=summary)

    _translate(command("translate", "translate a file, or each line of standard input"))
    _evaluate(command("evaluate", "measure what Sartor gains on your own memory"))
    add_memory_actions(
        command("memory", "keep pairs in a store: add, search, export, remove, info")
    )
    _train(command("train", "train a model on a memory"))
    add_grammar_actions(command("grammar", "tools for hierarchical phrase-based grammars"))
    return parser


def _translate(parser: Parser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="default: standard input"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="default: standard output")
    parser.add_argument(
        "--json", action="store_true", help="one object a segment, with matches and warnings"
    )
    parser.add_argument(
        "--no-adapt",
        dest="adapt",
        action="store_false",
        help="use the memory for exact matches only",
    )
    parser.add_argument("--in-place", action="store_true", help="write the translation over FILE")
    parser.add_argument(
        "--redo-fuzzy",
        action="store_true",
        help="also translate fuzzy, draft and needs-review units",
    )
    memory_options(parser)
    model_options(parser)


def _evaluate(parser: Parser) -> None:
    parser.add_argument(
        "test", nargs="?", type=Path, metavar="TEST", help="pairs; default: a sample of the memory"
    )
    parser.add_argument(
        "-n", type=positive, help="the first N pairs of TEST (default: all), or a sample of N (200)"
    )
    parser.add_argument("--json", action="store_true", help="the figures as one object")
    parser.set_defaults(adapt=True)
    memory_options(parser, required=True)
    model_options(parser)


def _train(parser: Parser) -> None:
    parser.add_argument(
        "--kind",
        choices=["hiero"],
        required=True,
        help="hiero: a grammar, with no pretrained model",
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="the model's folder"
    )
    parser.add_argument(
        "--monolingual",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="more text in the target language, a sentence a line; may be repeated",
    )
    tuning_options(parser)
    memory_options(parser, required=True)
    filter_options(parser)
