"""`sartor analyze`."""

from argparse import Namespace

from tabulate import tabulate

from sartor.analysis import Analysis, analyze
from sartor.cli.display import as_json, counted, progress, say
from sartor.cli.opening import open_memory
from sartor.file_job import FileJob
from sartor.formats.documents.registry import find_documents
from sartor.text.languages import Language


def run(arguments: Namespace) -> None:
    source = Language.parse(arguments.source) if arguments.source else None
    paths, others = find_documents(arguments.paths, source)
    if others:
        say(f"Left out {counted(len(others), 'file')} of other kinds, such as {others[0]}")

    def open_job(index: int) -> FileJob:
        options = {"encoding": arguments.encoding, "redo_fuzzy": arguments.redo_fuzzy}
        return FileJob(paths[index], source=source, **options)

    named = open_job(0).languages
    arguments.source, arguments.target = source or named[0], arguments.target or named[1]
    memory = open_memory(arguments).between(None, None)
    jobs = map(open_job, progress(range(len(paths)), "Analysing", len(paths), "files"))
    files, whole = analyze(jobs, memory)
    if arguments.json:
        print(as_json({"bands": whole.bands, "total": whole.total, "files": files}))
    else:
        print(*map(_table, [*files, whole] if len(files) > 1 else files), sep="\n\n")


def _table(analysis: Analysis) -> str:
    rows = [
        (band, count.segments, count.words, f"{count.words / (analysis.total.words or 1):.0%}")
        for band, count in (*analysis.bands.items(), ("total", analysis.total))
    ]
    headers, sides = ["match", "segments", "words", "share"], ["left", *["right"] * 3]
    return f"{analysis.file}\n{tabulate(rows, headers, intfmt=',', colalign=sides)}"
