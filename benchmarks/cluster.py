"""Two Ray workers of one core against two local ones, and what a sentence costs the coordinator.

Both have loaded everything before they are timed. The sentences come from another corpus's memory.
"""

import argparse
import time

from harness import SMALL, Corpus, parse_arguments, prepared, row

from sartor import Translator

WARM_UP = 64  # sentences


def measure(memory, sources, arguments, **where):
    options = {"model": arguments.model, "effort": arguments.effort, "precision": "float32"}
    translator = Translator(memory, workers=2, **options, **where)
    prepared(translator, sources[:WARM_UP], is_long_file=True)
    start, spent = time.perf_counter(), time.process_time()
    results = list(map(str, translator.translate_all(sources[WARM_UP:])))
    seconds = time.perf_counter() - start, time.process_time() - spent
    return results, *(1000 * each / len(results) for each in seconds)


def main():
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--model", default=SMALL)
    parser.add_argument("--effort", default="normal")
    parser.add_argument("--memory", default="postgres.en-de")
    parser.add_argument("--sentences", default="mixed.en-de")
    arguments = parse_arguments(__doc__, count=5000, parents=[parser])
    memory, other = (
        Corpus(arguments.shared / "data" / name) for name in (arguments.memory, arguments.sentences)
    )
    sources = list(dict.fromkeys(other.sides("memory")[0]))
    sources = sources[:: len(sources) // (count := arguments.n + WARM_UP)][:count]
    row("ms a sentence", "wall", "coordinator", "workers fed", "others")
    first = None
    for label, where in (("local workers", {}), ("Ray workers", {"cluster": "local"})):
        results, wall, own = measure(memory.memory(), sources, arguments, **where)
        first = first or results
        others = sum(map(str.__ne__, first, results))
        row(label, f"{wall:.1f}", f"{own:.2f}", f"{2 * wall / own:.0f}", others)


if __name__ == "__main__":
    main()
