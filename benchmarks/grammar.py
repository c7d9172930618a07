"""Measures the Hiero engine and the grammar tools, as whole commands.

Run it with nothing else running. docs/benchmarks.md has the method and the results.
"""

import json
import statistics
import tempfile
from dataclasses import replace
from pathlib import Path

from harness import NARROW, Corpus, parse_arguments, row, sartor, timed, unpacked

from sartor import Translator
from sartor.engines.hiero.learning import masked_pairs
from sartor.engines.hiero.rules.filters import Filter
from sartor.engines.hiero.rules.grammar import COPY
from sartor.evaluation.scores import Scorer
from sartor.text.inline.masking import Pair
from sartor.text.languages import Language

SEEDS = range(3)


def shares_kept(folder, sources, references):
    """Of the rules that the engine extracts with no filter: summed over the sentences, and with
    each rule counted once, as kept if any sentence keeps it."""
    model = Translator(model=folder).engine.trained
    whole, every, kept = replace(model, filter=Filter()), [], []
    for pair in masked_pairs(list(map(Pair, sources, references))).values():
        reading = model.reader.read(pair.source)
        grammar = whole.extract(reading)
        every += rule_keys(grammar, whole.build_problem(reading, grammar).rule_ids, reading)
        grammar = model.extract(reading)
        problem = model.build_problem(reading, grammar)
        kept += rule_keys(grammar, problem.rule_ids[model.unpruned(problem, grammar)], reading)
    return len(kept) / len(every), len(set(kept)) / len(set(every))


def rule_keys(grammar, rules, reading):
    """The same for a rule in any sentence, though the grammar has positions for source words."""
    words = reading.words.tolist()
    for source, target in map(grammar.sides, rules):
        source = (words[each] if each >= 0 else each for each in source)
        yield hash((*source, None, *(max(each, COPY) for each in target)))


