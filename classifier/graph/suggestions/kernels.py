"""Single steps through the graph from a few nodes, at the cost of only the edges crossed."""

import numpy as np
from numpy import ndarray

from classifier.kernels import kernel

_SAMPLE = 60  # followers of a suggested account who are asked what else they follow
_FRIENDS, _BEST_KNOWN, _COMPANION, _FANS = range(4)


@kernel
def step(
    bounds: ndarray,
    neighbours: ndarray,
    weights: ndarray,
    nodes: ndarray,
    values: ndarray,
    side: tuple[int, int],
    shared_out: bool,
    sums: ndarray,
) -> tuple[ndarray, ndarray]:
    """Pass each node's positive value to its neighbours: whole, or shared out by `weights` (even if empty).

    Gives the nodes reached and what each received. `sums` is scratch space: a zero for each node.
    """
    room = 0
    for node in nodes:
        room += bounds[3 * node + side[1]] - bounds[3 * node + side[0]]
    reached, count = np.empty(min(room, len(sums)) + 1, np.int32), 0
    weighted = shared_out and len(weights) > 0
    for k, node in enumerate(nodes):
        start, end = bounds[3 * node + side[0]], bounds[3 * node + side[1]]
        value = values[k]
        if shared_out:
            value /= weights[start:end].sum() if weighted else end - start
        for at in range(start, end):
            reached[count] = neighbours[at]
            count += sums[neighbours[at]] == 0
            sums[neighbours[at]] += max(value * weights[at] if weighted else value, 1e-300)
    received = np.empty(count)
    for k in range(count):
        received[k], sums[reached[k]] = sums[reached[k]], 0
    return reached[:count], received


@kernel
def connections(bounds: ndarray, neighbours: ndarray, people: ndarray, accounts: ndarray) -> ndarray:
    """What links each person (rows of one person stand together) to an account, as four columns.

    How many of the person's follows follow it, and the best known of those; failing that, the follow that
    most often goes with it among its followers; and how many of the person's followers are linked to it.
    """
    found = np.zeros((len(people), 4), np.int64)
    found[:, _BEST_KNOWN] = found[:, _COMPANION] = -1
    slots = np.zeros(len(bounds) // 3, np.int32)
    for row, account in enumerate(accounts):
        person = people[row]
        follows = neighbours[bounds[3 * person] : bounds[3 * person + 2]]
        if row == 0 or person != people[row - 1]:
            for k, friend in enumerate(follows):
                slots[friend] = k + 1
        fame = -1
        for friend in _shared(bounds, neighbours, person, 0, 2, account, 1, 3):
            found[row, _FRIENDS] += 1
            if bounds[3 * friend + 3] - bounds[3 * friend + 1] > fame:
                found[row, _BEST_KNOWN], fame = friend, bounds[3 * friend + 3] - bounds[3 * friend + 1]
        if found[row, _FRIENDS] == 0:
            found[row, _COMPANION] = _goes_with(bounds, neighbours, follows, account, slots)
            found[row, _FANS] = len(_shared(bounds, neighbours, person, 1, 3, account, 0, 3))
        if row + 1 == len(people) or person != people[row + 1]:
            for friend in follows:
                slots[friend] = 0
    return found


@kernel
def _shared(
    bounds: ndarray, neighbours: ndarray, a: int, a_first: int, a_last: int, b: int, b_first: int, b_last: int
) -> list[int]:
    """The nodes on a side of `a` and on a side of `b`. The shorter run is looked up in the longer."""
    shared = []
    for a_run in range(3 * a + a_first, 3 * a + a_last):
        for b_run in range(3 * b + b_first, 3 * b + b_last):
            few, many = (
                neighbours[bounds[a_run] : bounds[a_run + 1]],
                neighbours[bounds[b_run] : bounds[b_run + 1]],
            )
            if len(few) > len(many):
                few, many = many, few
            for node in few:
                at = np.searchsorted(many, node)
                if at < len(many) and many[at] == node:
                    shared.append(node)
    return shared


@kernel
def _goes_with(bounds: ndarray, neighbours: ndarray, follows: ndarray, account: int, slots: ndarray) -> int:
    together = np.zeros(len(follows) + 1)
    start, end = bounds[3 * account + 1], bounds[3 * account + 3]
    for fan in neighbours[start : end : (end - start) // _SAMPLE + 1]:
        for other in neighbours[bounds[3 * fan] : bounds[3 * fan + 2]][:5000]:
            together[slots[other]] += 1
    best, highest = -1, 0.0
    for k, friend in enumerate(follows):
        strength = together[k + 1] ** 2 / (bounds[3 * friend + 3] - bounds[3 * friend + 1])
        if strength > highest:
            best, highest = friend, strength
    return best
