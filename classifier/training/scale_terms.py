"""The groups of features that each get a scale of their own."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, issparse

from classifier.features.matrices import NEIGHBOURS, Features, Matrix
from classifier.features.tokens.corpus import TOPIC_VIEWS, main_block

# How much of the signal each kind of term is expected to hold before any label is seen. A dense summary
# starts small: as noise it costs far more than noisy tokens do, and as signal few labels show it.
_EXPECTED = {
    "words": 0.25,
    "accounts": 0.25,
    "grams": 0.25,
    "pairs": 0.05,
    "characters": 0.04,
    "commonest": 0.01,
    "common": 0.02,
    "rare": 0.3,
    "latent": 0.012,
    "topics": 0.007,
    "broad_topics": 0.005,
    "their_follows": 0.004,
    "length": 0.002,
}
# Tokens are in order of use, and each band holds a stretch of all uses.
_BANDS = {"commonest": (0, 0.2), "common": (0, 0.4), "rare": (0.6, 1)}


@dataclass(frozen=True)
class Term:
    kind: str
    block: str
    columns: slice

    @property
    def expected(self) -> float:
        return _EXPECTED[self.kind]

    def matrix(self, features: Features) -> Matrix:
        matrix = features.blocks[self.block]
        return matrix if self.columns == slice(None) else matrix[:, self.columns]


def terms_of(features: Features) -> list[Term]:
    terms = []
    for block, matrix in features.blocks.items():
        if block == NEIGHBOURS:  # only a source for its projection
            continue
        terms.append(Term(block.partition(".")[2], block, slice(None)))
        if block in map(main_block, TOPIC_VIEWS) and matrix.nnz:
            uses = np.cumsum(matrix.getnnz(axis=0)) / matrix.nnz
            for kind, (first, last) in _BANDS.items():
                columns = slice(int(np.searchsorted(uses, first)), int(np.searchsorted(uses, last, "right")))
                terms.append(Term(kind, block, columns))
    return [term for term in terms if total_variance(term.matrix(features)) > 1e-6]


def total_variance(matrix: Matrix) -> float:
    if not issparse(matrix):
        return float(matrix.var(axis=0).sum())
    rows = matrix.shape[0]
    sums = np.bincount(matrix.indices, matrix.data)
    return float(np.square(matrix.data, dtype=np.float64).sum() / rows - np.square(sums / rows).sum())


def gram(matrix: Matrix) -> NDArray[np.float32]:
    """Inner products of the centred rows."""
    products = _sparse_products(matrix) if issparse(matrix) else matrix @ matrix.T
    means = products.mean(axis=0)
    products -= means
    products -= (means - means.mean())[:, None]
    return products


def _sparse_products(matrix: csr_matrix) -> NDArray[np.float32]:
    # A sparse product takes the square of a column's uses, so BLAS is faster on the common ones.
    common = matrix.getnnz(axis=0) > matrix.shape[0] / 30
    dense, rest = matrix[:, common].toarray(), matrix[:, ~common]
    return dense @ dense.T + (rest @ rest.T).toarray()
