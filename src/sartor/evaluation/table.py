"""An evaluation as text for a terminal."""

from collections.abc import Iterator

from tabulate import tabulate

from sartor.evaluation.evaluate import Evaluation
from sartor.evaluation.scores import Score

SIGNIFICANT = 0.05


def as_text(evaluation: Evaluation) -> str:
    headers, rows = as_cells(evaluation)
    table = tabulate(rows, headers, stralign="right", disable_numparse=True)
    signatures = (f"{name}|{text}" for name, text in evaluation.signatures.items())
    title = f"BLEU / chrF with {evaluation.model}"
    return "\n".join([title, "", table, "", *verdicts(evaluation), *signatures])


def as_cells(evaluation: Evaluation) -> tuple[list[str], list[list[str]]]:
    systems = list(evaluation.scores)

    def row(label: str, sentences: int, scores: dict[str, Score]) -> list[str]:
        return [label, str(sentences), *(f"{s.bleu:.1f} / {s.chrf:.1f}" for s in scores.values())]

    rows = [row(band.label, band.sentences, band.scores) for band in evaluation.bands]
    rows.append(row("all", evaluation.sentences, evaluation.scores))
    rows.append(
        ["ms a sentence", "", *(f"{evaluation.milliseconds[name]:.1f}" for name in systems)]
    )
    return ["best match", "sentences", *systems], rows


def verdicts(evaluation: Evaluation) -> Iterator[str]:
    for name, p_value in evaluation.p_values.items():
        system, baseline = (name, "adapted") if name == "online" else ("adapted", name)
        gain = evaluation.scores[system].bleu - evaluation.scores[baseline].bleu
        verdict = "significant" if p_value < SIGNIFICANT else "not significant"
        yield (
            f"{system} against {baseline}: {gain:+.1f} BLEU,"
            f" {verdict} (paired bootstrap, p = {p_value:.3f})"
        )
