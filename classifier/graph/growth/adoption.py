"""Who took up each hashtag first, and what could be known about it by then."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from classifier.errors import ClassifierError
from classifier.graph.core.index import Hashtags
from classifier.graph.core.sparse import DAY, FOLLOWERS, UNDATED, Floats, Graph, Nodes, as_nodes
from classifier.graph.growth.kernels import SHAPES, early_shapes

_RECENT = 30 * DAY


@dataclass(frozen=True)
class EarlyTags:
    """The tags with at least K dated adopters."""

    tags: Nodes
    adopters: Nodes  # tags x K
    times: NDArray[np.int64]  # tags x K
    doubling: Floats  # days from the K-th adopter to the 2K-th; infinite if there is none
    ages: Floats  # days from the K-th adopter to the end of the data
    history: pl.DataFrame  # every adoption: person, time
    adopters_so_far: Nodes  # the dated adopters of every tag of the pool, by its number


def early_tags(tags: Hashtags, ids: pl.Series, early: int, sealed: Nodes) -> EarlyTags:
    """Adoptions of a `sealed` tag after its K-th are dropped, so that they influence no prediction."""
    graph = tags.graph
    if not len(graph.times):
        raise ClassifierError(
            "No hashtag in this pool has a date, so nothing shows who used one first.",
            "Ingest posts with their times.",
        )
    uses = slice(graph.bounds[3 * tags.first + FOLLOWERS[0]], None)
    people = graph.neighbours[uses]
    columns = {
        "tag": np.repeat(np.arange(len(tags.names)), tags.sizes),
        "time": graph.times[uses],
        "id": ids.head(tags.first).rank("ordinal").gather(people),
        "person": people,
    }
    place = pl.col("place")
    adoptions = (
        pl.DataFrame(columns)
        .filter(pl.col("time") != UNDATED)
        .sort("tag", "time", "id")
        .with_columns(place=pl.int_range(1, pl.len() + 1).over("tag"))
    )
    history = adoptions.filter(
        (place <= early) | ~pl.col("tag").is_in(pl.Series(sealed, dtype=pl.Int64).implode())
    )
    last = history.filter(place == early).join(
        adoptions.filter(place == 2 * early).select("tag", doubled="time"),
        on="tag",
        how="left",
        maintain_order="left",
    )
    first = history.filter(place <= early).join(last, on="tag", how="semi", maintain_order="left")
    return EarlyTags(
        last["tag"].to_numpy(),
        as_nodes(first["person"].to_numpy()).reshape(-1, early),
        first["time"].to_numpy().reshape(-1, early),
        ((last["doubled"] - last["time"]) / DAY).fill_null(np.inf).to_numpy(),
        (history["time"].to_numpy().max() - last["time"].to_numpy()) / DAY,
        history.select("person", "time"),
        np.bincount(adoptions["tag"], minlength=len(tags.names)),
    )


@dataclass(frozen=True)
class GrowthFeatures:
    shapes: dict[str, Floats]
    speed: Floats
    reach: Floats


def growth_features(graph: Graph, early: EarlyTags) -> GrowthFeatures:
    """Only from what happened up to each tag's K-th adoption. The calendar date is no feature."""
    times, count = early.times, early.times.shape[1]
    until = np.array(times[:, -1])
    measured, followers = early_shapes(graph.bounds, graph.neighbours, graph.times, early.adopters, until)
    shapes = dict(zip(SHAPES, measured.T, strict=True))

    # An hour is added, so that adoptions at one moment have a logarithm.
    gaps = np.log(np.diff(times, axis=1) / DAY + 1 / 24)
    marks = [0, 1, count // 4, count // 2, 3 * count // 4, count - 2]
    spans = np.log((until[:, None] - times[:, np.minimum(marks, count - 2)]) / DAY + 1 / 24)
    speed = np.column_stack([spans, gaps.mean(axis=1), gaps.std(axis=1), gaps[:, : count // 2].mean(axis=1)])

    fame = np.log1p(followers)
    earlier, recent = _adoptions_before(early, 0), _adoptions_before(early, _RECENT)
    habit = np.log1p(earlier)
    reach = [np.log1p(shapes.pop("audience")), fame.mean(axis=1), fame.max(axis=1), fame.min(axis=1)]
    reach += [
        habit.mean(axis=1),
        habit[:, count // 2 :].mean(axis=1),
        np.log1p(earlier - recent).mean(axis=1),
    ]
    return GrowthFeatures(shapes, speed, np.column_stack(reach))


def _adoptions_before(early: EarlyTags, lead: int) -> Floats:
    """How many tags each adopter had taken up, strictly before `lead` ahead of taking up this one."""
    asked = pl.DataFrame({"person": early.adopters.ravel(), "time": early.times.ravel() - lead})
    counted = early.history.sort("time").with_columns(count=pl.int_range(1, pl.len() + 1).over("person"))
    found = (
        asked.with_row_index()
        .sort("time")
        .join_asof(counted, on="time", by="person", allow_exact_matches=False, check_sortedness=False)
    )
    return found.sort("index")["count"].fill_null(0).to_numpy().reshape(early.times.shape).astype(np.float64)
