import pytest
from hypothesis import given
from hypothesis import strategies as st

from sartor.engines.neural.decoding.ngram_bias import NgramBias
from sartor.engines.protocol import BIAS_WEIGHTS

TOKENS = st.lists(st.integers(0, 9), max_size=8, unique=True)


def slow_bonus(hypotheses, output, token):
    """For outputs in which no token repeats."""
    sequence, bonus = [None, *output, token], 0
    for length, weight in enumerate(BIAS_WEIGHTS[: len(sequence)], 1):
        posteriors = (
            posterior
            for (first, *rest), posterior in hypotheses
            if any(
                piece[start : start + length] == sequence[-length:]
                for piece in [[None, *first], *rest]
                for start in range(len(piece))
            )
        )
        bonus += weight * sum(posteriors) ** 0.5
    return bonus


@given(
    st.lists(st.tuples(st.lists(TOKENS, min_size=1, max_size=2), st.floats(0, 0.25)), max_size=4),
    TOKENS,
)
def test_bonuses_equal_the_slow_ones(hypotheses, output):
    tokens = [token for token in range(10) if token not in output]
    expected = [slow_bonus(hypotheses, output, token) for token in tokens]
    assert NgramBias(hypotheses).bonuses(output, tokens) == pytest.approx(expected)


def test_a_word_earns_no_more_often_than_a_hypothesis_has_it():
    bias = NgramBias([([[5, 6]], 1.0)])
    assert bias.bonuses([5, 6], [5, 6]) == [0, 0]


def test_it_tips_only_a_close_choice():
    bias = NgramBias([([[5, 6]], 1.0)])
    assert bias.choose([5], [7, 6], [0.0, -1.0]) == 6
    assert bias.choose([5], [7, 6], [0.0, -3.0]) == 7
