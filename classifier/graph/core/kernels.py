"""The loops that build and search a `Graph`."""

import numpy as np
from numpy import ndarray

from classifier.kernels import kernel


@kernel
def arrange(out_starts: ndarray, out: ndarray, in_starts: ndarray, into: ndarray) -> tuple[ndarray, ndarray]:
    """Merge each node's sorted follows and followers into its three runs: count first, then fill."""
    size = len(out_starts) - 1
    bounds = np.zeros(3 * size + 1, np.int64)
    neighbours = np.empty(0, np.int32)
    for filling in (False, True):
        for node in range(size):
            cursor = bounds[3 * node : 3 * node + 3].copy()
            i, j = np.int64(out_starts[node]), np.int64(in_starts[node])
            while i < out_starts[node + 1] or j < in_starts[node + 1]:
                followed = out[i] if i < out_starts[node + 1] else size
                follower = into[j] if j < in_starts[node + 1] else size
                run = 0 if followed < follower else 1 if followed == follower else 2
                i += run <= 1
                j += run >= 1
                if filling:
                    neighbours[cursor[run]] = min(followed, follower)
                    cursor[run] += 1
                else:
                    bounds[3 * node + run + 1] += 1
        if not filling:
            bounds = np.cumsum(bounds)
            neighbours = np.empty(bounds[-1], np.int32)
    return bounds, neighbours


@kernel
def locate(bounds: ndarray, neighbours: ndarray, nodes: ndarray, others: ndarray) -> ndarray:
    positions = np.full(len(nodes), -1, np.int64)
    for pair in range(len(nodes)):
        for run in range(3 * nodes[pair], 3 * nodes[pair] + 3):
            at = bounds[run] + np.searchsorted(neighbours[bounds[run] : bounds[run + 1]], others[pair])
            if at < bounds[run + 1] and neighbours[at] == others[pair]:
                positions[pair] = at
    return positions
