"""`sartor train`."""

import time
from argparse import Namespace
from collections.abc import Iterator

from sartor.cli.display import say, share_bar
from sartor.cli.opening import open_memory, open_pairs
from sartor.engines.model_folder import refuse_to_fill
from sartor.errors import SartorError
from sartor.formats.text_files import open_text, read_lines
from sartor.memory.memory import Memory
from sartor.text.inline.masking import Pair
from sartor.text.languages import Language
from sartor.training import Training, train_hiero, train_rnnsearch, train_tuned

_KINDS = {  # of the options that are not for all
    "model": ["tuned"],
    "size": ["rnnsearch"],
    **{name: ["tuned", "rnnsearch"] for name in ("minutes", "epochs", "device", "precision")},
    **{
        name: ["hiero"]
        for name in ("monolingual", "drop", "configuration", "patterns", "min_count")
    },
}


def run(arguments: Namespace) -> None:
    start = time.perf_counter()
    for name, kinds in _KINDS.items():
        if getattr(arguments, name) is not None and arguments.kind not in kinds:
            option = name.replace("_", "-").replace("patterns", "drop-patterns")
            raise SartorError(f"--{option} is for --kind {' or '.join(kinds)}")
    refuse_to_fill(arguments.output)
    memory = open_memory(arguments, *arguments.memory)
    dev = open_pairs(arguments, arguments.dev, memory) if arguments.dev else None
    (_train_hiero if arguments.kind == "hiero" else _train_neural)(arguments, memory, dev)
    seconds = time.perf_counter() - start
    say(f"Trained in {seconds:.0f} s. Translate with --model {arguments.output}")


def _train_neural(arguments: Namespace, memory: Memory, dev: list[Pair] | None) -> None:
    with share_bar("Training") as watch:
        names = "minutes", "epochs", "seed", "device", "precision"
        training = Training(**{name: getattr(arguments, name) for name in names}, watch=watch)
        if arguments.kind == "tuned":
            train_tuned(memory, arguments.output, model=arguments.model, dev=dev, training=training)
        else:
            size = arguments.size or "small"
            train_rnnsearch(memory, arguments.output, size=size, dev=dev, training=training)


def _train_hiero(arguments: Namespace, memory: Memory, dev: list[Pair] | None) -> None:
    from sartor.cli.grammar.options import filter_of  # loads numba

    train_hiero(
        memory,
        arguments.output,
        dev=dev,
        monolingual=list(_monolingual(arguments, memory.languages[1])),
        rules=filter_of(arguments),
        seed=arguments.seed,
    )


def _monolingual(arguments: Namespace, language: Language) -> Iterator[str]:
    for path in arguments.monolingual or ():
        with open_text(path, arguments.encoding, [language]) as stream:
            yield from read_lines(stream, str(path))
