"""The update step of online LDA, which touches only the tokens that a batch used."""

import numpy as np
from numpy.typing import NDArray

from classifier.kernels import kernel

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]


@kernel
def add_statistics(
    indptr: Ints,
    rows: Ints,
    ratios: Floats,
    shares: Floats,
    table: Floats,
    floor: Floats,
    step: float,
    into: Floats,
    first: int,
    stop: int,
) -> NDArray[np.float64]:
    """Add `step` x the expected topic counts of tokens first..stop to `into`; return each topic's sum.

    The first three arguments are a CSC matrix of the ratios that inference left.
    """
    topics = table.shape[1]
    pull = np.empty(topics, np.float32)
    sums = np.zeros(topics, np.float64)
    for token in range(first, stop):
        if indptr[token] == indptr[token + 1]:
            continue
        pull[:] = 0
        for entry in range(indptr[token], indptr[token + 1]):
            row, ratio = np.uint32(rows[entry]), ratios[entry] * np.float32(step)
            for k in range(topics):
                pull[k] += ratio * shares[row, k]
        for k in range(topics):
            pull[k] *= table[token, k] + floor[token]
        for k in range(topics):
            into[token, k] += pull[k]
            sums[k] += pull[k]
    return sums
