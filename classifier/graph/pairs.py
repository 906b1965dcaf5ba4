"""Features of pairs of accounts in a graph, scaled for a learner."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from classifier.graph import pair_kernels
from classifier.graph.pair_kernels import WEIGHTS, WIDTH
from classifier.graph.sparse import FOLLOWS, Floats, Graph, Nodes, as_nodes, leading

_LOCAL_FOLLOWS = 120
_LOCAL_LOOKALIKES = 60
_RIDGE = 8.0
_LOCAL_WIDTH = 16


@dataclass(frozen=True)
class Shortlists:
    accounts: Nodes  # people x places; -1 where a list is short
    features: Floats  # people x places x features


def pair_features(graph: Graph, people: Nodes, others: Nodes) -> Floats:
    """Each of `others` as seen from its person, as if the two had no edge."""
    found, _ = _walk(graph, people, others, 0, as_nodes(others)[:, None])
    return found.features[:, 0]


def shortlists(graph: Graph, people: Nodes, hidden: Nodes, count: int, popular: Nodes) -> Shortlists:
    """Accounts that each person might follow, as if they had no edge with their `hidden` account (or -1)."""
    found, witnesses = _walk(graph, people, hidden, count, np.tile(as_nodes(popular), (len(people), 1)))
    local = np.zeros((*found.accounts.shape, _LOCAL_WIDTH), np.float32)
    slots = np.zeros(len(graph), np.int32)
    for row, (person, (around, alike)) in enumerate(zip(people, witnesses, strict=True)):
        listed = found.accounts[row][found.accounts[row] >= 0]
        follows = graph.of(person, FOLLOWS)
        follows = follows[follows != hidden[row]]
        context = np.append(
            follows[:: len(follows) // _LOCAL_FOLLOWS + 1], around[leading(alike, _LOCAL_LOOKALIKES)]
        )
        nodes = np.concatenate([[person], listed, np.setdiff1d(context, listed)])
        matrix = graph.among(nodes, slots)
        matrix[0, nodes == hidden[row]] = matrix[nodes == hidden[row], 0] = 0
        local[row, : len(listed)] = _local_features(matrix, len(listed))
    return Shortlists(found.accounts, np.concatenate([found.features, local], axis=-1))


def _walk(
    graph: Graph, people: Nodes, hidden: Nodes, count: int, extra: Nodes
) -> tuple[Shortlists, list[tuple[Nodes, Floats]]]:
    accounts = np.full((len(people), count + extra.shape[1]), -1, np.int32)
    raw = np.zeros((*accounts.shape, WIDTH), np.float32)
    totals = np.zeros((len(people), WEIGHTS), np.float32)
    slots = np.zeros(len(graph), np.int32)
    witnesses = [
        pair_kernels.describe(
            graph.bounds,
            graph.neighbours,
            person,
            other,
            count,
            extra[p],
            slots,
            accounts[p],
            raw[p],
            totals[p],
        )
        for p, (person, other) in enumerate(zip(people.tolist(), hidden.tolist(), strict=True))
    ]
    return Shortlists(accounts, _scaled(raw, totals)), witnesses


def _scaled(raw: Floats, totals: Floats) -> Floats:
    """Shares and logarithms, which mean the same for a person with ten follows as for one with a thousand."""
    shape = raw.shape[:2]
    sums, closest, runs, cosines, counts, faint = np.split(
        raw, 3 * WEIGHTS + np.array([0, 3, 9, 15, 18]), axis=-1
    )
    sums = sums.reshape(*shape, 3, WEIGHTS)
    shares = sums / (totals[:, None, None] + 1e-12)
    parts = [
        np.sqrt(shares).reshape(*shape, -1),
        np.log(shares.sum(axis=2) + 1e-3),
        np.log1p(sums[..., :3]).reshape(*shape, -1),
        np.sqrt(closest),
        np.log1p(runs),
        np.log1p(runs[..., 3:5] + runs[..., 4:6]),
        cosines,
        np.log1p(counts),
        np.log(faint + 3e-3),
        np.broadcast_to(np.log(totals[:, None, 9:] + 1e-6), (*shape, WEIGHTS - 9)),
    ]
    return np.concatenate(parts, axis=-1, dtype=np.float32)


def _local_features(follows: Floats, count: int) -> Floats:
    """How well the dense neighbourhood predicts an edge between node 0 and each of the next `count`.

    Sums over witnesses count a clique of ten alike friends ten times. Regressing each account's followers on
    all the others' (one matrix inverse does them all) counts the same evidence once.
    """
    listed = slice(1, count + 1)
    diagonal = np.diag_indices(len(follows))
    columns = []
    for links in (follows, follows.T):
        degrees = links.sum(axis=1)
        rows = links.copy()
        rows[diagonal] = 1
        weighted = rows * (degrees[:, None] + 2) ** -0.25
        gram = weighted.T @ weighted
        lengths = np.sqrt(gram[diagonal])
        cosines = gram[listed] / (lengths[listed, None] + 1) / (lengths + 1)
        np.fill_diagonal(cosines[:, listed], 0)
        cosines *= cosines
        own, squares = links[0], cosines * cosines
        gram[diagonal] += _RIDGE
        lower = lapack.spotri(lapack.spotrf(gram.T, lower=True, overwrite_a=True)[0], lower=True)[0]
        scale = lower[diagonal]
        inverse = lower + lower.T
        inverse[diagonal] = scale
        columns += [
            np.arcsinh(-10 * (rows[0] @ inverse[:, listed]) / scale[listed]),
            np.arcsinh(-10 * (rows[listed] @ inverse[0]) / scale[0]),
            -inverse[0, listed] / np.sqrt(scale[listed] * scale[0]),
            np.log(scale[listed]),
            np.log1p(degrees[listed]),
            np.sqrt((cosines * own).max(axis=1)),
            cosines @ own / (cosines.sum(axis=1) + 1e-6),
            squares @ own / (squares.sum(axis=1) + 1e-9),
        ]
    return np.stack(columns, axis=1)