class Bench:
    def __init__(self, arguments, scratch):
        self.data, self.split, self.count = arguments.shared / "data", arguments.split, arguments.n
        self.scratch, self.model = scratch, scratch / "model"

    def train(self, corpus, *options):
        return sartor(
            "train", "--kind", "hiero", *corpus.memory_options, "-o", self.model, *options
        )

    def translate(self, corpus, count=None, **scoring):
        sources, references = corpus.sides(self.split, count)
        run = sartor("translate", "--model", self.model, text="\n".join(sources))
        return run, corpus.bleu(run.output.split("\n")[:-1], references, **scoring)

    def oracle(self):
        folder = self.data / "hiero-oracle"
        grammar, lm = self.scratch / "grammar", self.scratch / "lm"
        grammar.write_bytes(unpacked(folder / "grammar.txt.xz"))
        lm.write_bytes(unpacked(folder / "lm.arpa.xz"))

        def decode(*options):
            files = "--grammar", grammar, "--weights", folder / "weights.txt"
            source = (folder / "source.en").read_text("utf-8")
            return sartor("grammar", "decode", *files, *options, text=source)

        def totals(text):
            return [float(line.rpartition(" ||| ")[2]) for line in text.splitlines()]

        exact = totals((folder / "best.nolm.txt").read_text("utf-8"))
        gaps = [abs(a - b) for a, b in zip(totals(decode().output), exact, strict=True)]
        row("Largest difference from cdec, no LM", f"{max(gaps):.1e}")
        decode("--lm", lm)  # compiles
        runs = [(decode("--lm", lm), timed("xz", "-6", "-T1", "-c", lm)) for _ in range(3)]
        ours, yardstick = (
            statistics.median(run.cpu_seconds for run in each) for each in zip(*runs, strict=True)
        )
        row("With the LM", "sum of totals", "CPU s", "xz, CPU s", "share")
        total = sum(totals(runs[0][0].output))
        row("", f"{total:.2f}", f"{ours:.2f}", f"{yardstick:.2f}", f"{ours / yardstick:.2f}")

    def alignment(self):
        folder, pairs = self.data / "align" / "hansards.en-fr", self.scratch / "pairs.tsv"
        pairs.write_bytes(unpacked(folder / "test.folded.tsv") + unpacked(folder / "train.tsv.xz"))
        run = sartor("grammar", "align", pairs, "--tokenized")
        right = links = 0
        gold_lines = (folder / "test.gold").read_text().splitlines()
        for found, gold in zip(map(str.split, run.output.split("\n")), gold_lines, strict=False):
            sure, possible = set(gold.split()), set(gold.replace("?", "-").split())
            right += sum((link in sure) + (link in possible) for link in found)
            links += len(found) + gold.count("-")
        row("Hansards", "error rate", "CPU s")
        row("", f"{1 - right / links:.1%}", f"{run.cpu_seconds:.0f}")

    def _quality(self, corpora, count=None, **scoring):
        row("", "BLEU", "train, s", "CPU s", "MB", "one line, s", "all, CPU s")
        for corpus in corpora:
            trained = self.train(corpus)
            whole, bleu = self.translate(corpus, count, **scoring)
            one, _ = self.translate(corpus, 1)
            times = f"{trained.seconds:.0f}", f"{trained.cpu_seconds:.0f}", trained.megabytes
            row(
                str(corpus), f"{bleu:.1f}", *times, f"{one.seconds:.2f}", f"{whole.cpu_seconds:.1f}"
            )

    def multi30k(self):
        self._quality([Corpus(self.data / "multi30k.en-de")], lowercase=True)

    def narrow(self):
        self._quality([Corpus(self.data / name) for name in NARROW], self.count)

    def mixed(self):
        names = "mixed.en-de", "mixed.en-zh"
        self._quality([Corpus(self.data / name, back) for name in names for back in (False, True)])

    def choice(self):
        names = ("mixed.en-es", True), ("postgres.en-de", False), ("mixed.en-zh", True)
        for corpus in (Corpus(self.data / name, back) for name, back in names):
            row(str(corpus), "BLEU", "chrF", "CPU s", "p", "rules", "distinct", "train, CPU s")
            for seed in SEEDS:
                self._choice(corpus, seed)

    def _choice(self, corpus, seed):
        sources, references = corpus.sides(self.split)
        scorer = Scorer(Language.parse(corpus.languages[1]))

        def measured():
            run, _ = self.translate(corpus)
            score = scorer.score(lines := run.output.split("\n")[:-1], references)
            return lines, (f"{score.bleu:.2f}", f"{score.chrf:.2f}", f"{run.cpu_seconds:.1f}")

        trained = self.train(corpus, "--seed", seed)
        shares = [f"{share:.1%}" for share in shares_kept(self.model, sources, references)]
        chosen, cells = measured()
        # This is what `--configuration ALL` would train, as rules are chosen after the tuning.
        manifest = json.loads((self.model / "sartor.json").read_bytes())
        manifest["settings"] |= {"filter": {}, "pruning": None}
        (self.model / "sartor.json").write_text(json.dumps(manifest))
        baseline, baseline_cells = measured()
        row(f"all rules, seed {seed}", *baseline_cells)
        p_value = f"{scorer.p_value(chosen, baseline, references):.2f}"
        row(f"chosen, seed {seed}", *cells, p_value, *shares, f"{trained.cpu_seconds:.0f}")

    def tools(self):
        corpus, grammar = Corpus(self.data / "postgres.en-de"), self.scratch / "grammar"
        row("The whole grammar of postgres", "rules", "s", "rules a second", "MB")
        for action, *options in (
            ("extract", *corpus.memory_options, "-o", grammar),
            ("roles", grammar),
            ("filter", grammar, "--drop", "CR2NT,RR", "-o", self.scratch / "filtered"),
        ):
            run = sartor("grammar", action, *options)
            with grammar.open("rb") as lines:
                rules = sum(1 for _ in lines)
            cells = f"{rules:,}", f"{run.seconds:.1f}", f"{rules / run.seconds:,.0f}"
            row(action, *cells, run.megabytes)


if __name__ == "__main__":
    sections = ["oracle", "alignment", "narrow", "multi30k", "mixed", "choice", "tools"]
    arguments = parse_arguments(__doc__, sections)
    for section in arguments.only:
        with tempfile.TemporaryDirectory() as scratch:
            getattr(Bench(arguments, Path(scratch)), section)()
        print()
