import numpy as np
import pytest
from scipy.stats import entropy

from communities.divergence import DRAWS, coherence


def gjsd(counts):
    shares = counts / counts.sum(axis=1, keepdims=True)
    return entropy(shares.mean(axis=0), base=2) - entropy(shares, base=2, axis=1).mean()


def test_the_worked_examples():
    assert gjsd(np.array([[1, 0], [1, 1]])) == pytest.approx(0.3113, abs=1e-4)
    values, quality = coherence([[1, 0], [1, 0], [0, 1], [0, 1]], np.array([0, 0, 1, 1]))
    assert [*values, quality] == pytest.approx([2 / 3] * 3, abs=0.07)  # the baseline is sampled


def test_coherence_equals_the_plain_formula():
    random = np.random.default_rng(0)
    counts = random.poisson(0.5, (40, 30))
    labels = random.permutation([0] * 17 + [1] * 2 + [2] * 17 + [3] + [-1] * 3)
    orders = [np.random.default_rng([0, draw]).permutation(40) for draw in range(DRAWS)]
    plain = [
        np.mean([gjsd(counts[order[: inside.sum()]]) for order in orders]) - gjsd(counts[inside])
        for inside in (labels == label for label in range(4))
    ]
    assert coherence(counts, labels)[0] == pytest.approx(plain, abs=1e-9)


def test_lone_documents_add_nothing_and_empty_ones_are_left_out():
    counts = [[1, 0], [1, 0], [0, 1], [0, 0], [0, 0]]
    values, quality = coherence(counts, np.array([0, 0, -1, 0, 1]))
    assert values.tolist() == [pytest.approx(2 / 3, abs=0.07), 0]
    assert quality == pytest.approx(values[0] * 2 / 3)
