"""The commands and their options."""

from sartor.cli.arguments.grammar import GRAMMAR_ACTIONS
from sartor.cli.arguments.memory import MEMORY_ACTIONS
from sartor.cli.arguments.options import (
    FILTER,
    GLOSSARY,
    HARDWARE,
    RECIPE,
    REPORT_FOLDER,
    TUNING,
    memory_options,
    model_options,
)
from sartor.cli.arguments.parsing import (
    ActionParser,
    CommandParser,
    Parser,
    ShowVersion,
    amount,
    command,
    commands,
    flag,
    listed,
    natural,
    negation,
    number,
    option,
    path,
    positive,
    repeated,
    section,
    share,
    together,
)

_TEST = together(
    path("test TEST", "pairs; default: a sample of the memory", nargs="?"),
    memory_options(required=True),
    model_options(),
)

_REDO_FUZZY = flag("--redo-fuzzy", "also take fuzzy, draft and needs-review units")

COMMANDS = [
    command(
        "translate",
        "translate files and folders, or each line of standard input",
        path("paths PATH", "default: the files of sartor.toml, or else standard input", nargs="*"),
        option(
            "-o --output OUT",
            "default: standard output; for several, a pattern such as 'out/{lang}/{path}'",
        ),
        flag("--redo", "translate again what Sartor has translated before"),
        flag("--accept-outdated", "people's translations still hold for their changed sources"),
        flag("--dry-run", "say what would be done"),
        flag("--strict", "exit with 3 if there is any warning"),
        flag("--json", "one object a segment, with its confidence, warnings and matches"),
        negation("--no-adapt", "use the memory for exact matches only", dest="adapt"),
        flag("--in-place", "write the translation over its file"),
        _REDO_FUZZY,
        option(
            "--min-confidence C",
            "leave less sure segments untranslated; from 0 to 1",
            type=share,
            default=0.0,
        ),
        option("--cluster ADDRESS", "translate on Ray: local, HOST:PORT or ray://HOST:PORT"),
        memory_options(),
        model_options(),
        RECIPE,
    ),
    command(
        "merge",
        "turn a reviewed XLIFF file back into the document that Sartor made it of",
        path("file FILE"),
        path("-o --output OUT", "in the original's format", required=True),
        path("-m --memory STORE", "that learns the confirmed segments", dest="store"),
        option("--origin LABEL", "for those, such as the client"),
    ),
    command(
        "check",
        "check the translations in a bilingual file; exits with 3 if any has a warning",
        path("file FILE", "such as PO, XLIFF or TMX"),
        flag("--json", "one object a faulty pair"),
        listed("--skip CHECKS", "some of codes,numbers,terms,omissions,negations,consistency"),
        GLOSSARY,
        memory_options(),
    ),
    command(
        "analyze",
        "count a job's segments and words by match band",
        path("paths PATH", "files to translate, or folders of them", nargs="+"),
        flag("--json", "the counts as one object"),
        _REDO_FUZZY,
        memory_options(),
    ),
    command(
        "evaluate",
        "measure what Sartor gains on your own memory",
        number("-n", "the first N pairs of TEST (default: all), or a sample of N (200)"),
        flag("--json", "the figures as one object"),
        path("--report OUT.html", "a page with plots and sentences"),
        flag("--online", "also replay the pairs in order, learning each after its sentence"),
        _TEST,
        RECIPE,
    ),
    command(
        "memory",
        "keep pairs in a store: add, search, check, export, remove, terms, info",
        commands("action", ActionParser, *MEMORY_ACTIONS),
    ),
    command(
        "serve",
        "serve translators' tools, and a workbench in the browser",
        option("--port N", "default: 8500", type=natural, default=8500),
        option("--host ADDRESS", "default: this machine only", default="127.0.0.1"),
        repeated("--allow-host NAME", "a name by which clients reach the server; may be repeated"),
        option("--api-key KEY", "that clients must send; default: $SARTOR_API_KEY"),
        memory_options(required=True),
        model_options(several=True),
        RECIPE,
    ),
    command(
        "train",
        "train a model on a memory",
        option(
            "--kind",
            "a pretrained model trained further (default), a grammar, or a network from scratch",
            choices=["tuned", "hiero", "rnnsearch"],
            default="tuned",
        ),
        path("-o --output DIR", "the model's folder; default: it becomes the store's own model"),
        flag("--redo", "with no -o: start again, and do not go on from the store's model"),
        TUNING,
        memory_options(required=True),
        section(
            "tuned and rnnsearch",
            option("--model", "for tuned: the one to start from; default: the best to be had"),
            option("--size", "for rnnsearch (default: small)", choices=["small", "paper"]),
            option("--minutes N", "stop by then", type=amount),
            option("--epochs N", "or after so many passes", type=amount),
            HARDWARE,
        ),
        section(
            "hiero",
            path(
                "--monolingual FILE",
                "more text in the target language, a sentence a line; may be repeated",
                action="append",
            ),
        ),
        FILTER,
    ),
    command(
        "study",
        "repeat the experiments of Li, Zhang and Zong on a corpus",
        REPORT_FOLDER,
        number("-n", "sentences in each band (default: 200)", default=200),
        option(
            "--counts N,N",
            "numbers of pairs to learn from (default: 1,4,16,128)",
            type=lambda text: list(map(positive, text.split(","))),
        ),
        _TEST,
    ),
    command(
        "grammar",
        "tools for hierarchical phrase-based grammars",
        commands("action", ActionParser, *GRAMMAR_ACTIONS),
    ),
]


def build_parser() -> Parser:
    parser = Parser(
        prog="sartor",
        description="Machine translation that translates the way your translation memory does.",
    )
    parser.add_argument("--version", action=ShowVersion, nargs=0, help="show the version and exit")
    parser.set_defaults(adapt=True, model=None)  # for the commands that lack these options
    commands("command", CommandParser, *COMMANDS)(parser)
    return parser
