"""A derivation as text."""

from collections.abc import Callable

from sartor.engines.hiero.decoding.kbest import Forest
from sartor.engines.hiero.rules.grammar import GAP_1, GAP_2
from sartor.engines.hiero.vocabulary import END, START


def describe(forest: Forest, root: int, spell: Callable[[int], str]) -> str:
    """Such as `(S{0-2} (X{0-2} (X{1-2} Haus ) dort ) )`: each rule with its source span."""
    problem, parts = forest.problem, []
    first_glue = problem.match_starts[-len(problem.lm_words) - 1]
    waiting: list[int | str] = [int(root)]
    while waiting:
        if isinstance(top := waiting.pop(), str):
            parts.append(top)
            continue
        item = forest.items[top]
        match, rule = problem.matches[item["match"]], forest.options.rules[item["option"]]
        label = "S" if item["match"] >= first_glue else "X"
        parts.append(f"({label}{{{match['start']}-{match['stop']}}}")
        fillers = {GAP_1: int(item["first"]), GAP_2: int(item["second"])}
        symbols = problem.targets[problem.target_starts[rule] : problem.target_starts[rule + 1]]
        waiting.append(")")
        waiting += (
            fillers[s] if s in fillers else spell(s)
            for s in symbols[::-1].tolist()
            if s not in (START, END)
        )
    return " ".join(parts)
