"""What the graph says of a person and some other accounts, from a bounded walk around the person.

The person's *witnesses* are their neighbours and the accounts most like them. Each carries a few weights
(how it is linked to the person, how alike they are). An account's features are those weights, summed over
the witnesses that it is linked to, apart for each direction of link.

Every function takes a `hidden` account, and answers as if there were no edge between it and the person.
"""

import numpy as np
from numpy import ndarray

from classifier.kernels import kernel

_NEIGHBOURS = 400  # read from each of a person's three runs
_FAN_OUT = 400  # read from each run of a neighbour, so that a celebrity costs no more than anyone else
_LOOKALIKES = 150

# What two steps from the person add up for each account reached.
_SAME_FOLLOWS, _SAME_FOLLOWERS, _COMMON, _RESOURCE, _RARE_FOLLOWS, _ONWARD = range(6)
_TALLIES = 6
WEIGHTS = 16
_SUMS = 3 * WEIGHTS
WIDTH = _SUMS + 3 + _TALLIES + 3 + 3 + 3 + 3


@kernel
def _position(neighbours: ndarray, start: int, end: int, node: int) -> int:
    low, high = start, end
    while low < high:
        middle = (low + high) >> 1
        if neighbours[middle] < node:
            low = middle + 1
        else:
            high = middle
    return low if low < end and neighbours[low] == node else -1


@kernel
def _run_of(bounds: ndarray, neighbours: ndarray, person: int, other: int) -> int:
    for run in range(3):
        if _position(neighbours, bounds[3 * person + run], bounds[3 * person + run + 1], other) >= 0:
            return run
    return -1


@kernel
def _run_sizes(bounds: ndarray, node: int, lost: int) -> tuple[float, float, float]:
    """`lost` is the run that holds the hidden edge, if any."""
    at = 3 * node
    return (
        float(bounds[at + 1] - bounds[at] - (lost == 0)),
        float(bounds[at + 2] - bounds[at + 1] - (lost == 1)),
        float(bounds[at + 3] - bounds[at + 2] - (lost == 2)),
    )


@kernel
def _first_step(bounds: ndarray, neighbours: ndarray, person: int, hidden: int) -> tuple[ndarray, ndarray]:
    near, runs, count = np.empty(3 * _NEIGHBOURS, np.int32), np.empty(3 * _NEIGHBOURS, np.int32), 0
    for run in range(3):
        start, end = bounds[3 * person + run], bounds[3 * person + run + 1]
        gap = _position(neighbours, start, end, hidden)
        size = end - start - (gap >= 0)
        taken = min(size, _NEIGHBOURS)
        for k in range(taken):
            at = start + k * size // taken
            near[count], runs[count] = neighbours[at + (0 <= gap <= at)], run
            count += 1
    return near[:count], runs[:count]


@kernel
def _second_step(
    bounds: ndarray, neighbours: ndarray, person: int, near: ndarray, runs: ndarray, slots: ndarray
) -> tuple[ndarray, ndarray]:
    """The accounts within two steps, `near` first, and their tallies. Leaves each row + 1 in `slots`."""
    room = len(near)
    for middle in near:
        room += min(bounds[3 * middle + 3] - bounds[3 * middle], 3 * _FAN_OUT)
    reached, tallies = np.empty(room, np.int32), np.empty((room, _TALLIES), np.float32)
    count = len(near)
    for row in range(count):
        reached[row], slots[near[row]] = near[row], row + 1
    tallies[:count] = 0
    step = np.empty(_TALLIES, np.float32)
    for row in range(len(near)):
        only_follows, mutual, only_followers = _run_sizes(bounds, near[row], -1)
        for run in range(3):
            start, end = bounds[3 * near[row] + run], bounds[3 * near[row] + run + 1]
            stride = (end - start - 1) // _FAN_OUT + 1 if end > start else 1
            both_follow = runs[row] <= 1 and run >= 1
            step[_SAME_FOLLOWS] = both_follow
            step[_SAME_FOLLOWERS] = runs[row] >= 1 and run <= 1
            step[_COMMON] = 1
            step[_RESOURCE] = 1 / (only_follows + mutual + only_followers)
            step[_RARE_FOLLOWS] = 1 / np.sqrt(mutual + only_followers) if both_follow else 0
            step[_ONWARD] = 1 / (only_follows + mutual + 1) if runs[row] <= 1 and run <= 1 else 0
            for at in range(start, end, stride):
                far = neighbours[at]
                if far == person:
                    continue
                if slots[far] == 0:
                    reached[count], slots[far] = far, count + 1
                    tallies[count] = 0
                    count += 1
                slot = slots[far] - 1
                for tally in range(_TALLIES):
                    tallies[slot, tally] += step[tally]
    return reached[:count], tallies[:count]


