"""Counting the edges among a hashtag's users."""

import numpy as np
from numpy import ndarray

from classifier.kernels import kernel


@kernel
def edges_touching(
    bounds: ndarray, neighbours: ndarray, side: tuple[int, int], members: ndarray, slots: ndarray
) -> ndarray:
    """How many edges among `members` touch each of them. `slots` is scratch space: a zero for each node."""
    touching = np.zeros(len(members), np.int64)
    for k, member in enumerate(members):
        slots[member] = k + 1
    for k, member in enumerate(members):
        for other in neighbours[bounds[3 * member + side[0]] : bounds[3 * member + side[1]]]:
            if slots[other]:
                touching[k] += 1
                touching[slots[other] - 1] += 1
    for member in members:
        slots[member] = 0
    return touching
