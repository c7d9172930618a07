"""An ablation as tables, JSON and a page."""

import json

from lxml.builder import E
from tabulate import tabulate

from sartor.evaluation.page import page, table
from sartor.evaluation.plots import Point, scatter
from sartor.research.ablation import BASELINES, Ablation, Row

_CAPTIONS = {
    "configurations": "Contiguous rules (CR), and each kind of discontinuity added to them",
    "roles": "All rules but those of one role",
    "patterns": "All rules but those of some patterns",
}


def as_text(ablation: Ablation) -> str:
    tables = (_cells(rows) for rows in ablation.tables.values())
    return "\n\n".join(
        tabulate(
            cells,
            headers,
            disable_numparse=True,
            colalign=["left", *["right"] * (len(headers) - 1)],
        )
        for headers, cells in tables
    )


def as_json(ablation: Ablation) -> bytes:
    tables = {name: [row._asdict() for row in rows] for name, rows in ablation.tables.items()}
    return json.dumps(ablation._asdict() | {"tables": tables}, indent=2).encode() + b"\n"


def as_html(ablation: Ablation) -> bytes:
    first = next(iter(ablation.tables))
    series = {
        name: [
            Point(row.name, 100 * row.share, row.bleu, (min(row.runs), max(row.runs)))
            for row in rows
            if row.name != "ALL" or name == first
        ]
        for name, rows in ablation.tables.items()
    }
    seeds = len(ablation.tables[first][0].runs)
    parts = [
        E.p(
            f"Trained on {ablation.pairs:,} pairs and tested on {ablation.test_pairs:,}."
            f" Each filter is tuned afresh. BLEU is the mean over tuning seeds ({seeds}), and the"
            " range is theirs. p is by paired bootstrap between median runs. Rules and CPU time"
            " are per sentence."
        ),
        E.h2("Size against quality"),
        scatter(series, "Share of all rules, %", "BLEU"),
    ]
    for name, rows in ablation.tables.items():
        parts += E.h2(_CAPTIONS[name]), table(*_cells(rows))
    return page(
        f"What each kind of rule is worth: {ablation.languages}", *parts, E.p(ablation.signature)
    )


def _cells(rows: list[Row]) -> tuple[list[str], list[list[str]]]:
    baselines = [row.name for name in BASELINES for row in rows if row.name == name]
    headers = ["", "rules", "share", "BLEU", "range", *(f"p, {name}" for name in baselines), "ms"]
    return headers, [
        [
            row.name,
            f"{row.rules:,.0f}",
            f"{row.share:.0%}",
            f"{row.bleu:.2f}",
            f"{min(row.runs):.2f}–{max(row.runs):.2f}",
            *(f"{row.p_values[name]:.3f}" if name in row.p_values else "" for name in baselines),
            f"{row.milliseconds:.1f}",
        ]
        for row in rows
    ]
