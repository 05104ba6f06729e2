"""Normalised pointwise mutual information (Bouma 2009), from counts of windows."""

import math

import numpy as np

from communities.compiled import Array, kernel
from indexing.errors import InputError


@kernel
def npmi(windows: int, a: int, b: int, both: int, epsilon: float) -> float:
    """NaN if a term is absent. Epsilon stands in for the probability of a pair that never meets."""
    if a == 0 or b == 0:
        return math.nan
    if both == a and both == b:
        return 1.0
    joint = both / windows if both else epsilon
    if joint == 0:
        return -1.0
    return max(-1.0, min(1.0, math.log(joint / ((a / windows) * (b / windows))) / -math.log(joint)))


@kernel
def npmi_of_each(windows: int, counts: Array, epsilon: float) -> Array:
    values = np.empty(counts.shape[1])
    for pair in range(len(values)):
        values[pair] = npmi(windows, counts[0, pair], counts[1, pair], counts[2, pair], epsilon)
    return values


def rescale(value: float | None, scale: tuple[float, float]) -> float | None:
    low, high = scale if len(scale) == 2 else (0, 0)
    if not (math.isfinite(high - low) and low < high):
        raise InputError(f"The scale {scale!r} must run from a lower number to a higher one.")
    return None if value is None else (low + high) / 2 + value * (high - low) / 2
