"""Fitting LDA by online expectation-maximisation, on all cores, with the same result on any number."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from classifier.features.kernels import infer_topics
from classifier.features.topics.lda_kernel import add_statistics
from classifier.features.topics.table import ALPHA, Topics, topic_shares
from classifier.kernels import thread_count

ETA = 0.005
_SMALLEST_BATCH, _BATCHES_A_PASS = 1024, 60
_ITERATIONS = 6
_BATCHES_A_CHECK = 25
_FEWEST_BATCHES, _MOST_BATCHES = 100, 600
_FLAT = 0.01  # a gain in held-out log likelihood a token, between checks, that is not worth going on for
_PIECES = 8

Table = NDArray[np.float32]
Mapper = Callable[..., Iterator[Any]]


def fit_lda(counts: csr_matrix, topics: int, seed: int = 0) -> Table:
    """The expected count of each token in each topic. Rows must be in random order, and none empty."""
    held_out = min(1000, counts.shape[0] // 20) if counts.shape[0] >= 10_000 else 0
    seen, unseen = completion_halves(counts[:held_out])
    state = _State(counts, topics, seed)
    best = -np.inf
    with ThreadPoolExecutor(thread_count()) as threads:
        for step, batch in enumerate(_batches(counts, held_out), start=1):
            state.update(batch, counts.shape[0], rate=(step + 1) ** -0.7, mapper=threads.map)
            if not held_out and step == 2 * _FEWEST_BATCHES:
                break
            if held_out and step >= _FEWEST_BATCHES - _BATCHES_A_CHECK and step % _BATCHES_A_CHECK == 0:
                before, best = best, state.likelihood(seen, unseen)
                if best - before < _FLAT or step >= _MOST_BATCHES:
                    break
        if held_out:
            state.update(counts[:held_out], counts.shape[0], held_out / counts.shape[0], threads.map)
    state.table *= np.float32(state.decay)
    return state.table


class _State:
    """Expected counts are `decay * table`, so that forgetting old batches touches no row."""

    def __init__(self, counts: csr_matrix, topics: int, seed: int) -> None:
        frequencies = np.asarray(counts.sum(axis=0), np.float32).ravel()
        self.table = np.random.default_rng(seed).random((counts.shape[1], topics), np.float32)
        self.table += np.float32(0.5)
        self.table *= frequencies[:, None] / np.float32(topics)
        self.totals = self.table.sum(axis=0, dtype=np.float64)
        self.decay = 1.0

    def update(self, batch: csr_matrix, documents: int, rate: float, mapper: Mapper) -> None:
        if self.decay < 1e-6:
            self.table *= np.float32(self.decay)
            self.totals *= self.decay
            self.decay = 1.0
        prior = ETA / self.decay
        self.decay *= 1 - rate
        step = rate * documents / batch.shape[0] / self.decay
        self.totals += add_expected_counts(batch, self.table, self.totals, prior, step, self.table, mapper)

    def likelihood(self, seen: csr_matrix, unseen: csr_matrix) -> float:
        used = np.union1d(seen.indices, unseen.indices)
        prior = ETA / self.decay
        table = ((self.table[used] + prior) / (self.totals + prior * len(self.table))).astype(np.float32)
        return completion_likelihood(table, seen[:, used], unseen[:, used])


def add_expected_counts(
    batch: csr_matrix,
    table: Table,
    totals: NDArray[np.float64],
    prior: float,
    step: float,
    into: Table,
    mapper: Mapper = map,
) -> NDArray[np.float64]:
    """Add `step` x the batch's expected counts under `table` to `into`. Returns what each topic gained."""
    floor = np.full(len(table), prior, np.float32)
    scale = (1 / (totals + prior * len(table))).astype(np.float32)
    usage = np.ones((batch.shape[0], table.shape[1]), np.float32)
    ratios = np.empty(batch.nnz, np.float32)

    def infer(rows: tuple[int, int]) -> None:
        first, stop = rows
        entries = batch.indptr[first : stop + 1], batch.indices, batch.data
        infer_topics(*entries, table, floor, scale, ALPHA, _ITERATIONS, usage[first:stop], ratios)

    list(mapper(infer, _even_pieces(batch.indptr)))
    by_token = csr_matrix((ratios, batch.indices, batch.indptr), shape=batch.shape).tocsc()
    shares = (usage + np.float32(ALPHA)) * scale

    def add(tokens: tuple[int, int]) -> NDArray[np.float64]:
        return add_statistics(
            by_token.indptr, by_token.indices, by_token.data, shares, table, floor, step, into, *tokens
        )

    return np.sum(list(mapper(add, _even_pieces(by_token.indptr))), axis=0)


def _even_pieces(indptr: NDArray[np.int32]) -> list[tuple[int, int]]:
    pieces = _PIECES if indptr[-1] > 20_000 else 2
    inner = np.searchsorted(indptr, np.arange(1, pieces) * (int(indptr[-1]) // pieces))
    return list(pairwise([0, *inner.tolist(), len(indptr) - 1]))


def _batches(counts: csr_matrix, first: int) -> Iterator[csr_matrix]:
    rows = counts.shape[0]
    batches = int(np.clip(round((rows - first) / _SMALLEST_BATCH), 1, _BATCHES_A_PASS))
    edges = np.linspace(first, rows, batches + 1).astype(int)
    while True:
        for start, stop in pairwise(edges):
            yield counts[start:stop]


def completion_halves(counts: csr_matrix, seed: int = 0) -> tuple[csr_matrix, csr_matrix]:
    """Each row's tokens dealt at random into two."""
    seen = counts.copy()
    seen.data = np.random.default_rng(seed).binomial(counts.data.astype(np.int64), 0.5).astype(np.float32)
    unseen = counts - seen
    seen.eliminate_zeros()
    return seen, unseen


def completion_likelihood(table: Table, seen: csr_matrix, unseen: csr_matrix) -> float:
    """Mean log likelihood of the unseen tokens, with shares from the seen. Perplexity is exp(-this)."""
    usage = topic_shares(table, seen) * np.asarray(seen.sum(axis=1)) + ALPHA
    shares = usage / usage.sum(axis=1, keepdims=True)
    entries = unseen.tocoo()
    chances = np.einsum("ek,ek->e", shares[entries.row], table[entries.col])
    return float(np.log(chances) @ entries.data / max(entries.data.sum(), 1))


def as_topics(expected: Table, counts: csr_matrix) -> Topics:
    """Expected counts, from any engine, as a model with its largest topic first."""
    totals = expected.sum(axis=0, dtype=np.float64)
    order = np.argsort(-totals, kind="stable")
    table = np.take(expected, order, axis=1)
    table += np.float32(ETA)
    table /= (totals[order] + ETA * len(table)).astype(np.float32)
    sizes = (totals[order] / totals.sum()).astype(np.float32)
    return Topics(
        table, sizes, Topics(table, sizes, np.zeros_like(sizes)).features(counts[:10_000]).mean(axis=0)
    )
