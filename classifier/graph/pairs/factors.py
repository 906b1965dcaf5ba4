"""Low-rank factors of who follows what, and suggestions by the cosine between them."""

import numpy as np
from scipy.sparse import csr_matrix

from classifier.features.derived import Arrays
from classifier.graph.core.sparse import FOLLOWERS, FOLLOWS, Floats, Graph, Nodes, leading

_RANK = 128
_MOST = 100_000  # people to learn from, and accounts to describe


def fit(graph: Graph) -> Arrays:
    """V √S of the SVD of the follow matrix, each cell divided by (follows × followers) ** 0.25."""
    from sklearn.utils.extmath import randomized_svd

    accounts = np.sort(leading(graph.degrees(FOLLOWERS), _MOST))
    people = np.flatnonzero(graph.degrees(FOLLOWS))
    rows = _weighted_rows(graph, people[:: len(people) // _MOST + 1], accounts)
    _, strengths, vectors = randomized_svd(
        rows, min(_RANK, max(1, min(rows.shape) // 4)), n_iter=3, random_state=0
    )
    vectors = np.ascontiguousarray(vectors.T * np.sqrt(strengths), np.float32)
    # Shrunk, or an account with one follower would match that follower's friends perfectly.
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return {"accounts": accounts, "vectors": vectors / (lengths + lengths.mean())}


def tastes(graph: Graph, factors: Arrays, people: Nodes) -> Floats:
    """Each person's factors, made from those of what they follow."""
    return _weighted_rows(graph, people, factors["accounts"]) @ factors["vectors"]


def rank(graph: Graph, factors: Arrays, people: Nodes) -> list[tuple[Nodes, Floats]]:
    own = tastes(graph, factors, people)
    own /= np.linalg.norm(own, axis=1, keepdims=True) + 1e-12
    return [(factors["accounts"], scores) for scores in own @ factors["vectors"].T]


def _weighted_rows(graph: Graph, people: Nodes, accounts: Nodes) -> csr_matrix:
    rows = graph.rows(people, FOLLOWS, limit=1000)[:, accounts]
    counts = np.diff(rows.indptr)
    rows.data /= (np.repeat(counts, counts) * graph.degrees(FOLLOWERS, accounts)[rows.indices]) ** 0.25
    return rows
