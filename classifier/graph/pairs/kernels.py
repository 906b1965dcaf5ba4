"""What the graph says of a person and some other accounts, from a bounded walk around the person.

The person's *witnesses* are their neighbours and the accounts most like them. Each carries a few weights
(how it is linked to the person, how alike they are). An account's votes are those weights, summed over
the witnesses that it is linked to, apart for each direction of link.

Everything is computed as if the person did not follow one `hidden` account.
"""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from classifier.kernels import kernel

_NEIGHBOURS = 400  # read from each of a person's three runs
_FAN_OUT = 400  # read from each run of a neighbour, so that a celebrity costs no more than anyone else
_LOOKALIKES = 150  # witnesses beyond the neighbours
_FOLLOWER_LEAD = 10  # a follow back is so likely that followers need far less evidence to be shortlisted

_ONLY_FOLLOWS, _MUTUAL, _ONLY_FOLLOWERS = range(3)  # a node's runs

# What two steps from the person add up for each account reached, over the neighbours z in between.
TALLIES = 6
(
    SAME_FOLLOWS,  # both follow z
    SAME_FOLLOWERS,  # z follows both
    COMMON,  # z is linked to both
    RESOURCE,  # the same, each counting 1 / z's degree
    RARE_FOLLOWS,  # both follow z, each counting 1 / sqrt(z's followers)
    ONWARD,  # the person follows z, who follows the account, each counting 1 / (z's follows + 1)
) = range(TALLIES)

# A witness's weights. Powers of a cosine let the few most alike outvote the many.
WEIGHTS = 16
IN_RUN = 0  # three, of which a neighbour has 1 for its run
_IN_RUN_BY_DEGREE = 3  # the same three, over its degree
(
    _NEIGHBOUR_LIKENESS,
    _FOLLOWED_LIKENESS,
    _LONE_NEIGHBOUR,
    ALIKE_FOLLOWS,  # from here on, lookalikes have them too
    _VERY_ALIKE_FOLLOWS,
    _ALIKE_FOLLOWERS,
    _ALIKE_NEIGHBOURS,
    _ALIKE_RARE_FOLLOWS,
    _RESOURCE_BY_DEGREE,
    _RESOURCE_SQUARED,
) = range(6, WEIGHTS)

# All that is known of the person and one account.
FACTS = np.dtype(
    [
        ("votes", np.float32, (3, WEIGHTS)),  # by the witness's run that holds the account
        ("possible_votes", np.float32, WEIGHTS),
        ("closest_witness", np.float32, 3),
        ("own_runs", np.float32, 3),
        ("their_runs", np.float32, 3),
        ("likeness", np.float32, 3),
        ("tallies", np.float32, TALLIES),
        ("is_follower", np.float32),
    ]
)


class Runs(NamedTuple):
    only_follows: float
    mutual: float
    only_followers: float


class Hidden(NamedTuple):
    account: int  # or -1
    is_follower: bool  # its follow back stays
    runs: Runs  # its own, once the follow is gone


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
def _run_sizes(bounds: ndarray, node: int, lost: int, gained: int) -> Runs:
    """With one neighbour fewer in the run `lost` and one more in `gained`. Either may be -1."""
    at = 3 * node
    return Runs(
        float(bounds[at + 1] - bounds[at] - (lost == 0) + (gained == 0)),
        float(bounds[at + 2] - bounds[at + 1] - (lost == 1) + (gained == 1)),
        float(bounds[at + 3] - bounds[at + 2] - (lost == 2) + (gained == 2)),
    )


@kernel
def _runs(bounds: ndarray, node: int, hidden: Hidden) -> Runs:
    return hidden.runs if node == hidden.account else _run_sizes(bounds, node, -1, -1)


@kernel
def _degree(runs: Runs) -> float:
    return runs.only_follows + runs.mutual + runs.only_followers


@kernel
def _follows(runs: Runs) -> float:
    return runs.only_follows + runs.mutual


@kernel
def _followers(runs: Runs) -> float:
    return runs.mutual + runs.only_followers


