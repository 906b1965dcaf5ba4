"""The groups that a field splits the pool into."""

import polars as pl

from classifier.errors import ClassifierError
from classifier.store.pool import Pool

SMALLEST_GROUP = 20
_NO_VALUE = "(none)"


def groups_of(pool: Pool, field: str) -> pl.DataFrame:
    """`id` and `group`, in the pool's order. Values match in any case, and keep their first spelling."""
    value = pl.col("value").str.strip_chars().replace("", None)
    groups = pool.field(field).select("id", group=value.first().over(value.str.to_lowercase()))
    if groups["group"].is_null().all():
        raise ClassifierError(
            f"No profile has a field named '{field}'.",
            "--by takes an extra field of the dump, such as a region.",
        )
    return groups.with_columns(pl.col("group").fill_null(_NO_VALUE))
