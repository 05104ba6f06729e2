import numpy as np
import pytest
from scipy.stats import rankdata, spearmanr

from relatedness import InputError
from relatedness.evaluation import _interval, evaluate

PAIRS = [
    ("java", "java"),
    ("java", "code"),
    ("coffee", "bean"),
    ("code", "beach"),
    ("zzzz", "java"),
]
RATINGS = [5, 3, 2, 1, 4]


@pytest.mark.parametrize("measure", ["score", "npmi"])
@pytest.mark.parametrize("context", [None, "python class"])
def test_a_pair_with_no_value_counts_as_zero(java, measure, context):
    values = [getattr(java.score(a, b, context), measure) for a, b in PAIRS]
    expected = np.corrcoef(rankdata([value or 0 for value in values]), rankdata(RATINGS))[0, 1]
    result = evaluate(java, iter(PAIRS), iter(RATINGS), context, measure)
    assert (result.pairs, result.unknown) == (5, ("zzzz",))
    assert result.coverage == pytest.approx(1 - values.count(None) / 5)
    assert result.interval[0] < result.spearman == pytest.approx(expected)
    assert result.spearman < result.interval[1]


def test_equal_values_have_no_correlation(java):
    assert evaluate(java, [("zzzz", "java")] * 4, range(4)) == (4, None, None, 0, ("zzzz",))


def test_the_interval_holds_the_truth_19_times_in_20():
    truth = 6 / np.pi * np.arcsin(0.7 / 2)  # of a normal pair whose Pearson correlation is 0.7
    samples = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], (1000, 50))
    intervals = [_interval(spearmanr(sample)[0], 50) for sample in samples]
    assert 0.93 < np.mean([low < truth < high for low, high in intervals]) < 0.97
    assert _interval(1.0, 50) == (1, 1)


@pytest.mark.parametrize(
    ("pairs", "ratings", "message"),
    [
        (PAIRS[:3], [1, 2, 3], "at least 4"),
        (PAIRS, [2] * 5, "Every rating is 2"),
        (PAIRS, [1, 2], "5 pairs and 2 ratings"),
        (PAIRS, [1, 2, np.nan, 4, 5], "Rating 3 is nan"),
        (PAIRS, [1, "high", 3, 4, 5], "Rating 2 is 'high'"),
    ],
)
def test_bad_ratings_are_refused(java, pairs, ratings, message):
    with pytest.raises(InputError, match=message):
        evaluate(java, pairs, ratings)
