"""Ranking tokens by their mutual information with the label."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.special import expit, logit, xlogy

_FEWEST = 15
_DECISIVE_SHARE, _DECISIVE_EFFECT = 0.01, 1.5  # expected of tokens; in log odds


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


def most_telling(
    tokens: csr_matrix, targets: NDArray[np.int64], share: float
) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """The best `share` of the columns, in their own order, and how far to stretch each.

    A token that may well be decisive is freed from the small prior that suits a crowd of weak ones.
    """
    information = mutual_information(tokens, targets)
    kept = np.sort(np.argsort(-information, kind="stable")[: max(_FEWEST, round(share * tokens.shape[1]))])
    users = tokens.getnnz(axis=0)[kept]
    typical = np.asarray(tokens.sum(axis=0)).ravel()[kept] / users
    # The log Bayes factor for a decisive token against a useless one, by the usual normal approximation.
    precision = users * _DECISIVE_EFFECT**2 / 4
    support = len(targets) * information[kept] * precision / (1 + precision)
    support -= (len(np.unique(targets)) - 1) * np.log1p(precision) / 2
    variance = expit(support + logit(_DECISIVE_SHARE)) * (_DECISIVE_EFFECT / typical) ** 2
    return kept, np.sqrt(1 + variance).astype(np.float32)
