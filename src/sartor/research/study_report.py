"""A study's findings as the figures and tables of Li, Zhang and Zong."""

from lxml.builder import E

from sartor.evaluation.page import page, table
from sartor.evaluation.plots import lines
from sartor.evaluation.report import text_table
from sartor.research.study import Findings

_PAIRS, _BAND = "Pairs learnt from", "Similarity of the best match"


def as_text(findings: Findings) -> str:
    return f"{text_table(*_by_band(findings))}\n\n{text_table(*_by_system(findings))}"


def as_html(findings: Findings) -> bytes:
    baseline, by_words = findings.systems["baseline"], findings.counts["levenshtein"]
    measures = {name: own for name, own in findings.counts.items() if own}
    some = min(by_words, key=lambda count: abs(count - 4))
    figure_2 = {name: {str(n): o.bleu for n, o in own.items()} for name, own in measures.items()}
    figure_3 = {name: own[some].bands for name, own in measures.items() if some in own}
    outcomes = {"0": baseline} | {str(count): each for count, each in by_words.items()}
    figure_4 = {band: {n: o.bands[band] for n, o in outcomes.items()} for band in baseline.bands}
    figure_5 = {"retrieval, tuning and search": {n: o.milliseconds for n, o in outcomes.items()}}
    return page(
        f"One model a sentence: {findings.model}",
        E.p(
            f"{sum(findings.sentences.values()):,} test sentences. But for the row “default”,"
            " tuning is one pass of Adadelta over all weights. The numbering is that of Li, Zhang"
            " and Zong."
        ),
        E.h2("Figure 2: similarity measures, by the number of pairs"),
        lines(figure_2, _PAIRS, "BLEU"),
        E.h2(f"Figure 3: similarity measures with {some} pairs, by band"),
        lines(figure_3 | {"baseline": baseline.bands}, _BAND, "BLEU"),
        E.h2("Figure 4: the number of pairs, by band"),
        lines(figure_4, _PAIRS, "BLEU"),
        E.h2("Figure 5: time a sentence"),
        lines(figure_5, _PAIRS, "ms"),
        E.h2("Table 1: BLEU by band"),
        table(*_by_band(findings)),
        E.p("As in the paper, the best number of pairs is picked on these very sentences."),
        E.h2("Table 2: whole recipes"),
        table(*_by_system(findings)),
        E.p("p is against the baseline, by paired bootstrap."),
        E.p(findings.signature),
    )


def _by_band(findings: Findings) -> tuple[list[str], list[list[str]]]:
    bands, by_words = list(findings.systems["baseline"].bands), findings.counts["levenshtein"]
    best = [max((own.bands[band], count) for count, own in by_words.items()) for band in bands]
    rows = [
        [name, *(f"{own.bands[band]:.1f}" for band in bands)]
        for name, own in findings.systems.items()
    ]
    rows.insert(1, ["best number of pairs", *(f"{bleu:.1f} ({count})" for bleu, count in best)])
    return ["", *bands], [["sentences", *(str(findings.sentences[band]) for band in bands)], *rows]


def _by_system(findings: Findings) -> tuple[list[str], list[list[str]]]:
    return ["", "BLEU", "p", "ms"], [
        [
            name,
            f"{own.bleu:.1f}",
            f"{own.p_value:.3f}" * (name != "baseline"),
            f"{own.milliseconds:.0f}",
        ]
        for name, own in findings.systems.items()
    ]
