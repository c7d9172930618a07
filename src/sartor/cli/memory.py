"""`sartor memory`."""

import sys
from argparse import Namespace
from contextlib import closing
from itertools import chain

from tabulate import tabulate

from sartor.cli.differences import show_match, show_occurrence
from sartor.cli.display import as_json, counted, say
from sartor.cli.lines import standard_input
from sartor.cli.opening import open_memory, reading_options
from sartor.engines.store_model import erasure_notice
from sartor.errors import SartorError
from sartor.formats.corpora import table
from sartor.formats.corpora.units import Side, TranslationUnit
from sartor.memory.database import is_store
from sartor.memory.listing import remove_listed
from sartor.memory.memory import Memory
from sartor.memory.schema import STORE
from sartor.memory.store import discard_if_empty
from sartor.review import check_memory
from sartor.text.languages import Language


def run(arguments: Namespace) -> int | None:
    if arguments.action == "align":
        return _align(arguments)
    if arguments.action == "add":
        _add(arguments)
        return None
    if arguments.action == "remove" and not is_store(arguments.store):
        raise SartorError(f"{arguments.store}: not a store")
    actions = {
        "search": _search,
        "check": _check,
        "export": _export,
        "remove": _remove,
        "terms": _terms,
        "info": _info,
    }
    with open_memory(arguments, arguments.store, *vars(arguments).get("memory", ())) as memory:
        return actions[arguments.action](memory, arguments)


def _add(arguments: Namespace) -> None:
    is_new = not arguments.store.exists()
    with Memory.create(arguments.store, **reading_options(arguments)) as memory:
        try:
            reports = memory.add_files(
                *arguments.files, origin=arguments.origin, aligned=arguments.aligned
            )
        except BaseException:
            if is_new:
                discard_if_empty(arguments.store)
            raise
    print(*reports, sep="\n")


def _align(arguments: Namespace) -> int:
    from sartor.sentence_alignment.pairs import align  # loads numba

    paths = arguments.original, arguments.translation
    languages = Language.parse(arguments.source), Language.parse(arguments.target)
    report = align(*paths, languages, arguments.output, arguments.encoding)
    for path in report.unpaired:
        say(f"{path}: passed over, as no file on the other side is named like it")
    for error in report.errors:
        say(f"{error}; passed over")
    causes = "; ".join(f"{count:,} {cause}" for cause, count in (+report.left_out).items())
    left_out = f" (source sentences left out: {causes})" if causes else ""
    if not report.written:
        raise SartorError(f"{paths[0]} and {paths[1]}: no pairs found{left_out}")
    print(f"{arguments.output}: {counted(report.written, 'pair')} written{left_out}")
    return 1 if report.errors else 0


def _search(memory: Memory, arguments: Namespace) -> None:
    search = memory.concordance if arguments.concordance else memory.search
    show = show_occurrence if arguments.concordance else show_match
    if not arguments.concordance:
        memory.between(None, None)  # says so if it has nothing in these languages
    bursts = [[arguments.text]] if arguments.text else standard_input(arguments.encoding)[0]
    for text in chain.from_iterable(bursts):
        matches = search(text, arguments.n) if arguments.n else search(text)
        if arguments.json:
            print(as_json({"source": text, "matches": matches}), flush=True)
        elif matches:
            print(*(show(text, match) for match in matches), sep="\n", end="\n\n", flush=True)
        else:
            say(f"no match for: {text}")


def _check(memory: Memory, arguments: Namespace) -> None:
    memory = memory.between(None, None)
    faulty, languages = check_memory(memory), memory.languages
    if arguments.json:
        print(*map(as_json, faulty), sep="\n", end="\n" * bool(faulty))
    else:
        units = (
            TranslationUnit(
                list(map(Side, languages, (f.source, f.target))), f.context, None, f.origin
            )
            for f in faulty
        )
        table.write(units, languages, sys.stdout.buffer, ["; ".join(f.warnings) for f in faulty])
        sys.stdout.flush()
    say(f"{arguments.store}: {len(faulty):,} of {counted(len(memory), 'pair')} listed")


def _export(memory: Memory, arguments: Namespace) -> None:
    written, left_out = memory.export(arguments.output, full_paths=arguments.full_paths)
    report = f"{arguments.output}: {counted(written, 'pair')} written"
    if left_out:
        report += f", {left_out:,} left out (a control character, which only TSV can hold)"
    print(report)


def _remove(memory: Memory, arguments: Namespace) -> None:
    from sartor.jobs.mentions import containing, mentions  # loads pydantic
    from sartor.jobs.store import JobStore, jobs_path

    jobs = JobStore(jobs_path(arguments.store))
    phrases = [*arguments.texts, *filter(None, [arguments.containing])]
    before = _texts(memory) if jobs.jobs() and not phrases else set()
    (models,) = memory.store_models
    earlier = models.listed()
    if not arguments.listed:
        removed = memory.remove(*arguments.texts, containing=arguments.containing)
    elif arguments.texts or arguments.containing:
        raise SartorError("--listed takes no TEXT and no --containing")
    else:
        removed, absent = remove_listed(memory, arguments.listed)
        if absent:
            say(f"{arguments.listed}: the store lacks {counted(absent, 'listed pair')}")
    print(f"{arguments.store}: {counted(removed, 'pair')} removed")
    erased = (each for each in models.listed() if each.is_erased and each not in earlier)
    for notice in dict.fromkeys(erasure_notice(models, each) for each in erased):
        say(notice)
    gone = before and before - _texts(memory)
    with closing(jobs):
        for mention in mentions(jobs, gone.__contains__, *map(containing, phrases)):
            say(f"{jobs.path}: {mention}; delete the job in the workbench")


def _texts(memory: Memory) -> set[str]:
    return {
        text
        for match in memory.concordance("", sys.maxsize)
        for text in (match.source, match.target)
    }


def _terms(memory: Memory, arguments: Namespace) -> None:
    if arguments.drop is not None:
        if not memory.drop_term_choice(arguments.drop):
            raise SartorError(f"{arguments.store}: no term choice for “{arguments.drop}”")
        print(f"{arguments.store}: the choice for “{arguments.drop}” is dropped")
    if arguments.export:
        written = memory.export_term_choices(arguments.export)
        print(f"{arguments.export}: {counted(written, 'term')} written")
    if arguments.drop is not None or arguments.export:
        return
    choices = memory.term_choices()
    if arguments.json:
        print(*map(as_json, choices), sep="\n", end="\n" * bool(choices))
    elif choices:
        rows = [
            (c.source, c.target, ", ".join(c.replaces), c.origin, c.date.date()) for c in choices
        ]
        print(
            tabulate(rows, ["term", "choice", "replaces", "origin", "date"], disable_numparse=True)
        )
    else:
        say(f"{arguments.store}: no correction has chosen a term")


def _info(memory: Memory, arguments: Namespace) -> None:
    holdings = memory.info()
    total = sum(holding.pairs for holding in holdings)
    if arguments.json:
        listed = [holding._asdict() for holding in holdings]
        print(as_json({"format": STORE.version, "pairs": total, "holdings": listed}))
    else:
        print(f"{arguments.store}: {counted(total, 'pair')}\n")
        headers, texts = ["from", "to", "origin", "pairs"], [0, 1, 2] if holdings else True
        print(tabulate(holdings, headers, intfmt=",", disable_numparse=texts))
