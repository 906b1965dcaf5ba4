"""The one way to split the pool by a field, for shares and for slices."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from classifier.errors import ClassifierError
from classifier.profiles.pool import Pool
from classifier.reading.layouts.times import MISSING, Clock

SMALLEST_GROUP = 20  # a smaller one is close to naming its members
NO_VALUE = "(none)"
_ALWAYS_NAMED, _MOST_NAMED = 12, 100  # distinct numbers or dates: up to the first they are taken for codes
_ITEM = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"|-?(?:0|[1-9]\d{0,14})'
_JSON_LIST = rf"^\[(?:(?:{_ITEM})(?:, ?(?:{_ITEM}))*)?\]$"
_MOSTLY = 0.9
_PERIODS = ("%Y", "%Y-%m", "%Y-%m-%d")


@dataclass(frozen=True)
class Grouping:
    members: pl.DataFrame  # `id` and `group`, with a row for each group that a profile is in
    overlap: int  # profiles in more than one
    notes: list[str]

    def rows_of(self, ids: pl.Series) -> dict[str, np.ndarray]:
        """For each group that has any of `ids`, their positions in it."""
        found = ids.alias("id").to_frame().with_row_index().join(self.members, on="id", maintain_order="left")
        return {name: np.array(rows) for name, rows in found.group_by("group").agg("index").iter_rows()}

    def sizes(self) -> list[tuple[str, int]]:
        """The largest first."""
        return self.members["group"].value_counts().sort("count", "group", descending=[True, False]).rows()


def group_by_field(pool: Pool, field: str) -> Grouping:
    """Values match in any case and keep their first spelling. Numbers and dates fall into ranges."""
    given = pool.field(field)
    if given["value"].is_null().all():
        raise ClassifierError(
            f"No profile has a field named '{field}'.",
            f"The fields are: {', '.join(pool.field_names()[:30]) or 'none'}.",
        )
    notes = []
    members = given.select("id", group="values").explode("group", empty_as_null=True)
    members = members.with_columns(_items(members["group"])).explode("group", empty_as_null=True)
    if (ranges := _ranges(given, members)) is not None:
        members = ranges
        notes.append(f"'{field}' has too many values to show each, so they are put into ranges.")
    name = (
        pl.col("group").str.normalize("NFC").str.replace_all(r"\s+", " ").str.replace(r"^(-?\d+)\.0$", "${1}")
    )
    members = members.with_columns(name.first().over(name.str.to_lowercase()).fill_null(NO_VALUE))
    members = members.unique(maintain_order=True)
    if overlap := members.filter(pl.col("id").is_duplicated())["id"].n_unique():
        notes.append(
            f"The groups overlap: {overlap:,} profiles have more than one value of '{field}', "
            "and count under each."
        )
    return Grouping(members, overlap, notes)


def _items(values: pl.Series) -> pl.Series:
    """A list in a dump is stored as its JSON, and stands for each of its items."""
    is_list = values.str.contains(_JSON_LIST)
    items = values.set(~is_list.fill_null(False), None).str.json_decode(pl.List(pl.String))
    return pl.select(pl.coalesce(items, pl.concat_list(values))).to_series()


def _ranges(given: pl.DataFrame, members: pl.DataFrame) -> pl.DataFrame | None:
    """None unless the values are amounts or dates, and too scattered to be groups as they are."""
    sizes = members["group"].drop_nulls().value_counts()["count"]
    scattered = len(sizes) > _MOST_NAMED or sizes.filter(sizes < SMALLEST_GROUP).sum() * 2 > sizes.sum()
    if len(sizes) <= _ALWAYS_NAMED or not scattered:
        return None
    latest, every = given["value"], members["group"]
    numbers = latest.str.replace_all(r",(\d{3})\b", "${1}").cast(pl.Float64, strict=False).fill_nan(None)
    if _mostly(numbers, latest):  # an amount changes, so only the latest counts
        return given.select("id", group=_quarters(numbers).fill_null(latest))
    times, _ = Clock(None).read(every.set(~every.str.contains(r"\d{2}").fill_null(False), None))
    if not _mostly(times, every):
        return None
    for period in _PERIODS:
        names = times.dt.strftime(period)
        if (names.drop_nulls().unique_counts() <= _MOSTLY * names.count()).all():
            break
    return members.with_columns(group=names.fill_null(every))


def _mostly(read: pl.Series, texts: pl.Series) -> bool:
    """A few cells such as "unknown" do not make a field text."""
    return read.count() > _MOSTLY * len(texts.filter(~texts.str.contains(MISSING)))


def _quarters(numbers: pl.Series) -> pl.Series:
    """About a quarter of the profiles in each range, between round numbers. A heap at the least is one."""
    values = numbers.drop_nulls().to_numpy()
    above = values[values > values.min()]
    cuts = np.quantile(values, [0.25, 0.5, 0.75], method="higher")
    if cuts[0] == values.min() and len(above):
        cuts = np.quantile(above, [0, 1 / 3, 2 / 3], method="higher")
    bounds = pl.Series([values.min(), *cuts]).unique().sort()
    digits = next(n for n in range(2, 18) if bounds.round_sig_figs(n).n_unique() == len(bounds))
    edges = bounds.round_sig_figs(digits)[min(1, len(bounds) - 1) :]
    shown = [f"{edge:,.15g}" if abs(edge) >= 10_000 else f"{edge:.15g}" for edge in edges]
    names = [f"under {shown[0]}", *map("{} to under {}".format, shown, shown[1:]), f"{shown[-1]} or more"]
    return pl.Series(names).gather(edges.search_sorted(numbers, "right")).set(numbers.is_null(), None)
