#!/usr/bin/env python3
"""Runs Sartor from a checkout, after setting up .venv with the locked versions if need be.

python run.py demo        translate a small example with and without its memory
python run.py test        lint, type-check and test
python run.py benchmark   measure quality and speed beside the peers
python run.py ...         anything else goes to the `sartor` command
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
CHECKS = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]


def set_up(extras):
    """Installs again only when the project or its lock has changed."""
    lock, stamp = ROOT / "requirements.lock", VENV / f"installed{extras}"
    wanted = hashlib.sha256(lock.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Setting up .venv, which takes a few minutes the first time", file=sys.stderr)
    venv.create(VENV, with_pip=True)
    install = [
        PROGRAMS / "python",
        "-m",
        "pip",
        "install",
        "--quiet",
        "-c",
        lock.name,
        "-e",
        f".{extras}",
    ]
    subprocess.run(install, cwd=ROOT, stdout=sys.stderr, check=True)
    stamp.write_text(wanted)


def main(command="--help", *arguments):
    set_up("[dev]" if command in ("test", "benchmark") else "")
    if command == "test":
        for program, *options in [*CHECKS, ["pytest", *arguments]]:
            subprocess.run([PROGRAMS / program, *options], cwd=ROOT, check=True)
        return
    scripts = {"demo": ROOT / "examples/demo.py", "benchmark": ROOT / "benchmarks/benchmark.py"}
    start = [scripts[command]] if command in scripts else ["-m", "sartor", command]
    subprocess.run([PROGRAMS / "python", *start, *arguments], check=True)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Sartor needs Python 3.11 or newer")
    try:
        main(*sys.argv[1:])
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
    except KeyboardInterrupt:
        sys.exit(130)
