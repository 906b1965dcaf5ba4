"""Exact tests of whether a sample and the rest were split at random."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import xlogy
from scipy.stats import hypergeom

Counts = NDArray[np.int64]

_NOTABLE = 4  # about the G statistic that chance exceeds once in twenty times


def uneven_kind(sample: Counts, rest: Counts, level: float) -> int | None:
    """The kind whose shares surely differ, if any: Fisher's test with Bonferroni's correction."""
    if not (sample.sum() and rest.sum()):
        return None
    by_chance = hypergeom(sample.sum() + rest.sum(), sample + rest, sample.sum())
    chance = 2 * np.minimum(by_chance.cdf(sample), by_chance.sf(sample - 1))
    return int(chance.argmin()) if chance.min() * len(chance) < level else None


def uneven_traits(traits: csr_array, size: int, level: float) -> int | None:
    """The trait that differs most, if the first `size` rows of a 0/1 matrix surely differ from the others.

    A permutation test of two sums over the traits' G statistics: one heeds the few traits that differ
    much, and the other the common traits. It ends as soon as random splits have matched both.
    """
    rows, users = traits.shape[0], traits.sum(axis=0)

    def statistics(chosen: NDArray[np.int64]) -> NDArray[np.float64]:
        inside, expected = traits[chosen].sum(axis=0), users * size / rows
        outside = users - inside
        return 2 * (xlogy(inside, inside / expected) + xlogy(outside, outside / (users - expected)))

    def sums(each: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.array([np.maximum(each - _NOTABLE, 0).sum(), (each * users).sum()])

    if not 0 < size < rows:
        return None
    observed = statistics(np.arange(size))
    to_match, random = sums(observed), np.random.default_rng(0)
    unmatched = np.ones(len(to_match), bool)
    for _ in range(round(len(to_match) / level)):
        unmatched &= sums(statistics(random.choice(rows, size, replace=False))) < to_match
        if not unmatched.any():
            return None
    return int(observed.argmax())
