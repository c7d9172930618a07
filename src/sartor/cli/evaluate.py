"""`sartor evaluate`."""

from argparse import Namespace
from contextlib import nullcontext

from sartor.cli.display import as_json, progress, say
from sartor.cli.opening import open_memory, open_pairs, open_translator
from sartor.cli.output import open_output
from sartor.evaluation.evaluate import evaluate, hold_out
from sartor.evaluation.report import as_html, as_text
from sartor.text.inline.masking import Pair
from sartor.translator import Translator

SAMPLE = 200


def run(arguments: Namespace) -> None:
    inputs = [arguments.test, arguments.protect, *arguments.memory, *arguments.glossary]
    with open_output(arguments.report, inputs) if arguments.report else nullcontext() as report:
        translator, test = open_test(arguments, arguments.n or SAMPLE)
        evaluation = evaluate(translator, test[: arguments.n], progress, online=arguments.online)
        figures = {name: value for name, value in vars(evaluation).items() if name != "cases"}
        print(as_json(figures) if arguments.json else as_text(evaluation))
        if report:
            report.write(as_html(evaluation))


def open_test(arguments: Namespace, sample: int) -> tuple[Translator, list[Pair]]:
    """With no file of test pairs, up to `sample` are taken out of the memory."""
    memory = open_memory(arguments)
    translator = open_translator(arguments, memory)
    if arguments.test:
        return translator, open_pairs(arguments, arguments.test, memory)
    test, rest = hold_out(memory, sample, translator.engine.seen)
    say(f"Holding out {len(test)} pairs of the memory, and their duplicates")
    return translator.with_memory(rest), test