@kernel
def _likeness(tallies: ndarray, row: int, own: tuple, theirs: tuple) -> tuple[float, float, float]:
    """Cosines of two accounts' follows, followers and neighbours, shrunk where there are few."""
    return (
        tallies[row, _SAME_FOLLOWS] / np.sqrt((own[0] + own[1] + 1) * (theirs[0] + theirs[1] + 3)),
        tallies[row, _SAME_FOLLOWERS] / np.sqrt((own[1] + own[2] + 1) * (theirs[1] + theirs[2] + 3)),
        tallies[row, _COMMON] / np.sqrt((sum(own) + 1) * (sum(theirs) + 3)),
    )


@kernel
def _leading(scores: ndarray, count: int) -> ndarray:
    """Where the `count` highest positive scores are, in no order."""
    floor = 0.0
    if len(scores) > count:
        floor = max(floor, np.partition(scores, len(scores) - count - 1)[len(scores) - count - 1])
    chosen = np.nonzero(scores > floor)[0]
    if floor > 0 and len(chosen) < count:
        return np.concatenate((chosen, np.nonzero(scores == floor)[0][: count - len(chosen)]))
    return chosen


@kernel
def _witnesses(
    bounds: ndarray, own: tuple, hidden: int, lost: int, runs: ndarray, reached: ndarray, tallies: ndarray
) -> tuple[ndarray, ndarray]:
    alike = np.zeros(len(reached), np.float32)
    for row in range(len(runs), len(reached)):
        theirs = _run_sizes(bounds, reached[row], lost if reached[row] == hidden else -1)
        follows, followers, either = _likeness(tallies, row, own, theirs)
        alike[row] = 2 * follows + followers + either
    rows = np.concatenate((np.arange(len(runs)), _leading(alike, _LOOKALIKES)))
    weights = np.zeros((len(rows), WEIGHTS), np.float32)
    for k, row in enumerate(rows):
        theirs = _run_sizes(bounds, reached[row], lost if reached[row] == hidden else -1)
        follows, followers, either = _likeness(tallies, row, own, theirs)
        degree = sum(theirs)
        if row < len(runs):
            weights[k, runs[row]] = 1
            weights[k, 3 + runs[row]] = 1 / degree
            weights[k, 6] = either
            weights[k, 7] = (runs[row] <= 1) * followers**2
            weights[k, 8] = 1 / (1 + tallies[row, _COMMON])
        weights[k, 9] = follows**2
        weights[k, 10] = follows**6
        weights[k, 11] = followers**4
        weights[k, 12] = either**4
        weights[k, 13] = tallies[row, _RARE_FOLLOWS] ** 2 / (theirs[0] + theirs[1] + 3)
        weights[k, 14] = tallies[row, _RESOURCE] / degree
        weights[k, 15] = tallies[row, _RESOURCE] ** 2
    return reached[rows], weights


