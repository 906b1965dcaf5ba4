"""Predict which hashtags will double their adopters."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from classifier import progress
from classifier.errors import ClassifierError
from classifier.files import PathLike
from classifier.graph.core.cross_validation import Truth
from classifier.graph.core.index import GraphIndex
from classifier.graph.core.inputs import Values, choice, distinct, some_of
from classifier.graph.growth.adoption import early_tags, growth_features
from classifier.graph.growth.model import GrowthModel, GrowthStudy, default_horizon
from classifier.workspace import Workspace

_FEWEST_OF_EACH = 5


@dataclass(frozen=True)
class Growth:
    early: int
    horizon_days: float
    graph: str
    tags: pl.DataFrame  # tag, probability, adopters, outcome
    unpredicted: list[str]  # listed, but with fewer than `early` dated adopters
    stray_dates: int  # posts dated far from all the others, which were treated as undated
    evaluation: GrowthStudy


def growth(
    tags: Values | None = None,
    *,
    early: int = 10,
    horizon: float | None = None,
    graph: str = "follow",
    threshold: int = 1,
    workspace: PathLike = ".",
) -> Growth:
    """The probability that a hashtag goes from `early` adopters to twice as many within `horizon` days.

    It predicts `tags`, which are never trained on, or else every tag too young to judge. The default horizon
    comes from the data. `graph` is follow or mention, and `threshold` the least strength of an edge.

    Each row has the tag's dated `adopters` so far and its `outcome`: open, grew or missed. The probability
    uses only the first `early` adopters, so it is a forecast only where the outcome is open.
    """
    graph = choice(graph, ("follow", "mention"), "graph")
    listed = None if tags is None else distinct(tags)
    _check(listed, early, horizon)
    index = GraphIndex(Workspace(workspace))
    hashtags = index.require_hashtags()
    numbers = hashtags.find(listed or [])
    found = early_tags(hashtags, index.accounts["id"], early, sealed=numbers)
    usable = ~np.isin(found.tags, numbers)
    if not usable.any():
        raise ClassifierError(
            f"No hashtag{' outside your list' if listed else ''} has {early:,} dated adopters to learn from.",
            "Lower --early, or ingest more posts.",
        )
    days = default_horizon(found.doubling[usable], found.ages[usable]) if horizon is None else horizon
    judged, grew = usable & (found.ages >= days), found.doubling <= days
    _require_both_outcomes(grew[judged], early, days)

    plain = (graph, threshold) == ("follow", 1)
    network = index.follows if plain else index.require_network(graph, threshold)
    if not len(network.neighbours):
        progress.note("This pool has no follows, so growth is predicted from the pace of adoption alone.")
    with progress.task("Learning from earlier hashtags"):
        model = GrowthModel(growth_features(network, found), judged, grew)
        asked = np.flatnonzero(~judged if listed is None else ~usable)
        probabilities = model.predict(asked).round(6)
        evaluation = model.study()

    outcomes = np.select([grew, found.ages >= days], ["grew", "missed"], "open")
    rows = pl.DataFrame(
        {"number": found.tags[asked], "probability": probabilities, "outcome": outcomes[asked]}
    )
    if listed is None:
        rows = rows.with_columns(tag=hashtags.names.gather(rows["number"]))
        rows = rows.sort(pl.col("outcome") == "open", "probability", descending=True, maintain_order=True)
    else:
        wanted = pl.DataFrame(
            {"tag": [tag.lstrip("#") for tag in listed], "number": numbers.astype(np.int64)}
        )
        rows = wanted.join(rows, on="number", how="left", maintain_order="left")
    adopters = np.where(rows["number"] >= 0, found.adopters_so_far[rows["number"]], 0)
    rows = rows.select("tag", "probability", pl.Series("adopters", adopters), "outcome")
    unpredicted = rows.filter(pl.col("probability").is_null())["tag"].to_list()
    if unpredicted:
        progress.note(f"Fewer than {early:,} dated adopters, so no probability: {some_of(unpredicted)}.")
    return Growth(early, days, graph, rows, unpredicted, index.period.strays, evaluation)


def _check(listed: list[str] | None, early: int, horizon: float | None) -> None:
    if not 2 <= early <= 1_000_000:
        raise ClassifierError(
            f"Cannot predict from {early:,} early adopters.", "Give --early 2 to 1,000,000."
        )
    if horizon is not None and not horizon > 0:
        raise ClassifierError(f"The horizon is {horizon:g} days.", "It must be more than 0.")
    if listed == []:
        raise ClassifierError("The list of tags is empty.", "Write one tag a line, without #.")


def _require_both_outcomes(grew: Truth, early: int, days: float) -> None:
    if min(grew.sum(), (~grew).sum()) < _FEWEST_OF_EACH:
        raise ClassifierError(
            f"Too few hashtags to learn from: of those old enough to judge, {grew.sum()} went from {early:,} "
            f"adopters to {2 * early:,} within {days:,.1f} days and {(~grew).sum()} did not.",
            f"It takes {_FEWEST_OF_EACH} of each. Try another --early or --horizon, or ingest more posts.",
        )
