"""Measures Sartor beside its peers, on the corpora and peers of a folder such as ../shared.

Run it with nothing else running. docs/benchmarks.md has the method and the results.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from pathlib import Path

import sacrebleu

from sartor import Memory, Translator
from sartor.cli.display import progress

SETS = ["postgres.en-de", "lohelp.en-fr", "dgt.en-de"]
SMALL, BASE = "google-t5/t5-small", "google-t5/t5-base"
# Written apart from Sartor's own pattern, so that the two cannot share a mistake.
PRINTF = re.compile(r"%(?:\d+\$)?[-+#0]*[\d*]*(?:\.[\d*]+)?(?:ll|[lhz])?[a-zA-Z%]")


class Bench:
    def __init__(self, shared, split, count):
        self.shared, self.split, self.count = shared, split, count

    def pairs(self, name, count):
        lines = (self.shared / "data" / name / f"{self.split}.tsv").read_text("utf-8").splitlines()
        return list(zip(*(line.split("\t") for line in lines[:count]), strict=True))

    def memory_path(self, name):
        return next((self.shared / "data" / name).glob("memory.tsv*"))

    def translator(self, name, model=SMALL, **options):
        translator = Translator(
            Memory(self.memory_path(name), source="en", target=name[-2:]), model=model, **options
        )
        translator.prepare()
        return translator

    def translate(self, translator, sources):
        return list(progress(translator.translate_all(sources), "Sartor", len(sources)))

    def bleu(self, translator, name):
        sources, references = self.pairs(name, self.count)
        translations = [result.translation for result in self.translate(translator, sources)]
        return sacrebleu.corpus_bleu(translations, [references]).score

    def peer(self, peer, name):
        script, folder = self.shared / "bench/peers.py", self.shared / "data" / name
        command = [
            sys.executable,
            script,
            peer,
            folder,
            "--split",
            self.split,
            "-n",
            str(self.count),
        ]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    def bleu_row(self, label, score):
        scores = [score(name) for name in SETS]
        row(label, *(f"{each:.1f}" for each in [*scores, sum(scores) / len(scores)]))

    def our_rows(self, model):
        row(f"BLEU, {model}", *SETS, "mean")
        self.bleu_row(
            "Sartor, --no-adapt",
            lambda name: self.bleu(self.translator(name, model, adapt=False), name),
        )
        self.bleu_row("Sartor", lambda name: self.bleu(self.translator(name, model), name))

    def quality(self):
        self.our_rows(SMALL)

    def base(self):
        self.our_rows(BASE)

    def peers(self):
        row(f"BLEU, {SMALL}", *SETS, "mean")
        for peer in ("copy", "hf", "modernmt"):
            self.bleu_row(f"peer: {peer}", lambda name, peer=peer: self.peer(peer, name)["bleu"])

    def harm(self):
        scores = [
            self.bleu(self.translator(SETS[0], adapt=adapt), "ntrex.en-de")
            for adapt in (False, True)
        ]
        row("BLEU, news with the postgres memory", "--no-adapt", "adapted")
        row("Sartor", *(f"{score:.1f}" for score in scores))

    def placeholders(self):
        sources, _ = self.pairs(SETS[0], None)
        results = self.translate(self.translator(SETS[0]), sources)
        coded = [result for result in results if PRINTF.search(result.source)]

        def arguments(text):  # %m and %% take no argument, so they may move
            found = PRINTF.findall(text)
            return sorted(found), [code for code in found if code not in ("%m", "%%")]

        intact = sum(arguments(result.source) == arguments(result.translation) for result in coded)
        row(f"All of {SETS[0]}", "sentences", "with codes", "intact", "flagged")
        row(
            "Sartor",
            len(results),
            len(coded),
            intact,
            sum(bool(result.warnings) for result in results),
        )

    def speed(self):
        sources, _ = self.pairs(SETS[0], self.count)
        measured = self.peer("modernmt", SETS[0])
        peer = measured["ms_per_sentence"]
        row(f"Speed, {SETS[0]}", "ms a sentence", "times faster")
        row(f"peer: modernmt (BLEU {measured['bleu']})", f"{peer:.0f}", "1.0")
        translator = self.translator(SETS[0])
        translator.translate("could not finish loading")  # weights are laid out on first use
        for label, work in {
            "Sartor, a file": lambda: self.translate(translator, sources),
            "Sartor, one sentence at a time": lambda: [
                translator.translate(text) for text in sources
            ],
            "Sartor, the whole command": lambda: self.command(SETS[0], sources),
        }.items():
            start = time.perf_counter()
            work()
            milliseconds = 1000 * (time.perf_counter() - start) / len(sources)
            row(label, f"{milliseconds:.0f}", f"{peer / milliseconds:.1f}")

    def memory(self):
        """The command reports on itself, as a child's peak would include this process's."""
        row("Peak memory (Linux)", "sentences", "MB")
        for name, count in ((SETS[0], self.count), ("jrc.en-de", 2 * self.count)):
            sources, _ = self.pairs(name, count)
            status = self.command(name, sources, then="print(open('/proc/self/status').read())")
            row(name, len(sources), int(re.search(r"VmHWM:\s*(\d+)", status)[1]) // 1024)

    def command(self, name, sources, then=""):
        program = f"from sartor.cli.main import main; assert main() == 0; {then}"
        options = [
            "-m",
            self.memory_path(name),
            "--from",
            "en",
            "--to",
            name[-2:],
            "--model",
            SMALL,
        ]
        command = [sys.executable, "-c", program, "translate", *options]
        return subprocess.run(
            command, input="\n".join(sources), capture_output=True, encoding="utf-8", check=True
        ).stdout


def row(label, *cells):
    print(f"{label:<36}" + "".join(f"{cell:>16}" for cell in cells), flush=True)


if __name__ == "__main__":
    sections = ["quality", "peers", "base", "harm", "placeholders", "speed", "memory"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=sections, default=sections)
    parser.add_argument(
        "--shared", type=Path, default=Path(__file__).resolve().parents[2] / "shared"
    )
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("-n", type=int, default=200, help="the first N sentences of each set")
    arguments = parser.parse_args()
    if not (arguments.shared / "data").is_dir():
        parser.error(f"{arguments.shared} has no corpora; name their folder with --shared")
    for section in arguments.only:
        getattr(Bench(arguments.shared, arguments.split, arguments.n), section)()
        print()
