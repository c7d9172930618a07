"""Runs a command, and turns whatever stops it into one line and an exit status."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from sartor.cli.arguments import build_parser
from sartor.cli.settings import SETTINGS, read_settings
from sartor.errors import SartorError

INTERRUPTED, PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files go
    gc.set_threshold(50_000)  # or it would sift torch's and numba's objects over and over
    atexit.register(gc.freeze)  # and once more, for most of a second, on the way out
    arguments = build_parser().parse_args(argv)
    from sartor.cli.display import MessageHandler  # after --help, which need not wait for it

    log = logging.getLogger("sartor")
    log.handlers, log.propagate = [MessageHandler()], False
    log.setLevel(logging.INFO)
    try:
        if arguments.command == "translate":
            options, files = read_settings()
            given = sys.argv[1:] if argv is None else argv
            named = arguments.cluster
            arguments = build_parser().parse_args([given[0], *options, *given[1:]])
            if arguments.cluster != named:  # the file may have come with others' work
                raise SartorError(f"{SETTINGS}: only the command line can name a cluster")
            arguments.files = files
        # A command's module is imported only now, so that --help need not wait for it.
        status = import_module(f"sartor.cli.{arguments.command}").run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Or Python complains on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except (SartorError, OSError) as error:
        log.error("sartor: %s", " ".join(str(error).splitlines()))
        return 1
    return status or 0
