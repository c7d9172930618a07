"""`sartor grammar lookup`."""

from argparse import Namespace

from sartor.cli.display import as_json, counted
from sartor.cli.opening import open_memory
from sartor.engines.hiero.lookup import MAX_PAIRS, look_up
from sartor.formats.documents.plain import on_one_line


def run(arguments: Namespace) -> None:
    found = look_up(arguments.phrase, open_memory(arguments).snapshot().pairs())
    shown = found.translations[: arguments.n]
    if arguments.json:
        listed = [
            vars(each) | {"examples": [pair._asdict() for pair in each.examples]} for each in shown
        ]
        print(as_json(vars(found) | {"translations": listed}))
        return
    scope = "" if found.is_complete else f" in the latest {MAX_PAIRS:,} pairs that have it"
    print(f"{found.phrase}: {counted(found.occurrences, 'occurrence')}{scope}")
    for rendering in shown:
        print(f"\n{rendering.count:6,}  {rendering.translation or '(no word is linked to it)'}")
        for source, target in rendering.examples:
            print(f"        · {on_one_line(source)}\n          {on_one_line(target)}")
    if rest := len(found.translations) - len(shown):
        print(f"\n{counted(rest, 'rarer translation')}; -n shows more")
