"""Random parts of the pool. They are the same at each run, so that results repeat."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from classifier.profiles.pool import Columns, Pool

SAMPLE_SIZE = 20_000  # fixes any share of the pool to within 0.7 points


def random_positions(pool: Pool, count: int, apart_from: pl.Series | None = None) -> NDArray[np.int64]:
    """Up to `count`, in random order, so that any head of them is a sample too."""
    free = (
        np.arange(len(pool)) if apart_from is None else np.flatnonzero(~pool.ids.is_in(apart_from.implode()))
    )
    return np.random.default_rng(0).choice(free, min(count, len(free)), replace=False)


def random_profiles(pool: Pool, columns: Columns, apart_from: pl.Series | None = None) -> pl.DataFrame:
    return pool.rows(random_positions(pool, SAMPLE_SIZE, apart_from), columns)
