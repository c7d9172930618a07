"""`sartor evaluate`."""

from argparse import Namespace

from sartor.cli.display import as_json, progress, say
from sartor.cli.opening import open_memory, open_pairs, open_translator
from sartor.evaluation.evaluate import evaluate, hold_out
from sartor.evaluation.table import as_text

SAMPLE = 200


def run(arguments: Namespace) -> None:
    memory = open_memory(arguments, *arguments.memory)
    if arguments.test:
        test = open_pairs(arguments, arguments.test, memory)[: arguments.n]
    else:
        test, memory = hold_out(memory, arguments.n or SAMPLE)
        say(f"Holding out {len(test)} pairs of the memory, and their duplicates")
    evaluation = evaluate(open_translator(arguments, memory), test, progress)
    print(as_json(evaluation) if arguments.json else as_text(evaluation))
