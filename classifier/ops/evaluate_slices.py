"""Where a model does better and worse."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from classifier.data.corpus import view_text
from classifier.errors import ClassifierError
from classifier.stats.metrics import Figure, auc, proportion
from classifier.store.pool import Pool

FEWEST_IN_SLICE = 5
FEW_FOLLOWS = 10
_SCRIPTS = (
    "Latin",
    "Cyrillic",
    "Greek",
    "Arabic",
    "Hebrew",
    "Devanagari",
    "Bengali",
    "Tamil",
    "Thai",
    "Hangul",
)
_LETTERS = {name: rf"\p{{{name}}}" for name in _SCRIPTS} | {
    "Chinese or Japanese": r"[\p{Han}\p{Hiragana}\p{Katakana}]"
}


@dataclass(frozen=True)
class Slice:
    by: str
    group: str
    labels: int
    accuracy: Figure
    auc: float


def slice_groups(pool: Pool, ids: list[str], by: str | None) -> pl.DataFrame:
    """A column for each way of slicing, a row for each id."""
    follows = pl.col("follows").list.len()
    groups = pool.take(ids, ["bio", "posts", "follows"]).select(
        bio=pl.when(pl.col("bio").str.strip_chars() != "")
        .then(pl.lit("has a bio"))
        .otherwise(pl.lit("no bio")),
        follows=pl.when(follows.is_null())
        .then(pl.lit("unknown"))
        .when(follows < FEW_FOLLOWS)
        .then(pl.lit(f"few (under {FEW_FOLLOWS})"))
        .otherwise(pl.lit(f"{FEW_FOLLOWS} or more")),
        script=_script(pl.concat_str("bio", view_text("posts"), ignore_nulls=True).str.head(500)),
    )
    groups = groups.select(column for column in groups if column.n_unique() > 1)
    if by is None:
        return groups
    field = pool.field(by)
    if field["value"].is_null().all():
        raise ClassifierError(f"No profile has a field '{by}'.", "`classifier status` lists the fields.")
    values = pl.DataFrame({"id": ids}).join(field, on="id", how="left", maintain_order="left")["value"]
    return pl.DataFrame({**groups.to_dict(), by: values.str.strip_chars().fill_null("(none)")})


def slices(
    groups: pl.DataFrame, probabilities: NDArray[np.float64], targets: NDArray[np.int64]
) -> list[Slice]:
    right = probabilities.argmax(axis=1) == targets
    return [
        Slice(by, group, len(rows), proportion(right[rows]), auc(probabilities[rows], targets[rows]))
        for by in groups.columns
        for group, rows in groups.select(group=by)
        .with_row_index()
        .group_by("group")
        .agg("index")
        .sort(pl.col("index").list.len(), "group", descending=[True, False])
        .iter_rows()
        if len(rows) >= FEWEST_IN_SLICE
    ]


def _script(text: pl.Expr) -> pl.Expr:
    counts = pl.concat_list(text.str.count_matches(letters) for letters in _LETTERS.values())
    likeliest = counts.list.arg_max().replace_strict(range(len(_LETTERS)), list(_LETTERS), default=None)
    return pl.when(counts.list.max() > 0).then(likeliest).otherwise(pl.lit("none or other"))
