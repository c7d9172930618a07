"""An evaluation as text for a terminal."""

from tabulate import tabulate

from sartor.evaluation.evaluate import Evaluation
from sartor.evaluation.scores import Score

SIGNIFICANT = 0.05


def as_text(evaluation: Evaluation) -> str:
    systems = list(evaluation.scores)

    def row(label: str, sentences: int, scores: dict[str, Score]) -> list[str]:
        return [label, str(sentences), *(f"{s.bleu:.1f} / {s.chrf:.1f}" for s in scores.values())]

    rows = [
        row(f"{band.low:.1f}-{band.high:.1f}", band.sentences, band.scores)
        for band in evaluation.bands
    ]
    rows.append(row("all", evaluation.sentences, evaluation.scores))
    rows.append(
        ["ms a sentence", "", *(f"{evaluation.milliseconds[name]:.1f}" for name in systems)]
    )
    table = tabulate(
        rows, ["best match", "sentences", *systems], stralign="right", disable_numparse=True
    )

    lines = [f"BLEU / chrF with {evaluation.model}", "", table, ""]
    for name, p_value in evaluation.p_values.items():
        gain = evaluation.scores["adapted"].bleu - evaluation.scores[name].bleu
        verdict = "significant" if p_value < SIGNIFICANT else "not significant"
        lines.append(
            f"adapted against {name}: {gain:+.1f} BLEU,"
            f" {verdict} (paired bootstrap, p = {p_value:.3f})"
        )
    return "\n".join([*lines, *(f"{name}|{text}" for name, text in evaluation.signatures.items())])