@kernel
def _changed_run(
    bounds: ndarray, neighbours: ndarray, node: int, run: int, other: int, holds_other: bool, limit: int
) -> ndarray:
    """Up to `limit` of a run, evenly spaced, as if it held `other` or did not."""
    members = neighbours[bounds[3 * node + run] : bounds[3 * node + run + 1]]
    place = np.searchsorted(members, other)
    change = int(holds_other) - int(place < len(members) and members[place] == other)
    size = len(members) + change
    sample = np.empty(min(size, limit), np.int32)
    for k in range(len(sample)):
        at = k * size // len(sample)
        sample[k] = other if holds_other and at == place else members[at - change * (at >= place)]
    return sample


@kernel
def _first_step(bounds: ndarray, neighbours: ndarray, person: int, hidden: Hidden) -> tuple[ndarray, ndarray]:
    """A sample of the person's neighbours, and the run of each."""
    near, runs, count = np.empty(3 * _NEIGHBOURS, np.int32), np.empty(3 * _NEIGHBOURS, np.int32), 0
    for run in range(3):
        holds = hidden.is_follower and run == _ONLY_FOLLOWERS
        for other in _changed_run(bounds, neighbours, person, run, hidden.account, holds, _NEIGHBOURS):
            near[count], runs[count] = other, run
            count += 1
    return near[:count], runs[:count]


@kernel
def _second_step(
    bounds: ndarray,
    neighbours: ndarray,
    person: int,
    hidden: Hidden,
    near: ndarray,
    runs: ndarray,
    slots: ndarray,
) -> tuple[ndarray, ndarray]:
    """The accounts within two steps, `near` first, and their tallies. Leaves each row + 1 in `slots`."""
    room = len(near)
    for middle in near:
        room += min(bounds[3 * middle + 3] - bounds[3 * middle], 3 * _FAN_OUT)
    reached, tallies = np.empty(room, np.int32), np.empty((room, TALLIES), np.float32)
    count = len(near)
    reached[:count], tallies[:count] = near, 0
    _number(slots, near, 1)
    step = np.empty(TALLIES, np.float32)
    for row, middle in enumerate(near):
        theirs, followed = _runs(bounds, middle, hidden), runs[row] != _ONLY_FOLLOWERS
        for run in range(3):
            start, end = bounds[3 * middle + run], bounds[3 * middle + run + 1]
            both_follow = followed and run != _ONLY_FOLLOWS
            step[SAME_FOLLOWS] = both_follow
            step[SAME_FOLLOWERS] = runs[row] != _ONLY_FOLLOWS and run != _ONLY_FOLLOWERS
            step[COMMON] = 1
            step[RESOURCE] = 1 / _degree(theirs)
            step[RARE_FOLLOWS] = 1 / np.sqrt(_followers(theirs)) if both_follow else 0
            step[ONWARD] = 1 / (_follows(theirs) + 1) if followed and run != _ONLY_FOLLOWERS else 0
            for at in range(start, end, _stride(start, end)):
                far = neighbours[at]
                if far == person:
                    continue
                if slots[far] == 0:
                    reached[count], slots[far] = far, count + 1
                    tallies[count] = 0
                    count += 1
                slot = slots[far] - 1
                for tally in range(TALLIES):
                    tallies[slot, tally] += step[tally]
    return reached[:count], tallies[:count]


