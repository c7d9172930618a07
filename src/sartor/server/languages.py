"""Which of the served language pairs a request means."""

from collections.abc import Collection, Sequence

from sartor.errors import SartorError
from sartor.text.languages import Language, Languages, direction


def served_pair(
    served: Sequence[Languages],
    source: str,
    target: str,
    *,
    named: Collection[Languages] = (),
    any_variant: bool = False,
) -> Languages:
    """The pair that fits best: `de` will do for `de-AT`. Those `named` at the start win a tie.

    With `any_variant`, two letters say nothing of script or region: `zh` may mean `zh-Hant`.
    """
    wanted = Language.parse(source), Language.parse(target)
    is_vague = [any_variant and len(code) == 2 for code in (source, target)]

    def fits(own: Language, other: Language, vague: bool) -> bool:
        return own.code == other.code if vague else own.serves(other)

    def rank(pair: Languages) -> tuple[bool, ...]:
        exact = [pair[side] == wanted[side] and not is_vague[side] for side in (1, 0)]
        return *exact, pair in named, not (pair[1].region or is_vague[1])

    fitting = [pair for pair in served if all(map(fits, pair, wanted, is_vague))]
    if not fitting:
        listed = ", ".join(map(direction, served))
        raise SartorError(f"{direction(wanted)} is not served, but only {listed}")
    top = max(map(rank, fitting))
    best = [pair for pair in fitting if rank(pair) == top]
    if len({(first.script, second) for first, second in best}) > 1:
        raise SartorError(
            f"{direction(wanted)} may mean {' or '.join(map(direction, best))};"
            " give the region, or start the server with --from and --to for just one of them"
        )
    return max(best, key=lambda pair: pair[0] == wanted[0])
