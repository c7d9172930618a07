#!/usr/bin/env python3
"""Runs Sartor from a checkout, after setting up .venv with the locked versions if need be.

python run.py demo        translate a small example with and without its memory
python run.py test        lint, type-check and test
python run.py benchmark   measure quality and speed beside the peers
python run.py ...         anything else goes to the `sartor` command
"""

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
LOCK = ROOT / "requirements.lock"
PIP = [PROGRAMS / "python", "-m", "pip", "install", "--quiet"]
CHECKS = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]
DESCRIBE_API = "import json, sartor.server.app as a; print(json.dumps(a.routed_app().openapi()))"


def unsupported():
    """Why torch has no build for this system, or None."""
    machine, (library, version) = platform.machine(), platform.libc_ver()
    if sys.maxsize < 2**32:
        return "needs a 64-bit Python"
    if sys.platform == "darwin" and machine != "arm64":
        return "needs Apple silicon and an arm64 Python, as torch has no build for Intel Macs"
    if sys.platform == "darwin" and numbers(platform.mac_ver()[0]) < [14]:
        return "needs macOS 14 or newer, as torch does"
    if sys.platform == "win32" and "ARM64" in sys.version:
        return "needs an x64 Python on Windows, as torch does"
    if sys.platform == "linux" and (library != "glibc" or numbers(version) < [2, 28]):
        return "needs a Linux with glibc 2.28 or newer, as torch does"
    return None


def numbers(version):
    return [int(number) for number in re.findall(r"\d+", version)]


def set_up(extras):
    """Installs again only when the project or its lock has changed."""
    stamp = VENV / f"installed{extras}"
    wanted = hashlib.sha256(LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    if reason := unsupported():
        sys.exit(f"Sartor {reason}")
    print("Setting up .venv, which takes a few minutes the first time", file=sys.stderr)
    if Path(sys.prefix) != VENV:  # a running Python cannot be replaced
        venv.create(VENV, with_pip=True)
    if sys.platform == "linux" and not shutil.which("nvidia-smi") and not install_cpu_torch():
        print("No CPU build of torch is in reach; taking the CUDA one, of 3 GB", file=sys.stderr)
    install = [*PIP, "-c", LOCK.name, "-e", f".{extras}"]
    subprocess.run(install, cwd=ROOT, stdout=sys.stderr, check=True)
    stamp.write_text(wanted)


def install_cpu_torch():
    """From pip's own sources if they have it, or else from PyTorch's index, which uv knows."""

    def succeeds(*command):
        return subprocess.run(command, capture_output=True).returncode == 0

    torch = re.search(r"(?m)^torch==\S+", LOCK.read_text())[0]
    uv = [PROGRAMS / "uv", "pip", "install", "--python", PROGRAMS / "python"]
    return succeeds(*PIP, "--no-deps", f"{torch}+cpu") or (
        succeeds(*PIP, "uv") and succeeds(*uv, "--no-deps", "--torch-backend", "cpu", torch)
    )


def check_page():
    """Lints the workbench's code, and checks it against the types of the server's API."""
    if not (npm := shutil.which("npm")):
        print("The workbench's code is not checked, as that takes Node.js", file=sys.stderr)
        return
    (ROOT / "build").mkdir(exist_ok=True)
    describe = [PROGRAMS / "python", "-c", DESCRIBE_API]
    (ROOT / "build/openapi.json").write_bytes(subprocess.check_output(describe))
    for command in (["ci", "--no-audit", "--no-fund"], ["run", "check"]):
        subprocess.run([npm, *command], cwd=ROOT, check=True)


def main(command="--help", *arguments):
    set_up("[dev]" if command in ("test", "benchmark") else "")
    if command == "test":
        check_page()
        # Processes of one thread do best, and three keep two cores busy while one waits.
        os.environ["OMP_NUM_THREADS"] = "1"
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command compiles the source again
        for program, *options in [*CHECKS, ["pytest", "-n3", "--dist=loadfile", *arguments]]:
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
