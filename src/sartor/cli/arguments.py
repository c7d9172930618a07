"""The commands and their options."""

import argparse
from pathlib import Path
from typing import Any, NoReturn

Parser = argparse.ArgumentParser


class _TerseParser(Parser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


class _ActionParser(_TerseParser):
    """Lets options stand between STORE and an optional TEXT, which argparse alone does not."""

    _is_mixing = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self._is_mixing or "--" in args:
            return super().parse_known_args(args, namespace)
        self._is_mixing = True  # that method calls this one
        return self.parse_known_intermixed_args(args, namespace)


def build_parser() -> Parser:
    parser = _TerseParser(
        prog="sartor",
        description="Machine translation that translates the way your translation memory does.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> Parser:
        return commands.add_parser(name, help=summary, description=summary)

    _translate(command("translate", "translate a file, or each line of standard input"))
    _evaluate(command("evaluate", "measure what Sartor gains on your own memory"))
    _memory(command("memory", "keep pairs in a store: add, search, export, remove, info"))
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
    _memory_options(parser)
    _model_options(parser)


def _evaluate(parser: Parser) -> None:
    parser.add_argument(
        "test", nargs="?", type=Path, metavar="TEST", help="pairs; default: a sample of the memory"
    )
    parser.add_argument(
        "-n", type=positive, help="the first N pairs of TEST (default: all), or a sample of N (200)"
    )
    parser.add_argument("--json", action="store_true", help="the figures as one object")
    parser.set_defaults(adapt=True)
    _memory_options(parser, required=True)
    _model_options(parser)


def _memory(parser: Parser) -> None:
    actions = parser.add_subparsers(
        dest="action", required=True, metavar="ACTION", parser_class=_ActionParser
    )

    def action(name: str, summary: str) -> Parser:
        added = actions.add_parser(name, help=summary, description=summary)
        added.add_argument("store", type=Path, metavar="STORE", help="such as client.sartor")
        _language_options(added)
        _reading_options(added)
        if name != "add":
            _origin_option(added)
        return added

    add = action("add", "put the pairs of files or folders into a store, making it if need be")
    add.add_argument("files", nargs="+", type=Path, metavar="FILE")
    add.add_argument(
        "--origin", metavar="LABEL", help="such as the client; default: the file's path"
    )
    add.add_argument("--aligned", action="store_true", help="two text files, aligned line by line")

    search = action("search", "show similar pairs, with the differences marked")
    search.add_argument(
        "text", nargs="?", metavar="TEXT", help="default: each line of standard input"
    )
    search.add_argument(
        "-n", type=positive, help="how many pairs (default: 5, or 20 in a concordance)"
    )
    search.add_argument(
        "--concordance", action="store_true", help="pairs that contain TEXT, on either side"
    )
    search.add_argument("--json", action="store_true", help="one object a text, with its matches")

    export = action("export", "write the pairs to a file")
    export.add_argument("output", type=Path, metavar="OUT", help="ending in .tmx or .tsv")

    remove = action("remove", "erase the pairs that meet all that is given")
    remove.add_argument(
        "texts", nargs="*", metavar="TEXT", help="a whole source or target, or both"
    )
    remove.add_argument(
        "--containing", default="", metavar="PHRASE", help="on either side, in any case"
    )

    action("info", "count the pairs by languages and origin").add_argument(
        "--json", action="store_true"
    )


def _origin_option(parser: Parser) -> None:
    parser.add_argument(
        "--origin",
        action="append",
        default=[],
        help="only pairs with this label, or from this file or folder; may be repeated",
    )


def _memory_options(parser: Parser, *, required: bool = False) -> None:
    parser.add_argument(
        "-m",
        "--memory",
        action="append",
        default=[],
        required=required,
        type=Path,
        help="a store, or a file or folder of pairs; may be repeated, the first having priority",
    )
    _origin_option(parser)
    parser.add_argument(
        "--glossary",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="terms to use: TBX, CSV, TSV or XLSX; may be repeated",
    )
    _language_options(parser)
    _reading_options(parser)


def _language_options(parser: Parser) -> None:
    parser.add_argument(
        "--from", dest="source", metavar="LANGUAGE", help="such as en; not needed if the files say"
    )
    parser.add_argument(
        "--to", dest="target", metavar="LANGUAGE", help="such as de, pt-BR or zh-Hant"
    )


def _reading_options(parser: Parser) -> None:
    parser.add_argument(
        "--columns",
        type=lambda text: [name.strip() for name in text.split(",")],
        default=[],
        help="the language of each column of a table, such as de,en; - skips one",
    )
    parser.add_argument("--encoding", type=encoding, help="of the files, if it is guessed wrongly")


def _model_options(parser: Parser) -> None:
    parser.add_argument(
        "--model", help="a name on the Hugging Face hub, or a folder; default: the best to be had"
    )
    parser.add_argument(
        "--beam", type=positive, default=1, metavar="N", help="beam width (default: 1, greedy)"
    )
    parser.add_argument("--device", choices=["cpu", "cuda"], help="default: cuda if present")
    parser.add_argument(
        "--precision", choices=["float32", "bfloat16"], help="default: bfloat16 where it is fast"
    )


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is less than 1")
    return int(text)


def encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"{name} is not a known encoding") from None
    return name
