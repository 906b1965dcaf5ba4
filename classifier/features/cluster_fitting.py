"""Refining a sample's topics on the whole pool, by summing each shard's statistics on a cluster."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from classifier import progress
from classifier.dask_cluster import cluster_map
from classifier.features.basis import Basis
from classifier.features.basis_fitting import Sample, topic_counts
from classifier.features.pool_basis import BASIS, TOPICS_ENTRY, topic_settings, topics_cache
from classifier.features.tokens.corpus import VIEW_COLUMNS, corpus_of, main_block
from classifier.features.topics.lda import Table, add_expected_counts, as_topics
from classifier.profiles.pool import Pool
from classifier.workspace import Workspace

_ROUNDS = 2
_MOST_SHARDS = 256
_FEWEST_ROWS = 2000


def refine(space: Workspace, pool: Pool, sample: Sample, basis: Basis, address: str) -> Basis:
    view = sample.view
    cache = topics_cache(space, pool, view, topic_settings(space, view))
    counts = topic_counts(sample.counts(basis.vocabularies[main_block(view)]))
    # Cut by the pool alone, so that the sums do not depend on the size of the cluster.
    edges = np.linspace(0, len(pool), int(np.clip(len(pool) // _FEWEST_ROWS, 2, _MOST_SHARDS)) + 1).astype(
        int
    )
    shards = list(map(range, edges[:-1], edges[1:]))
    work = partial(shard_statistics, space.root.resolve(), (cache.folder / TOPICS_ENTRY).resolve(), view)
    with (
        space.writing(),
        cluster_map(address) as mapper,
        progress.task(f"Refining {view} topics on the cluster", _ROUNDS * len(shards)) as advance,
    ):
        for _ in range(_ROUNDS):
            expected = np.zeros_like(basis.topics[f"{view}.topics"].table)
            for tokens, statistics in mapper(work, shards):
                expected[tokens] += statistics
                advance(1)
            basis = replace(basis, topics={f"{view}.topics": as_topics(expected, counts)})
            cache.put(TOPICS_ENTRY, basis, BASIS)
    return basis


def shard_statistics(workspace: Path, folder: Path, view: str, rows: range) -> tuple[np.ndarray, Table]:
    """The tokens that these rows of the pool use, and their expected counts in each topic."""
    pool, basis = Pool(Workspace(workspace)), BASIS.read(folder)
    vocabulary, table = basis.vocabularies[main_block(view)], basis.topics[f"{view}.topics"].table
    expected = np.zeros_like(table)
    for start in range(0, len(rows), 8192):
        profiles = pool.rows(rows[start : start + 8192], VIEW_COLUMNS[view])
        counts = topic_counts(vocabulary.count(corpus_of(profiles, view).tokens))
        add_expected_counts(counts, table, np.ones(table.shape[1]), 0.0, 1.0, expected)
    used = np.flatnonzero(expected.any(axis=1))
    return used, expected[used]
