"""Ranking tokens by their mutual information with the label."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.special import xlogy

_FEWEST = 15


def mutual_information(tokens: csr_matrix, targets: NDArray[np.int64]) -> NDArray[np.float64]:
    """Between the class and each column's presence, in nats."""
    indicators = (targets[:, None] == np.unique(targets)).astype(np.float32)
    presence = csr_matrix((np.ones_like(tokens.data), tokens.indices, tokens.indptr), shape=tokens.shape)
    having = (presence.T @ indicators).astype(np.float64)
    totals = indicators.sum(axis=0, dtype=np.float64)
    joint = sum(
        xlogy(cells, cells).sum(axis=1) - xlogy(cells.sum(axis=1), cells.sum(axis=1))
        for cells in (having, totals - having)
    )
    return (joint - xlogy(totals, totals).sum()) / len(targets) + np.log(len(targets))


def most_telling(tokens: csr_matrix, targets: NDArray[np.int64], share: float) -> NDArray[np.intp]:
    """The best `share` of the columns, in their own order."""
    ranked = np.argsort(-mutual_information(tokens, targets), kind="stable")
    return np.sort(ranked[: max(_FEWEST, round(share * tokens.shape[1]))])
