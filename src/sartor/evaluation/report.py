"""An evaluation as text for a terminal, and as a page."""

from collections.abc import Iterator

from lxml.builder import E
from lxml.etree import _Element as Element
from sacrebleu import sentence_chrf
from tabulate import tabulate

from sartor.evaluation.evaluate import Case, Evaluation
from sartor.evaluation.page import page, printable, table
from sartor.evaluation.plots import lines
from sartor.evaluation.scores import Score
from sartor.text.differences import differences

SHOWN = 10  # sentences that got better, and that got worse
SIGNIFICANT = 0.05


def as_text(evaluation: Evaluation) -> str:
    title = f"BLEU / chrF with {evaluation.model}"
    text, fifths = text_table(*_cells(evaluation)), text_table(*_fifths(evaluation))
    scores = [title, "", text, "", *_verdicts(evaluation), *_signatures(evaluation)]
    return "\n".join([*scores, "", fifths, "", *_on_confidence(evaluation)])


def text_table(headers: list[str], rows: list[list[str]]) -> str:
    return tabulate(rows, headers, stralign="right", disable_numparse=True)


def as_html(evaluation: Evaluation) -> bytes:
    bands = [band for band in evaluation.bands if band.sentences]
    series = {
        name: {band.label: band.scores[name].bleu for band in bands} for name in evaluation.scores
    }
    changes = sorted(((_gain(case), case) for case in evaluation.cases), key=lambda each: -each[0])
    better, worse = [c for c in changes if c[0] > 0], [c for c in changes[::-1] if c[0] < 0]
    return page(
        f"What the memory is worth to {evaluation.model}",
        *map(E.p, _verdicts(evaluation)),
        E.h2("BLEU / chrF, by the similarity of the best match"),
        table(*_cells(evaluation)),
        lines(series, "Similarity of the best match", "BLEU"),
        E.h2("Confidence, and the share of words that the references keep"),
        table(*_fifths(evaluation)),
        *map(E.p, _on_confidence(evaluation)),
        E.h2("Sentences"),
        E.p(
            f"By chrF, adaptation made {len(better):,} sentences better and {len(worse):,} worse,"
            f" and left {len(changes) - len(better) - len(worse):,} as they were. Below, a"
            " translation is marked where it differs from the reference, and a match where it"
            " differs from the input."
        ),
        *_section("Improved most", better),
        *_section("Harmed most", worse),
        *map(E.p, _signatures(evaluation)),
    )


def _cells(evaluation: Evaluation) -> tuple[list[str], list[list[str]]]:
    systems = list(evaluation.scores)

    def row(label: str, sentences: int, scores: dict[str, Score]) -> list[str]:
        return [label, str(sentences), *(f"{s.bleu:.1f} / {s.chrf:.1f}" for s in scores.values())]

    rows = [row(band.label, band.sentences, band.scores) for band in evaluation.bands]
    rows.append(row("all", evaluation.sentences, evaluation.scores))
    rows.append(
        ["ms a sentence", "", *(f"{evaluation.milliseconds[name]:.1f}" for name in systems)]
    )
    return ["best match", "sentences", *systems], rows


def _verdicts(evaluation: Evaluation) -> Iterator[str]:
    for name, p_value in evaluation.p_values.items():
        system, baseline = (name, "adapted") if name == "online" else ("adapted", name)
        gain = evaluation.scores[system].bleu - evaluation.scores[baseline].bleu
        verdict = "significant" if p_value < SIGNIFICANT else "not significant"
        yield (
            f"{system} against {baseline}: {gain:+.1f} BLEU,"
            f" {verdict} (paired bootstrap, p = {p_value:.3f})"
        )
    if (recall := evaluation.recall) and recall.words:
        online, adapted = (recall.right[name] / recall.words for name in ("online", "adapted"))
        yield (
            f"of {recall.words:,} words that corrections introduced, {online:.0%} were right at"
            f" their next use; without the corrections, {adapted:.0%}"
        )


def _fifths(evaluation: Evaluation) -> tuple[list[str], list[list[str]]]:
    fifths = evaluation.confidence.fifths
    rows = [[str(e.sentences), f"{e.confidence:.2f}", f"{e.kept:.2f}"] for e in fifths]
    return ["sentences", "confidence", "words kept"], rows


def _on_confidence(evaluation: Evaluation) -> Iterator[str]:
    found = evaluation.confidence
    if found.pearson is not None:
        yield f"confidence against words kept: Pearson's r = {found.pearson:.2f}"
    if found.marked:
        yield (
            f"{found.marked:.0%} of words are marked as doubtful; the references lack"
            f" {found.lacking_marked:.0%} of those, and {found.lacking_others:.0%} of the rest"
        )


def _signatures(evaluation: Evaluation) -> list[str]:
    return [f"{name}|{text}" for name, text in evaluation.signatures.items()]


def _gain(case: Case) -> float:
    before, after = (
        sentence_chrf(text, [case.reference]).score for text in (case.unadapted, case.adapted)
    )
    return float(after - before)


def _section(title: str, changes: list[tuple[float, Case]]) -> Iterator[Element]:
    """Its sentences are laid out as in Table 3 of Li, Zhang and Zong."""
    if changes:
        yield E.h2(title)
    for gain, case in changes[:SHOWN]:
        rows = {
            "input": _marked(case.source, case.source),
            "reference": _marked(case.reference, case.reference),
            f"match, {case.match.similarity:.0%}": _marked(case.match.source, case.source),
            "its translation": _marked(case.match.target, case.match.target),
            "unadapted": _marked(case.unadapted, case.reference),
            f"adapted, {gain:+.0f} chrF": _marked(case.adapted, case.reference),
        }
        yield E.table({"class": "case"}, *(E.tr(E.th(name), cell) for name, cell in rows.items()))


def _marked(text: str, other: str) -> Element:
    parts = differences(printable(text), printable(other))
    return E.td(
        *(own if own == theirs else E.mark(own) for own, theirs in parts if own), dir="auto"
    )
