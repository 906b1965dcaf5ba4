"""Some profiles as named blocks of numbers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, issparse, vstack

from classifier.features.tokens.corpus import view_of

Matrix = Any  # a csr_matrix or an array of float32; scipy has no types
Rows = NDArray[np.integer] | NDArray[np.bool_] | Sequence[int]

NEIGHBOURS = "follows.neighbours"


@dataclass(frozen=True)
class Projection:
    """A linear summary of a sparse block. Its weights fold into that block's, so scoring skips it."""

    source: str
    table: NDArray[np.float32]  # the source's leading columns x dimensions

    def apply(self, matrix: csr_matrix) -> NDArray[np.float32]:
        return matrix[:, : len(self.table)] @ self.table


@dataclass(frozen=True)
class Features:
    blocks: dict[str, Matrix]
    known: dict[str, NDArray[np.float32]]  # by view: the share of a profile's tokens that are known, or NaN
    projections: dict[str, Projection]

    def __len__(self) -> int:
        return len(next(iter(self.known.values())))

    @property
    def views(self) -> list[str]:
        return list(self.known)

    @property
    def has_evidence(self) -> NDArray[np.bool_]:
        """A name alone is too little to judge a person by, unless names are all there is."""
        views = [view for view in self.known if view != "name"] or ["name"]
        return np.logical_or.reduce([self.known[view] > 0 for view in views])

    def take(self, rows: Rows) -> "Features":
        return Features(
            {block: matrix[rows] for block, matrix in self.blocks.items()},
            {view: known[rows] for view, known in self.known.items()},
            self.projections,
        )

    def only(self, names: Collection[str]) -> "Features":
        """The blocks of some views, or some blocks by name."""
        blocks = {
            block: matrix for block, matrix in self.blocks.items() if {block, view_of(block)} & {*names}
        }
        views = {view_of(block) for block in blocks}
        known = {view: shares for view, shares in self.known.items() if view in views}
        return Features(blocks, known, self.projections)

    def embedding(self) -> NDArray[np.float32]:
        """Dense rows of unit length, near each other for similar profiles."""
        chosen = [block for block in self.blocks if block.endswith("topics")]
        chosen = chosen or [block for block, matrix in self.blocks.items() if not issparse(matrix)]
        dense = np.hstack([self.blocks[block] for block in chosen])
        return dense / np.maximum(np.linalg.norm(dense, axis=1, keepdims=True), np.float32(1e-9))


def joined(pieces: Sequence[Features]) -> Features:
    first = pieces[0]
    return Features(
        {
            block: (vstack if issparse(matrix) else np.vstack)([piece.blocks[block] for piece in pieces])
            for block, matrix in first.blocks.items()
        },
        {view: np.concatenate([piece.known[view] for piece in pieces]) for view in first.known},
        first.projections,
    )
