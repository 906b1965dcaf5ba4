"""Why an account was suggested, in words."""

from collections.abc import Callable

import numpy as np
import polars as pl

from classifier.graph.core.sparse import FOLLOWERS, FOLLOWS, Graph, Nodes, as_nodes
from classifier.graph.suggestions import kernels


def reasons(graph: Graph, rows: pl.DataFrame, names: Callable[[Nodes], pl.Series]) -> pl.Series:
    """The plainest fact that connects each `person` to each `account`."""
    people, accounts = as_nodes(rows["person"].to_numpy()), as_nodes(rows["account"].to_numpy())
    friends, friend, companion, fans = kernels.connections(graph.bounds, graph.neighbours, people, accounts).T
    facts = pl.DataFrame(
        {
            "friends": friends,
            "via": names(np.maximum(np.maximum(friend, companion), 0)),
            "goes_with": companion >= 0,
            "fans": fans,
            "by_hashtags": (graph.degrees(FOLLOWS, people) == 0) & (rows["score"].to_numpy() > 0),
            "follows_them": graph.linked(people, accounts, FOLLOWERS),
            "followers": graph.degrees(FOLLOWERS, accounts),
        }
    )
    reason = (
        pl.when(pl.col("friends") > 1)
        .then(pl.format("followed by {} and {} more that they follow", "via", pl.col("friends") - 1))
        .when(pl.col("friends") == 1)
        .then(pl.format("followed by {}, whom they follow", "via"))
        .when("goes_with")
        .then(pl.format("people who follow {} also follow this account", "via"))
        .when(pl.col("fans") > 0)
        .then(pl.format("linked to {} of their followers", "fans"))
        .when("by_hashtags")
        .then(pl.lit("followed by people who use the same hashtags"))
        .otherwise(pl.format("followed by {} in the pool", "followers"))
    )
    of_follower = (
        pl.when(pl.col("friends") > 0)
        .then("follows them, and is " + reason)
        .otherwise(pl.lit("follows them"))
    )
    return facts.select(reason=pl.when("follows_them").then(of_follower).otherwise(reason)).to_series()
