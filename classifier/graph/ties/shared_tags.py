"""What two people's hashtags say about them."""

import numpy as np
from scipy.sparse import csr_matrix

from classifier.features.derived import Arrays
from classifier.graph.core.index import Hashtags
from classifier.graph.core.sparse import FOLLOWERS, FOLLOWS, MUTUAL, Floats, Graph, Nodes, Side, as_nodes
from classifier.graph.pairs import factors
from classifier.graph.ties.kernels import edges_touching


def shared(tags: Hashtags, a: Nodes, b: Nodes) -> csr_matrix:
    """A row for each pair, holding the size of each tag that both used."""
    if not len(tags.names):
        return csr_matrix((len(a), len(tags.graph)))
    both = tags.graph.rows(tags.users(a), FOLLOWS).multiply(tags.graph.rows(tags.users(b), FOLLOWS)).tocsr()
    both.data = tags.graph.degrees(FOLLOWERS, both.indices).astype(np.float64)
    return both


def _reduce(common: csr_matrix, operation: np.ufunc, values: np.ndarray) -> np.ndarray:
    """One value a row; zero for an empty row."""
    filled = np.diff(common.indptr) > 0
    reduced = np.zeros(len(filled), values.dtype)
    reduced[filled] = operation.reduceat(values, common.indptr[:-1][filled])
    return reduced


def size_features(common: csr_matrix) -> dict[str, Floats]:
    count, sizes = np.diff(common.indptr), common.data
    return {
        "hashtags in common": count.astype(np.float64),
        "smallest size": _reduce(common, np.minimum, sizes),
        "largest size": _reduce(common, np.maximum, sizes),
        "mean size": _reduce(common, np.add, sizes) / np.maximum(count, 1),
        "sum of inverse sizes": _reduce(common, np.add, 1 / sizes),
        "Adamic-Adar": _reduce(common, np.add, 1 / np.log(sizes)),
    }


def smallest(common: csr_matrix) -> Nodes:
    """The node of each pair's smallest tag; 0 if they share none."""
    width = common.shape[1]
    return _reduce(common, np.minimum, common.data.astype(np.int64) * width + common.indices) % width


def edges_among_others(graph: Graph, side: Side, tags: Hashtags, a: Nodes, b: Nodes, tag: Nodes) -> Floats:
    """The edges among the users of each pair's `tag`, leaving out any that touches either of the pair."""
    side = MUTUAL if side == MUTUAL else FOLLOWS
    edges = graph.linked(a, b, side).astype(np.float64) + graph.linked(b, a, side)  # taken off twice below
    slots = np.zeros(len(graph), np.int32)
    order = np.argsort(tag)
    for node, pairs in zip(
        np.unique(tag), np.split(order, np.flatnonzero(np.diff(tag[order])) + 1), strict=False
    ):
        if node:
            users = as_nodes(tags.graph.of(node, FOLLOWERS))
            touching = edges_touching(graph.bounds, graph.neighbours, side, users, slots)
            edges[pairs] += touching.sum() / 2 - touching[np.searchsorted(users, [a[pairs], b[pairs]])].sum(
                axis=0
            )
    return edges * (tag > 0)


def taste_features(tags: Hashtags, tastes: Arrays, a: Nodes, b: Nodes, common: csr_matrix) -> Floats:
    """How alike the two are over all their tags, shared or not, and how much each one tags."""
    a, b = tags.users(a), tags.users(b)
    first, second = (factors.tastes(tags.graph, tastes, people) for people in (a, b))
    columns = []
    for rank in (8, 32, first.shape[1]):
        lengths = np.linalg.norm(first[:, :rank], axis=1) * np.linalg.norm(second[:, :rank], axis=1)
        columns.append((first * second)[:, :rank].sum(axis=1) / (lengths + 1e-9))
    for people, taste in ((a, first), (b, second)):
        own = shared(tags, people, people)
        own.data = np.maximum(own.data, 2)
        sizes = size_features(own)
        columns += [np.log(values + 0.01) for values in sizes.values()]
        columns.append(np.diff(common.indptr) / np.maximum(np.diff(own.indptr), 1))
        columns += [*(taste[:, :16] / (np.linalg.norm(taste, axis=1, keepdims=True) + 1e-9)).T]
    return np.column_stack(columns)
