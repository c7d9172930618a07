"""What the commands have in common."""

import argparse
import math
from pathlib import Path
from typing import Any, NoReturn

from sartor.research.recipe import COVERAGES, NAMES, SIMILARITIES

Parser = argparse.ArgumentParser


class TerseParser(Parser):
    def _parse_optional(self, text: str) -> Any:
        """The configuration `-SBDR` is a value, though it looks like an option."""
        return None if text.upper() == "-SBDR" else super()._parse_optional(text)

    def _get_value(self, action: argparse.Action, text: str) -> Any:
        """A blank is mostly an unset variable, and would mean the current folder or everything."""
        if not text.strip() and action.nargs != argparse.PARSER:
            raise argparse.ArgumentError(action, "must not be blank")
        return super()._get_value(action, text)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


class ActionParser(TerseParser):
    """Lets options stand between STORE and an optional TEXT, which argparse alone does not."""

    _is_mixing = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self._is_mixing or "--" in args:
            return super().parse_known_args(args, namespace)
        self._is_mixing = True  # that method calls this one
        return self.parse_known_intermixed_args(args, namespace)


def origin_option(parser: Parser) -> None:
    parser.add_argument(
        "--origin",
        action="append",
        default=[],
        help="only pairs with this label, or from this file or folder; may be repeated",
    )


def memory_options(parser: Parser, *, required: bool = False) -> None:
    parser.add_argument(
        "-m",
        "--memory",
        action="append",
        default=[],
        required=required,
        type=Path,
        help="a store, or a file or folder of pairs; may be repeated, the first having priority",
    )
    origin_option(parser)
    language_options(parser)
    reading_options(parser)


def language_options(parser: Parser) -> None:
    parser.add_argument(
        "--from", dest="source", metavar="LANGUAGE", help="such as en; not needed if the files say"
    )
    parser.add_argument(
        "--to", dest="target", metavar="LANGUAGE", help="such as de, pt-BR or zh-Hant"
    )


def reading_options(parser: Parser) -> None:
    parser.add_argument(
        "--columns",
        type=_names,
        default=[],
        help="the language of each column of a table, such as de,en; - skips one",
    )
    encoding_option(parser)


def encoding_option(parser: Parser) -> None:
    parser.add_argument("--encoding", type=encoding, help="of the files, if it is guessed wrongly")


def tuning_options(parser: Parser) -> None:
    parser.add_argument(
        "--dev", type=Path, metavar="FILE", help="pairs to hold out; default: some of the memory"
    )
    parser.add_argument(
        "--seed", type=natural, default=0, metavar="N", help="for all that is drawn (default: 0)"
    )


def filter_options(parser: Parser) -> None:
    group = parser.add_argument_group("which rules to keep")
    group.add_argument(
        "--drop",
        type=_names,
        action="extend",
        metavar="ROLES",
        help="some of LPR,RR,SDR,TDR,SBDR,CR1NT,CR2NT",
    )
    group.add_argument(
        "--configuration",
        "--config",
        metavar="NAME",
        help="one of CR, +SDR, +TDR, +BDR, -SBDR and ALL",
    )
    group.add_argument(
        "--drop-patterns",
        dest="patterns",
        type=_names,
        action="extend",
        metavar="LETTERS",
        help="some of a,b,c,d",
    )
    group.add_argument("--min-count", type=positive, metavar="N", help="drop rules seen less often")


def model_options(parser: Parser, *, several: bool = False) -> None:
    parser.add_argument(
        "--glossary",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="terms to use: TBX, CSV, TSV or XLSX; may be repeated",
    )
    about = "a name on the Hugging Face hub, or a folder; default: the best to be had"
    if several:
        about += "; repeat it for folders that were trained for different languages"
        parser.add_argument(
            "--model", dest="models", action="append", default=[], metavar="MODEL", help=about
        )
    else:
        parser.add_argument("--model", help=about)
    parser.add_argument(
        "--effort",
        choices=["fast", "normal", "best"],
        default="normal",
        type=str.lower,
        help="how much work a sentence gets (default: normal)",
    )
    parser.add_argument(
        "--beam", type=positive, default=1, metavar="N", help="beam width (default: 1, greedy)"
    )
    parser.add_argument(
        "--workers",
        type=natural,
        metavar="N",
        help="processes that translate; with 1, this one does (default: by cores and memory)",
    )
    hardware_options(parser)


def recipe_options(parser: Parser) -> None:
    group = parser.add_argument_group("what a sentence learns from")
    group.add_argument(
        "--recipe", dest="name", choices=NAMES, help="paper: one pass of Adadelta over all weights"
    )
    group.add_argument("--similarity", choices=SIMILARITIES, help="default: levenshtein")
    group.add_argument(
        "--threshold", type=float, metavar="S", help="a best match below it is far (default: 0.4)"
    )
    group.add_argument(
        "--near-pairs", type=natural, metavar="N", help="if it is not (the paper: 1)"
    )
    group.add_argument("--far-pairs", type=natural, metavar="N", help="if it is (the paper: 128)")
    group.add_argument(
        "--coverage",
        choices=COVERAGES,
        help="if it is, take pairs that show its phrases, or its rules",
    )
    group.add_argument("--phrase-table", type=Path, metavar="FILE", help="in Moses' format")
    group.add_argument(
        "--no-grammar",
        dest="grammar",
        action="store_false",
        help="build no grammar from the memory, and do without its drafts",
    )


def report_folder_option(parser: Parser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="DIR",
        help="for the report; run again to resume",
    )


def hardware_options(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--device", choices=["cpu", "cuda"], help="default: cuda if present")
    parser.add_argument(
        "--precision", choices=["float32", "bfloat16"], help="default: bfloat16 where it is fast"
    )


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is less than 1")
    return int(text)


def amount(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a number over 0")
    return float(text)


def natural(text: str) -> int:
    if int(text) < 0:
        raise argparse.ArgumentTypeError(f"{text} is less than 0")
    return int(text)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"{name} is not a known encoding") from None
    return name
