"""Some profiles as named blocks of numbers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, issparse, vstack

from classifier.data.corpus import view_of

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
    evidence: dict[str, NDArray[np.bool_]]  # by view: whether the profile has a known token there
    projections: dict[str, Projection]

    def __len__(self) -> int:
        return len(next(iter(self.evidence.values())))

    @property
    def views(self) -> list[str]:
        return list(self.evidence)

    @property
    def has_evidence(self) -> NDArray[np.bool_]:
        """A name alone is too little to judge a person by, unless names are all there is."""
        views = [view for view in self.evidence if view != "name"] or ["name"]
        return np.logical_or.reduce([self.evidence[view] for view in views])

    def take(self, rows: Rows) -> "Features":
        return Features(
            {block: matrix[rows] for block, matrix in self.blocks.items()},
            {view: present[rows] for view, present in self.evidence.items()},
            self.projections,
        )

    def only(self, names: Collection[str]) -> "Features":
        """The blocks of some views, or some blocks by name."""
        blocks = {
            block: matrix for block, matrix in self.blocks.items() if {block, view_of(block)} & {*names}
        }
        views = {view_of(block) for block in blocks}
        evidence = {view: present for view, present in self.evidence.items() if view in views}
        return Features(blocks, evidence, self.projections)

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
        {view: np.concatenate([piece.evidence[view] for piece in pieces]) for view in first.evidence},
        first.projections,
    )
