import numpy as np
import pytest
from scipy.stats import entropy

from communities.divergence import Divergence


def test_the_worked_examples():
    assert Divergence([[1, 0], [1, 1]]).gjsd(np.arange(2)) == pytest.approx(0.3113, abs=1e-4)
    pairs = Divergence([[1, 0], [1, 0], [0, 1], [0, 1]])
    values, quality = pairs.coherence(np.array([0, 0, 1, 1]))
    assert pairs.gjsd(np.arange(2)) == 0
    assert [*values, quality] == pytest.approx([2 / 3] * 3, abs=0.07)  # the baseline is sampled


@pytest.mark.parametrize("size", [1, 2, 17, 40])
def test_gjsd_equals_the_plain_formula(size):
    counts = np.random.default_rng(size).poisson(0.5, (40, 30))
    shares = (counts / counts.sum(axis=1, keepdims=True))[:size]
    plain = entropy(shares.mean(axis=0), base=2) - entropy(shares, base=2, axis=1).mean()
    assert Divergence(counts).gjsd(np.arange(size)) == pytest.approx(plain, abs=1e-9)


def test_lone_documents_add_nothing_and_empty_ones_are_left_out():
    divergence = Divergence([[1, 0], [1, 0], [0, 1], [0, 0], [0, 0]])
    values, quality = divergence.coherence(np.array([0, 0, -1, 0, 1]))
    assert values.tolist() == [divergence.baseline(2), 0]
    assert quality == pytest.approx(values[0] * 2 / 3)
