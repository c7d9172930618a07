"""The options that several commands share."""

from pathlib import Path

from sartor.cli.arguments.parsing import (
    Option,
    encoding,
    listed,
    names,
    natural,
    negation,
    number,
    option,
    path,
    repeated,
    section,
    together,
)
from sartor.research.recipe import COVERAGES, NAMES, SIMILARITIES

OUTPUT = path("-o --output OUT", "default: standard output")
REPORT_FOLDER = path("-o --output DIR", "for the report; run again to resume", required=True)
ORIGIN = repeated(
    "--origin", "only pairs with this label, or from this file or folder; may be repeated"
)
GLOSSARY = repeated(
    "--glossary FILE", "terms to use: TBX, CSV, TSV or XLSX; may be repeated", type=Path
)
ENCODING = option("--encoding", "of the files, if it is guessed wrongly", type=encoding)
READING = together(
    option("--from LANGUAGE", "such as en; not needed if the files say", dest="source"),
    option("--to LANGUAGE", "such as de, pt-BR or zh-Hant", dest="target"),
    option(
        "--columns",
        "the language of each column of a table, such as de,en; - skips one",
        type=names,
        default=[],
    ),
    ENCODING,
)
TUNING = together(
    path("--dev FILE", "pairs to hold out; default: some of the memory"),
    option("--seed N", "for all that is drawn (default: 0)", type=natural, default=0),
)
FILTER = section(
    "which rules to keep",
    listed("--drop ROLES", "some of LPR,RR,SDR,TDR,SBDR,CR1NT,CR2NT"),
    option("--configuration --config NAME", "one of CR, +SDR, +TDR, +BDR, -SBDR and ALL"),
    listed("--drop-patterns LETTERS", "some of a,b,c,d", dest="patterns"),
    number("--min-count N", "drop rules seen less often"),
)
FILTER_OPTIONS = "drop", "configuration", "patterns", "min_count"
HARDWARE = together(
    option("--device", "default: cuda if present", choices=["cpu", "cuda"]),
    option("--precision", "default: the fastest here", choices=["float32", "bfloat16", "int8"]),
)
RECIPE = section(
    "what a sentence learns from",
    option("--recipe", "paper: one pass of Adadelta over all weights", dest="name", choices=NAMES),
    option("--similarity", "default: levenshtein", choices=SIMILARITIES),
    option("--threshold S", "a best match below it is far (default: 0.4)", type=float),
    option("--near-pairs N", "if it is not (the paper: 1)", type=natural),
    option("--far-pairs N", "if it is (the paper: 128)", type=natural),
    option(
        "--coverage", "if it is, take pairs that show its phrases, or its rules", choices=COVERAGES
    ),
    path("--phrase-table FILE", "in Moses' format"),
    negation(
        "--no-grammar",
        "build no grammar from the memory, and do without its hypotheses",
        dest="grammar",
    ),
)


def memory_options(*, required: bool = False) -> Option:
    about = "a store, or a file or folder of pairs; may be repeated, the first having priority"
    return together(repeated("-m --memory", about, type=Path, required=required), ORIGIN, READING)


def model_options(*, several: bool = False) -> Option:
    about = "a name on the Hugging Face hub, or a folder; default: the best to be had"
    of_several = f"{about}; repeat it for folders that were trained for different languages"
    return together(
        GLOSSARY,
        path("--protect FILE", "regular expressions, one a line, for text that must stay as it is"),
        option(
            "--formality",
            "how the reader is addressed (default: as in the memory)",
            choices=["formal", "informal"],
            type=str.lower,
        ),
        repeated("--model MODEL", of_several, dest="models")
        if several
        else option("--model", about),
        negation("--no-trained", "do without the store's trained model", dest="uses_trained"),
        option(
            "--effort",
            "how much work a sentence gets (default: normal)",
            choices=["fast", "normal", "best"],
            default="normal",
            type=str.lower,
        ),
        number("--beam N", "the least beam width (default: 1)", default=1),
        option(
            "--workers N",
            "processes that translate; with 1, this one does (default: by cores and memory)",
            type=natural,
        ),
        HARDWARE,
    )