@kernel
def _shortlist(
    bounds: ndarray,
    neighbours: ndarray,
    person: int,
    hidden: int,
    witnesses: ndarray,
    weights: ndarray,
    reached: ndarray,
    tallies: ndarray,
    count: int,
    slots: ndarray,
) -> ndarray:
    """The accounts that lookalikes follow or that share the most neighbours, less those followed already."""
    room = len(reached)
    for witness in witnesses:
        room += min(bounds[3 * witness + 2] - bounds[3 * witness], _FAN_OUT)
    found, scores = np.empty(room, np.int32), np.zeros(room, np.float32)
    size = len(reached)
    found[:size] = reached
    scores[:size] = tallies[:, _RESOURCE] + tallies[:, _ONWARD]
    scores[:size] /= scores[:size].sum() + 1e-9
    votes = weights[:, 9] * weights[:, 13] + weights[:, 12]
    total = 1e-30
    for k, witness in enumerate(witnesses):
        total += votes[k] * (bounds[3 * witness + 2] - bounds[3 * witness])
    for k, witness in enumerate(witnesses):
        start, end = bounds[3 * witness], bounds[3 * witness + 2]
        for at in range(start, end, max(1, (end - start - 1) // _FAN_OUT + 1)):
            far = neighbours[at]
            if slots[far] == 0:
                found[size], slots[far] = far, size + 1
                size += 1
            scores[slots[far] - 1] += votes[k] / total
    for other in neighbours[bounds[3 * person] : bounds[3 * person + 2]]:
        if slots[other] and other != hidden:
            scores[slots[other] - 1] = 0
    if slots[person]:
        scores[slots[person] - 1] = 0
    for other in found[len(reached) : size]:
        slots[other] = 0
    return found[_leading(scores[:size], count)]


@kernel
def _among(neighbours: ndarray, start: int, end: int, others: ndarray, slots: ndarray, hits: ndarray) -> int:
    """Put in `hits` which of `others` are in a run, and count them. A long run is searched, not read."""
    count = 0
    if end - start <= 16 * len(others):
        for at in range(start, end):
            hits[count] = slots[neighbours[at]] - 1
            count += hits[count] >= 0
    else:
        for k in range(len(others)):
            hits[count] = k
            count += _position(neighbours, start, end, others[k]) >= 0
    return count


@kernel
def _number(slots: ndarray, nodes: ndarray, on: int) -> None:
    for k in range(len(nodes)):
        slots[nodes[k]] = (k + 1) * on


@kernel
def _testimony(
    bounds: ndarray,
    neighbours: ndarray,
    witnesses: ndarray,
    weights: ndarray,
    others: ndarray,
    slots: ndarray,
    out: ndarray,
) -> None:
    _number(slots, others, 1)
    hits = np.empty(len(others) + 1, np.int32)
    for w, witness in enumerate(witnesses):
        for run in range(3):
            start, end = bounds[3 * witness + run], bounds[3 * witness + run + 1]
            for hit in range(_among(neighbours, start, end, others, slots, hits)):
                k = hits[hit]
                for column in range(WEIGHTS):
                    out[k, run * WEIGHTS + column] += weights[w, column]
                out[k, _SUMS + run] = max(out[k, _SUMS + run], weights[w, 9] + weights[w, 12])
    _number(slots, others, 0)


@kernel
def adjacency(bounds: ndarray, neighbours: ndarray, nodes: ndarray, slots: ndarray) -> ndarray:
    """Who follows whom among a few distinct nodes, as a dense matrix."""
    follows = np.zeros((len(nodes), len(nodes)), np.float32)
    hits = np.empty(len(nodes) + 1, np.int32)
    _number(slots, nodes, 1)
    for row, node in enumerate(nodes):
        for run in range(3 * node, 3 * node + 2):
            for hit in range(_among(neighbours, bounds[run], bounds[run + 1], nodes, slots, hits)):
                follows[row, hits[hit]] = 1
    _number(slots, nodes, 0)
    return follows


@kernel
def describe(
    bounds: ndarray,
    neighbours: ndarray,
    person: int,
    hidden: int,
    count: int,
    extra: ndarray,
    slots: ndarray,
    accounts: ndarray,
    features: ndarray,
    totals: ndarray,
) -> tuple[ndarray, ndarray]:
    """Fill in up to `count` likely accounts and then `extra`, `WIDTH` features of each, and the total of
    each weight. Gives the witnesses and how alike each one's follows are to the person's.

    `slots` is scratch space: a zero for each node.
    """
    link = _run_of(bounds, neighbours, person, hidden)
    lost = 2 - link if link >= 0 else -1
    own = _run_sizes(bounds, person, link)
    near, runs = _first_step(bounds, neighbours, person, hidden)
    reached, tallies = _second_step(bounds, neighbours, person, near, runs, slots)
    witnesses, weights = _witnesses(bounds, own, hidden, lost, runs, reached, tallies)
    size = 0
    if count:
        for other in _shortlist(
            bounds, neighbours, person, hidden, witnesses, weights, reached, tallies, count, slots
        ):
            accounts[size] = other
            size += 1
    for other in extra:
        followed = other != hidden and 0 <= _run_of(bounds, neighbours, person, other) <= 1
        if other != person and not followed and other not in accounts[:size]:
            accounts[size] = other
            size += 1
    for k in range(size):
        out = features[k, _SUMS + 3 :]
        theirs = _run_sizes(bounds, accounts[k], lost if accounts[k] == hidden else -1)
        out[0], out[1], out[2] = own
        out[3], out[4], out[5] = theirs
        row = slots[accounts[k]] - 1
        if row >= 0:
            out[6], out[7], out[8] = _likeness(tallies, row, own, theirs)
            out[9] = row < len(near)
            out[10] = tallies[row, _COMMON] / (sum(own) + sum(theirs) - tallies[row, _COMMON])
            out[11] = tallies[row, _COMMON] / (1 + min(sum(own), sum(theirs)))
            for tally in range(_TALLIES):
                out[12 + tally] = tallies[row, tally]
    _number(slots, reached, 0)
    _testimony(bounds, neighbours, witnesses, weights, accounts[:size], slots, features)
    for w in range(len(witnesses)):
        for column in range(WEIGHTS):
            totals[column] += weights[w, column]
    return witnesses, weights[:, 9].copy()
