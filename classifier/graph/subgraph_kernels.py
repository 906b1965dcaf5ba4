"""Measuring the subgraph on a hashtag's users."""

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


@kernel
def _root(parents: ndarray, k: int) -> int:
    while parents[k] != k:
        parents[k] = parents[parents[k]]
        k = parents[k]
    return k


@kernel
def early_shapes(
    bounds: ndarray, neighbours: ndarray, times: ndarray, adopters: ndarray, until: ndarray
) -> tuple[ndarray, ndarray]:
    """For each row of `adopters`, leaving out edges dated after its `until`:

    edges, singletons, components, the largest component and distinct followers; and each adopter's followers.
    """
    shapes = np.zeros((len(adopters), 5))
    followers = np.zeros(adopters.shape)
    slots = np.zeros(len(bounds) // 3, np.int32)
    seen_by = np.full(len(bounds) // 3, -1, np.int32)
    count = adopters.shape[1]
    for tag in range(len(adopters)):
        parents, sizes = np.arange(count), np.zeros(count)
        for k in range(count):
            slots[adopters[tag, k]] = k + 1
        for k in range(count):
            for at in range(bounds[3 * adopters[tag, k] + 1], bounds[3 * adopters[tag, k] + 3]):
                if len(times) and times[at] > until[tag]:
                    continue
                follower = neighbours[at]
                followers[tag, k] += 1
                if slots[follower]:
                    shapes[tag, 0] += 1
                    parents[_root(parents, k)] = _root(parents, slots[follower] - 1)
                elif seen_by[follower] != tag:
                    seen_by[follower] = tag
                    shapes[tag, 4] += 1
        for k in range(count):
            slots[adopters[tag, k]] = 0
            sizes[_root(parents, k)] += 1
        for size in sizes:
            shapes[tag, 1] += size == 1
            shapes[tag, 2] += size > 0
            shapes[tag, 3] = max(shapes[tag, 3], size)
    return shapes, followers
