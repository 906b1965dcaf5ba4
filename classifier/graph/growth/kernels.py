"""Measuring the subgraph on a hashtag's first adopters."""

import numpy as np
from numpy import ndarray

from classifier.kernels import kernel

SHAPES = ("edges", "singletons", "components", "largest component", "audience")
_EDGES, _SINGLETONS, _COMPONENTS, _LARGEST, _AUDIENCE = range(len(SHAPES))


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
    """For each row of `adopters`, leaving out edges dated after its `until`: the `SHAPES` of their
    subgraph, and each adopter's followers. The audience is everyone else who follows any of them.
    """
    shapes = np.zeros((len(adopters), _AUDIENCE + 1))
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
                    shapes[tag, _EDGES] += 1
                    parents[_root(parents, k)] = _root(parents, slots[follower] - 1)
                elif seen_by[follower] != tag:
                    seen_by[follower] = tag
                    shapes[tag, _AUDIENCE] += 1
        for k in range(count):
            slots[adopters[tag, k]] = 0
            sizes[_root(parents, k)] += 1
        for size in sizes:
            shapes[tag, _SINGLETONS] += size == 1
            shapes[tag, _COMPONENTS] += size > 0
            shapes[tag, _LARGEST] = max(shapes[tag, _LARGEST], size)
    return shapes, followers