@kernel
def _stride(start: int, end: int) -> int:
    return max(1, (end - start - 1) // _FAN_OUT + 1)


@kernel
def _likeness(tallies: ndarray, row: int, own: Runs, theirs: Runs) -> tuple[float, float, float]:
    """Cosines of two accounts' follows, followers and neighbours, shrunk where there are few."""
    return (
        tallies[row, SAME_FOLLOWS] / np.sqrt((_follows(own) + 1) * (_follows(theirs) + 3)),
        tallies[row, SAME_FOLLOWERS] / np.sqrt((_followers(own) + 1) * (_followers(theirs) + 3)),
        tallies[row, COMMON] / np.sqrt((_degree(own) + 1) * (_degree(theirs) + 3)),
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
    bounds: ndarray, own: Runs, hidden: Hidden, runs: ndarray, reached: ndarray, tallies: ndarray
) -> tuple[ndarray, ndarray]:
    alike = np.zeros(len(reached), np.float32)
    for row in range(len(runs), len(reached)):
        follows, followers, either = _likeness(tallies, row, own, _runs(bounds, reached[row], hidden))
        alike[row] = 2 * follows + followers + either
    rows = np.concatenate((np.arange(len(runs)), _leading(alike, _LOOKALIKES)))
    weights = np.zeros((len(rows), WEIGHTS), np.float32)
    for k, row in enumerate(rows):
        theirs = _runs(bounds, reached[row], hidden)
        follows, followers, either = _likeness(tallies, row, own, theirs)
        if row < len(runs):
            weights[k, IN_RUN + runs[row]] = 1
            weights[k, _IN_RUN_BY_DEGREE + runs[row]] = 1 / _degree(theirs)
            weights[k, _NEIGHBOUR_LIKENESS] = either
            weights[k, _FOLLOWED_LIKENESS] = (runs[row] != _ONLY_FOLLOWERS) * followers**2
            weights[k, _LONE_NEIGHBOUR] = 1 / (1 + tallies[row, COMMON])
        weights[k, ALIKE_FOLLOWS] = follows**2
        weights[k, _VERY_ALIKE_FOLLOWS] = follows**6
        weights[k, _ALIKE_FOLLOWERS] = followers**4
        weights[k, _ALIKE_NEIGHBOURS] = either**4
        weights[k, _ALIKE_RARE_FOLLOWS] = tallies[row, RARE_FOLLOWS] ** 2 / (_follows(theirs) + 3)
        weights[k, _RESOURCE_BY_DEGREE] = tallies[row, RESOURCE] / _degree(theirs)
        weights[k, _RESOURCE_SQUARED] = tallies[row, RESOURCE] ** 2
    return reached[rows], weights


@kernel
def _candidates(
    bounds: ndarray,
    neighbours: ndarray,
    witnesses: ndarray,
    weights: ndarray,
    reached: ndarray,
    tallies: ndarray,
    slots: ndarray,
) -> tuple[ndarray, ndarray]:
    """`reached` and the witnesses' follows, scored half by common neighbours and half by votes."""
    size = room = len(reached)
    for witness in witnesses:
        room += min(bounds[3 * witness + 2] - bounds[3 * witness], _FAN_OUT)
    found, scores = np.empty(room, np.int32), np.zeros(room, np.float32)
    found[:size] = reached
    scores[:size] = tallies[:, RESOURCE] + tallies[:, ONWARD]
    scores[:size] /= scores[:size].sum() + 1e-9
    votes = weights[:, ALIKE_FOLLOWS] * weights[:, _ALIKE_RARE_FOLLOWS] + weights[:, _ALIKE_NEIGHBOURS]
    total = 1e-30
    for k, witness in enumerate(witnesses):
        total += votes[k] * (bounds[3 * witness + 2] - bounds[3 * witness])
    for k, witness in enumerate(witnesses):
        start, end = bounds[3 * witness], bounds[3 * witness + 2]
        for far in neighbours[start : end : _stride(start, end)]:
            if slots[far] == 0:
                found[size], slots[far] = far, size + 1
                size += 1
            scores[slots[far] - 1] += votes[k] / total
    _number(slots, found[len(reached) : size], 0)
    return found[:size], scores[:size]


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
def _count_votes(
    bounds: ndarray,
    neighbours: ndarray,
    witnesses: ndarray,
    weights: ndarray,
    others: ndarray,
    slots: ndarray,
    facts: ndarray,
) -> None:
    _number(slots, others, 1)
    hits = np.empty(len(others) + 1, np.int32)
    for w, witness in enumerate(witnesses):
        closeness = weights[w, ALIKE_FOLLOWS] + weights[w, _ALIKE_NEIGHBOURS]
        for run in range(3):
            start, end = bounds[3 * witness + run], bounds[3 * witness + run + 1]
            for hit in range(_among(neighbours, start, end, others, slots, hits)):
                fact = facts[hits[hit]]
                for weight in range(WEIGHTS):
                    fact.votes[run, weight] += weights[w, weight]
                fact.closest_witness[run] = max(fact.closest_witness[run], closeness)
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
def _hide(
    bounds: ndarray, neighbours: ndarray, person: int, account: int, both_ways: bool
) -> tuple[Runs, Hidden]:
    """The person's runs once the follow is gone, and what became of the account."""
    link = _run_of(bounds, neighbours, person, account)
    is_follower = link >= _MUTUAL and not both_ways
    own = _run_sizes(bounds, person, link, _ONLY_FOLLOWERS if is_follower else -1)
    theirs = _run_sizes(
        bounds, max(account, 0), 2 - link if link >= 0 else -1, _ONLY_FOLLOWS if is_follower else -1
    )
    return own, Hidden(account, is_follower, theirs)


@kernel
def _link(bounds: ndarray, neighbours: ndarray, person: int, other: int, hidden: Hidden) -> int:
    """The person's run that holds `other`, or -1."""
    if other == hidden.account:
        return _ONLY_FOLLOWERS if hidden.is_follower else -1
    return _run_of(bounds, neighbours, person, other)


@kernel
def _is_open(link: int, strangers: bool) -> bool:
    """Whether an account with this link to the person may be suggested."""
    return link < 0 or (link == _ONLY_FOLLOWERS and not strangers)


@kernel
def _enlist(
    bounds: ndarray,
    neighbours: ndarray,
    person: int,
    hidden: Hidden,
    strangers: bool,
    others: ndarray,
    accounts: ndarray,
    size: int,
) -> int:
    """Add to the first `size` of `accounts` those of `others` that may be suggested. Gives the new size."""
    for other in others:
        if size == len(accounts):
            break
        is_new = other != person and other not in accounts[:size]
        if is_new and _is_open(_link(bounds, neighbours, person, other, hidden), strangers):
            accounts[size] = other
            size += 1
    return size


@kernel
def describe(
    bounds: ndarray,
    neighbours: ndarray,
    person: int,
    hidden_account: int,
    both_ways: bool,
    count: int,
    extra: ndarray,
    strangers: bool,
    slots: ndarray,
    accounts: ndarray,
    facts: ndarray,
) -> tuple[ndarray, ndarray]:
    """Fill in up to `count` likely accounts and then `extra`, and the `FACTS` of each. None is followed
    already, nor a follower if `strangers`.

    Gives the witnesses, and how alike each one's follows are to the person's.
    `slots` is scratch space: a zero for each node.
    """
    own, hidden = _hide(bounds, neighbours, person, hidden_account, both_ways)
    near, runs = _first_step(bounds, neighbours, person, hidden)
    reached, tallies = _second_step(bounds, neighbours, person, hidden, near, runs, slots)
    witnesses, weights = _witnesses(bounds, own, hidden, runs, reached, tallies)
    size = 0
    if count:
        found, scores = _candidates(bounds, neighbours, witnesses, weights, reached, tallies, slots)
        for row, run in enumerate(runs):
            scores[row] = _FOLLOWER_LEAD * scores[row] + 1 / count if _is_open(run, strangers) else 0
        unread = int(_degree(own)) - len(near)  # so many of the best, and the person, may yet be ruled out
        best = _leading(scores, count + unread + 1)
        likely = found[best[np.argsort(-scores[best], kind="mergesort")]]
        size = _enlist(bounds, neighbours, person, hidden, strangers, likely, accounts[:count], size)
    size = _enlist(bounds, neighbours, person, hidden, strangers, extra, accounts, size)
    possible = weights.sum(axis=0)
    for k in range(size):
        fact, theirs, row = facts[k], _runs(bounds, accounts[k], hidden), slots[accounts[k]] - 1
        fact.own_runs[:], fact.their_runs[:], fact.possible_votes[:] = own, theirs, possible
        fact.is_follower = _link(bounds, neighbours, person, accounts[k], hidden) == _ONLY_FOLLOWERS
        if row >= 0:
            fact.likeness[:], fact.tallies[:] = _likeness(tallies, row, own, theirs), tallies[row]
    _number(slots, reached, 0)
    _count_votes(bounds, neighbours, witnesses, weights, accounts[:size], slots, facts)
    return witnesses, weights[:, ALIKE_FOLLOWS].copy()
