"""What the benchmarks share: corpora, timed commands, and the command line."""

import argparse
import lzma
import math
import os
import re
import resource
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import httpx
import sacrebleu

from sartor import Memory
from sartor.distribution import distributor

SMALL, BASE = "google-t5/t5-small", "google-t5/t5-base"
NARROW = ["postgres.en-de", "lohelp.en-fr", "dgt.en-de"]

# The command reports its own peak (on Linux), as a child's would include this process's.
# With the status 3, it has only found warnings.
_PROGRAM = (
    "import sys; from sartor.cli.main import main; assert main() in (0, 3);"
    " print(open('/proc/self/status').read(), file=sys.stderr)"
)


class Run(NamedTuple):
    output: str
    messages: str
    seconds: float
    cpu_seconds: float
    megabytes: int = 0


def timed(*command, text="", **environment):
    start, spent = time.perf_counter(), _children_cpu()
    done = subprocess.run(
        list(map(str, command)),
        input=text.encode(),
        capture_output=True,
        env=os.environ | environment,
    )
    if done.returncode:
        sys.exit(done.stderr.decode())
    texts = done.stdout.decode(errors="replace"), done.stderr.decode()
    return Run(*texts, time.perf_counter() - start, _children_cpu() - spent)


def sartor(*arguments, text="", prelude="", **environment):
    run = timed(sys.executable, "-c", prelude + _PROGRAM, *arguments, text=text, **environment)
    messages, _, status = run.messages.rpartition("Name:")
    peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1])
    return run._replace(messages=messages, megabytes=peak // 1024)


@contextmanager
def serving(*options, prelude="", **environment):
    """A new server on a free port. Gives a client, and the process."""
    command = [sys.executable, "-c", prelude + _PROGRAM, "serve", *map(str, options), "--port", "0"]
    environment = os.environ | environment
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            url = next(url for line in process.stderr for url in re.findall(r"http\S+", line))
            with httpx.Client(base_url=url, trust_env=False, timeout=600) as client:
                yield client, process
        finally:
            process.terminate()


class Corpus(NamedTuple):
    """A folder such as `mixed.en-es`, whose files are English first."""

    folder: Path
    is_reversed: bool = False

    def __str__(self):
        return f"{self.folder.stem}, {' to '.join(self.languages)}"

    @property
    def languages(self):
        return self.folder.suffix[1:].split("-")[:: -1 if self.is_reversed else 1]

    @property
    def options(self):
        columns, (source, target) = self.folder.suffix[1:].replace("-", ","), self.languages
        return "--from", source, "--to", target, "--columns", columns

    @property
    def memory_options(self):
        return "-m", self.path("memory"), *self.options

    def memory(self):
        source, target = self.languages
        columns = self.folder.suffix[1:].split("-")
        return Memory(self.path("memory"), source=source, target=target, columns=columns)

    def path(self, part):
        return next(self.folder.glob(f"{part}.tsv*"))

    def sides(self, part, count=None):
        lines = unpacked(self.path(part)).decode().split("\n")[:-1][:count]
        sides = list(zip(*(line.split("\t") for line in lines), strict=True))
        return sides[:: -1 if self.is_reversed else 1]

    def score(self, translator, sources, references):
        return self.bleu(list(map(str, translator.translate_all(sources))), references)

    def bleu(self, translations, references, **options):
        tokenizer = "zh" if self.languages[1] == "zh" else "13a"
        return sacrebleu.corpus_bleu(
            translations, [references], tokenize=tokenizer, **options
        ).score


def prepared(translator, sources, *, is_long_file=False):
    """With all loaded that is loaded once, by translating these. It does not tune itself."""
    translator.tune = lambda job=None: None
    translator.prepare()
    with patch.object(distributor, "LONG_JOB", -math.inf if is_long_file else math.inf):
        list(translator.translate_all(sources))
    return translator


def unpacked(path):
    return lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()


def row(label, *cells):
    print(f"{label:<40}" + "".join(f"{cell:>15}" for cell in cells), flush=True)


def parse_arguments(description, sections=(), count=200, parents=()):
    parser = argparse.ArgumentParser(description=description, parents=parents)
    if sections:
        parser.add_argument("--only", nargs="+", choices=sections, default=sections)
    parser.add_argument(
        "--shared", type=Path, default=Path(__file__).resolve().parents[2] / "shared"
    )
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("-n", type=int, default=count, help="sentences or pairs to take")
    arguments = parser.parse_args()
    if not (arguments.shared / "data").is_dir():
        parser.error(f"{arguments.shared} has no corpora; name their folder with --shared")
    return arguments


def _children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
