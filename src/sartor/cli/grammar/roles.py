"""`sartor grammar roles`."""

from argparse import Namespace

from tabulate import tabulate

from sartor.cli.display import as_json, counted
from sartor.engines.hiero.rules.roles import Discontinuity, Role
from sartor.engines.hiero.rules.survey import Survey, classified_chunks


def run(arguments: Namespace) -> None:
    if arguments.each:
        for _, kinds, places in classified_chunks(arguments.grammar):
            lines = [f"{kind.role.name}\n" for kind in kinds]
            print("".join(lines[place] for place in places.tolist()), end="")
        return
    survey = Survey.of(arguments.grammar)
    tables = {
        "role": survey.grouped(lambda kind: kind.role.name, [role.name for role in Role]),
        "discontinuity": survey.grouped(
            lambda kind: kind.discontinuity.value, [each.value for each in Discontinuity]
        ),
        "pattern": survey.grouped(lambda kind: kind.pattern),
    }
    if arguments.json:
        groups = {title: [group._asdict() for group in rows] for title, rows in tables.items()}
        print(as_json({"rules": survey.counts.total(), **groups}))
        return
    print(counted(survey.counts.total(), "rule"))
    for title, rows in tables.items():
        cells = [
            (name, f"{rules:,}", f"{share:.1%}", example) for name, rules, share, example in rows
        ]
        alignment = ("left", "right", "right", "left") if cells else None
        headers = title, "rules", "share", "example"
        print(f"\n{tabulate(cells, headers, colalign=alignment, disable_numparse=True)}")
