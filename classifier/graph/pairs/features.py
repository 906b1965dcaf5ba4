"""Features of pairs of accounts in a graph, scaled for a learner."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from classifier.graph.core.sparse import FOLLOWS, Floats, Graph, Nodes, as_nodes, leading
from classifier.graph.pairs.kernels import ALIKE_FOLLOWS, COMMON, FACTS, IN_RUN, RESOURCE, adjacency, describe

# A person's neighbourhood is a few hundred accounts, because its matrix is inverted.
_LOCAL_FOLLOWS = 120
_LOCAL_LOOKALIKES = 60
_RIDGE = 8.0  # keeps the regression steady where an account has few followers among them
_LOCAL_WIDTH = 16  # the features of `_local_features`, in both directions


@dataclass(frozen=True)
class Shortlists:
    accounts: Nodes  # people x places; -1 where a list is short
    features: Floats  # people x places x features


def follows_among(graph: Graph, nodes: Nodes) -> Floats:
    """Who follows whom among a few distinct nodes, as a dense matrix."""
    return adjacency(graph.bounds, graph.neighbours, as_nodes(nodes), np.zeros(len(graph), np.int32))


def pair_features(graph: Graph, people: Nodes, others: Nodes) -> Floats:
    """Each of `others` as seen from its person, as if the two had no edge."""
    accounts, facts = np.full((len(people), 1), -1, np.int32), np.zeros((len(people), 1), FACTS)
    slots, arrays = np.zeros(len(graph), np.int32), (graph.bounds, graph.neighbours)
    for row, (person, other) in enumerate(zip(people.tolist(), others.tolist(), strict=True)):
        describe(*arrays, person, other, True, 0, as_nodes([other]), True, slots, accounts[row], facts[row])
    return _scaled(facts)[:, 0]


def shortlists(
    graph: Graph,
    people: Nodes,
    count: int,
    popular: Nodes,
    strangers: bool,
    hidden: Nodes,
    both_ways: NDArray[np.bool_],
) -> Shortlists:
    """Accounts that each person might follow, as if they did not follow their `hidden` account (or -1).

    Where `both_ways`, that account's follow back is hidden too. `strangers` leaves followers off the lists.
    """
    shape = len(people), count + len(popular)
    accounts, facts = np.full(shape, -1, np.int32), np.zeros(shape, FACTS)
    local = np.zeros((*shape, _LOCAL_WIDTH), np.float32)
    slots, arrays = np.zeros(len(graph), np.int32), (graph.bounds, graph.neighbours)
    for row, (person, gone, both) in enumerate(
        zip(people.tolist(), hidden.tolist(), both_ways.tolist(), strict=True)
    ):
        witnesses, alike = describe(
            *arrays, person, gone, both, count, as_nodes(popular), strangers, slots, accounts[row], facts[row]
        )
        listed = accounts[row][accounts[row] >= 0]
        follows = graph.of(person, FOLLOWS)
        follows = follows[follows != gone]
        context = np.append(
            follows[:: len(follows) // _LOCAL_FOLLOWS + 1], witnesses[leading(alike, _LOCAL_LOOKALIKES)]
        )
        nodes = np.concatenate([[person], listed, np.setdiff1d(context, listed)])
        matrix = adjacency(*arrays, as_nodes(nodes), slots)
        matrix[0, nodes == gone] = 0
        if both:
            matrix[nodes == gone, 0] = 0
        local[row, : len(listed)] = _local_features(matrix, len(listed))
    return Shortlists(accounts, np.concatenate([_scaled(facts), local], axis=-1))


def _scaled(facts: NDArray[np.void]) -> Floats:
    """Shares and logarithms, which mean the same for a person with ten follows as for one with a thousand."""
    votes, possible, tallies = facts["votes"], facts["possible_votes"], facts["tallies"]
    shares = votes / (possible[..., None, :] + 1e-12)
    own, theirs, common = (
        facts["own_runs"].sum(axis=-1),
        facts["their_runs"].sum(axis=-1),
        tallies[..., COMMON],
    )
    features = {
        "share of each vote, by direction": np.sqrt(shares),
        "share of each vote": np.log(shares.sum(axis=-2) + 1e-3),
        "two-step paths, by both directions": np.log1p(votes[..., IN_RUN : IN_RUN + 3]),
        "closest witness": np.sqrt(facts["closest_witness"]),
        "own runs": np.log1p(facts["own_runs"]),
        "their runs": np.log1p(facts["their_runs"]),
        "their follows and followers": np.log1p(facts["their_runs"][..., :-1] + facts["their_runs"][..., 1:]),
        "likeness": facts["likeness"],
        "is a follower": facts["is_follower"],
        "Jaccard": common / np.maximum(own + theirs - common, 1),
        "overlap": common / (1 + np.minimum(own, theirs)),
        "counted tallies": np.log1p(tallies[..., :RESOURCE]),
        "weighted tallies": np.log(tallies[..., RESOURCE:] + 3e-3),
        "weight of all lookalikes": np.log(possible[..., ALIKE_FOLLOWS:] + 1e-6),
    }
    return np.concatenate([values.reshape(*facts.shape, -1) for values in features.values()], axis=-1)


def _local_features(follows: Floats, count: int) -> Floats:
    """How well the dense neighbourhood predicts an edge between node 0 and each of the next `count`.

    Sums over witnesses count a clique of ten alike friends ten times. Regressing each account's followers on
    all the others' (one matrix inverse does them all) counts the same evidence once. With P the inverse of
    XᵀX + ridge · I, the weight of account i in the regression for account j is -P[i, j] / P[j, j].
    """
    listed = slice(1, count + 1)
    diagonal = np.diag_indices(len(follows))
    columns: list[Floats] = []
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
        features = {
            "account predicted from the person's row": np.arcsinh(
                -10 * (rows[0] @ inverse[:, listed]) / scale[listed]
            ),
            "person predicted from the account's row": np.arcsinh(
                -10 * (rows[listed] @ inverse[0]) / scale[0]
            ),
            "partial correlation": -inverse[0, listed] / np.sqrt(scale[listed] * scale[0]),
            "precision": np.log(scale[listed]),
            "local degree": np.log1p(degrees[listed]),
            "most alike neighbour": np.sqrt((cosines * own).max(axis=1)),
            "neighbours' share of likeness": cosines @ own / (cosines.sum(axis=1) + 1e-6),
            "neighbours' share of strong likeness": squares @ own / (squares.sum(axis=1) + 1e-9),
        }
        columns += features.values()
    return np.stack(columns, axis=1)
