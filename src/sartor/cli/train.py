"""`sartor train`."""

import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from sartor.cli.arguments.options import FILTER_OPTIONS
from sartor.cli.arguments.parsing import given
from sartor.cli.display import say, share_bar
from sartor.cli.opening import open_memory, open_pairs
from sartor.engines.model_folder import refuse_to_fill
from sartor.errors import SartorError
from sartor.formats.text_files import open_text, read_lines
from sartor.memory.memory import Memory
from sartor.store_training import train_store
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
    if arguments.output:
        if arguments.redo:
            raise SartorError("--redo is for a store's own model, and takes no -o")
        refuse_to_fill(arguments.output)
    elif arguments.kind != "tuned":
        raise SartorError(f"--kind {arguments.kind} needs a folder for the model: -o DIR")
    memory = open_memory(arguments)
    dev = open_pairs(arguments, arguments.dev, memory) if arguments.dev else None
    if arguments.output:
        _train(arguments, memory, dev)
        usage = f"Translate with --model {arguments.output}"
    else:
        with _training(arguments) as training:
            options = given(arguments, "model", "redo")
            if not train_store(memory, dev=dev, training=training, **options):
                return
        usage = f"`translate` and `serve` now use it with -m {arguments.memory[0]}"
    say(f"Trained in {time.perf_counter() - start:.0f} s. {usage}")


def _train(arguments: Namespace, memory: Memory, dev: list[Pair] | None) -> None:
    folder, seed = arguments.output, arguments.seed
    if arguments.kind == "hiero":
        from sartor.cli.grammar.options import filter_of  # loads numba

        texts, rules = list(_monolingual(arguments, memory.languages[1])), filter_of(arguments)
        return train_hiero(memory, folder, dev=dev, monolingual=texts, rules=rules, seed=seed)
    train = train_tuned if arguments.kind == "tuned" else train_rnnsearch
    with _training(arguments) as training:
        train(memory, folder, dev=dev, training=training, **given(arguments, "model", "size"))


@contextmanager
def _training(arguments: Namespace) -> Iterator[Training]:
    options = given(arguments, "seed", "minutes", "epochs", "device", "precision")
    with share_bar("Training") as watch:
        yield Training(watch=watch, **options)


def _monolingual(arguments: Namespace, language: Language) -> Iterator[str]:
    for path in arguments.monolingual or ():
        with open_text(path, arguments.encoding, [language]) as stream:
            yield from read_lines(stream, str(path))
