"""Dealing labeled profiles into folds."""

import numpy as np
from numpy.typing import NDArray

Split = tuple[NDArray[np.intp], NDArray[np.intp]]


def stratified_splits(targets: NDArray[np.int64], folds: int) -> list[Split]:
    """(training rows, held-out rows). Unlike scikit-learn's, it accepts classes smaller than `folds`."""
    shuffled = np.random.default_rng(0).permutation(len(targets))
    dealt = shuffled[np.argsort(targets[shuffled], kind="stable")]
    fold_of = np.empty(len(targets), np.intp)
    fold_of[dealt] = np.arange(len(targets)) % folds
    return [
        (np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold))
        for fold in range(min(folds, len(targets)))
    ]
