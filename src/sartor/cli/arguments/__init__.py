"""The commands and their options."""

from pathlib import Path

from sartor.cli.arguments.grammar import add_grammar_actions
from sartor.cli.arguments.memory import add_memory_actions
from sartor.cli.arguments.options import (
    Parser,
    TerseParser,
    amount,
    filter_options,
    hardware_options,
    memory_options,
    model_options,
    natural,
    positive,
    recipe_options,
    report_folder_option,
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
    _serve(command("serve", "serve translators' tools, and a workbench in the browser"))
    _train(command("train", "train a model on a memory"))
    _study(command("study", "repeat the experiments of Li, Zhang and Zong on a corpus"))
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
    recipe_options(parser)


def _evaluate(parser: Parser) -> None:
    parser.add_argument(
        "-n", type=positive, help="the first N pairs of TEST (default: all), or a sample of N (200)"
    )
    parser.add_argument("--json", action="store_true", help="the figures as one object")
    parser.add_argument(
        "--report", type=Path, metavar="OUT.html", help="a page with plots and sentences"
    )
    parser.add_argument(
        "--online",
        action="store_true",
        help="also replay the pairs in order, learning each after its sentence",
    )
    _test_options(parser)
    recipe_options(parser)


def _serve(parser: Parser) -> None:
    parser.add_argument("--port", type=natural, default=8500, metavar="N", help="default: 8500")
    parser.add_argument(
        "--host", default="127.0.0.1", metavar="ADDRESS", help="default: this machine only"
    )
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="a name by which clients reach the server; may be repeated",
    )
    parser.add_argument(
        "--api-key", metavar="KEY", help="that clients must send; default: $SARTOR_API_KEY"
    )
    parser.set_defaults(adapt=True)
    memory_options(parser, required=True)
    model_options(parser, several=True)
    recipe_options(parser)


def _study(parser: Parser) -> None:
    report_folder_option(parser)
    parser.add_argument(
        "-n", type=positive, default=200, help="sentences in each band (default: 200)"
    )
    parser.add_argument(
        "--counts",
        type=lambda text: list(map(positive, text.split(","))),
        metavar="N,N",
        help="numbers of pairs to learn from (default: 1,4,16,128)",
    )
    _test_options(parser)


def _test_options(parser: Parser) -> None:
    parser.add_argument(
        "test", nargs="?", type=Path, metavar="TEST", help="pairs; default: a sample of the memory"
    )
    parser.set_defaults(adapt=True)
    memory_options(parser, required=True)
    model_options(parser)


def _train(parser: Parser) -> None:
    parser.add_argument(
        "--kind",
        choices=["tuned", "hiero", "rnnsearch"],
        default="tuned",
        help="a pretrained model trained further (default), a grammar, or a network from scratch",
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="the model's folder"
    )
    tuning_options(parser)
    memory_options(parser, required=True)

    neural = parser.add_argument_group("tuned and rnnsearch")
    neural.add_argument(
        "--model", help="for tuned: the one to start from; default: the best to be had"
    )
    neural.add_argument("--size", choices=["small", "paper"], help="for rnnsearch (default: small)")
    neural.add_argument("--minutes", type=amount, metavar="N", help="stop by then")
    neural.add_argument("--epochs", type=amount, metavar="N", help="or after so many passes")
    hardware_options(neural)

    parser.add_argument_group("hiero").add_argument(
        "--monolingual",
        action="append",
        type=Path,
        metavar="FILE",
        help="more text in the target language, a sentence a line; may be repeated",
    )
    filter_options(parser)
