"""One settled class for each labeled profile."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

DRAWS = ("imported", "active", "audit", "field")
MAX_CLASSES = 100


@dataclass(frozen=True)
class Labels:
    name: str
    classes: tuple[str, ...]
    ids: NDArray[np.object_]
    targets: NDArray[np.int64]  # positions in `classes`
    draws: NDArray[np.str_]  # how each profile came to be labeled: one of DRAWS
    weights: NDArray[np.float64]  # those of their sources

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: NDArray[np.integer] | NDArray[np.bool_]) -> "Labels":
        return replace(
            self,
            ids=self.ids[rows],
            targets=self.targets[rows],
            draws=self.draws[rows],
            weights=self.weights[rows],
        )

    def counts(self) -> dict[str, int]:
        counted = np.bincount(self.targets, minlength=len(self.classes))
        return dict(zip(self.classes, counted.tolist(), strict=True))
