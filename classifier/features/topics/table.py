"""A fitted topic model, and the shares that it gives a profile."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from classifier.features.kernels import infer_topics, one_step_shares

ALPHA = 0.1
TOPIC_TOKENS = 150_000  # the most used, which bounds a table's size
PROFILES_A_TOPIC = 30  # a small pool gets fewer topics
SETTLED_ITERATIONS = 20
_NO_RATIOS = np.empty(0, np.float32)


@dataclass(frozen=True)
class Topics:
    table: NDArray[np.float32]  # P(token | topic), tokens x topics, for a vocabulary's leading tokens
    sizes: NDArray[np.float32]  # each topic's share of all tokens, largest first
    centre: NDArray[np.float32]  # the mean of the square-rooted shares

    def __len__(self) -> int:
        return self.table.shape[1]

    @cached_property
    def _totals(self) -> NDArray[np.float32]:
        return np.einsum("tk->t", self.table)

    def features(self, counts: csr_matrix) -> NDArray[np.float32]:
        """One step keeps the doubt about which topic a token is from, and classifies better than many.

        Centred, so that a profile with no known token stands for the average one.
        """
        roots = np.sqrt(one_step_shares(counts.indptr, counts.indices, counts.data, self.table, self._totals))
        roots -= self.centre * (roots[:, :1] > 0)
        return roots


def topic_counts(counts: csr_matrix) -> csr_matrix:
    """The columns that topics cover, and the rows that have any of them."""
    leading = counts[:, :TOPIC_TOKENS] if counts.shape[1] > TOPIC_TOKENS else counts
    return leading if leading.getnnz(axis=1).all() else leading[leading.getnnz(axis=1) > 0]


def topic_shares(
    table: NDArray[np.float32], counts: csr_matrix, iterations: int = SETTLED_ITERATIONS
) -> NDArray[np.float32]:
    """The share of each row's tokens that each topic explains; zeros where it has none that are known."""
    width, topics = table.shape
    usage = np.ones((counts.shape[0], topics), np.float32)
    no_floor, unit_scale = np.zeros(width, np.float32), np.ones(topics, np.float32)
    infer_topics(
        counts.indptr,
        counts.indices,
        counts.data,
        table,
        no_floor,
        unit_scale,
        ALPHA,
        iterations,
        usage,
        _NO_RATIOS,
    )
    usage /= np.maximum(usage.sum(axis=1, keepdims=True), np.float32(1e-9))
    return usage


def leading_tokens(topics: Topics, count: int) -> NDArray[np.intp]:
    """For each topic, the tokens that are both common in it and rarer elsewhere."""
    table = topics.table[:20_000]
    lift = table / (table @ topics.sizes)[:, None]
    relevance = table * np.maximum(np.log(lift), 0) ** 2 + 1e-6 * table
    count = min(count, len(table))
    best = np.argpartition(-relevance.T, count - 1, axis=1)[:, :count]
    order = np.argsort(-np.take_along_axis(relevance.T, best, axis=1), axis=1, kind="stable")
    return np.take_along_axis(best, order, axis=1)
