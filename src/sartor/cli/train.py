"""`sartor train`."""

import time
from argparse import Namespace
from collections.abc import Iterator

from sartor.cli.arguments.options import FILTER_OPTIONS
from sartor.cli.arguments.parsing import given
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
    **{name: ["hiero"] for name in ("monolingual", *FILTER_OPTIONS)},
}


def run(arguments: Namespace) -> None:
    start = time.perf_counter()
    for name, kinds in _KINDS.items():
        if getattr(arguments, name) is not None and arguments.kind not in kinds:
            option = name.replace("_", "-").replace("patterns", "drop-patterns")
            raise SartorError(f"--{option} is for --kind {' or '.join(kinds)}")
    refuse_to_fill(arguments.output)
    memory = open_memory(arguments)
    dev = open_pairs(arguments, arguments.dev, memory) if arguments.dev else None
    _train(arguments, memory, dev)
    seconds = time.perf_counter() - start
    say(f"Trained in {seconds:.0f} s. Translate with --model {arguments.output}")


def _train(arguments: Namespace, memory: Memory, dev: list[Pair] | None) -> None:
    folder, seed = arguments.output, arguments.seed
    if arguments.kind == "hiero":
        from sartor.cli.grammar.options import filter_of  # loads numba

        texts, rules = list(_monolingual(arguments, memory.languages[1])), filter_of(arguments)
        return train_hiero(memory, folder, dev=dev, monolingual=texts, rules=rules, seed=seed)
    train = train_tuned if arguments.kind == "tuned" else train_rnnsearch
    options = given(arguments, "minutes", "epochs", "device", "precision")
    with share_bar("Training") as watch:
        training = Training(seed=seed, watch=watch, **options)
        train(memory, folder, dev=dev, training=training, **given(arguments, "model", "size"))


def _monolingual(arguments: Namespace, language: Language) -> Iterator[str]:
    for path in arguments.monolingual or ():
        with open_text(path, arguments.encoding, [language]) as stream:
            yield from read_lines(stream, str(path))
