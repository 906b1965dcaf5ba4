"""How well each method finds follows that were hidden from it."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from classifier.graph.core.sparse import FOLLOWS, Graph, Nodes, as_nodes
from classifier.graph.suggestions.suggester import Suggester

_USUAL_FOLLOWS = 10
FEWEST_FOR_INTERVAL = 200  # people; with fewer, the 95% interval holds the truth up to 99% of the time


@dataclass(frozen=True)
class MethodQuality:
    method: str
    recall: float  # the share of hidden follows that were suggested
    low: float | None
    high: float | None
    reciprocal_rank: float


def hide_follows(graph: Graph, count: int, seed: int = 0) -> tuple[Nodes, Nodes]:
    """One follow each of up to `count` people with ten or more, or with two or more if those are rare."""
    random = np.random.default_rng(seed)
    degrees = graph.degrees(FOLLOWS)
    eligible = np.flatnonzero(degrees >= (_USUAL_FOLLOWS if (degrees >= _USUAL_FOLLOWS).sum() >= 50 else 2))
    people = random.permutation(eligible)[:count]
    return people, graph.draw(people, FOLLOWS, random)


def measure(
    graph: Graph, people: Nodes, hidden: Nodes, method: str, count: int, strangers: bool
) -> MethodQuality:
    """Train and run a method on a graph that lacks the `hidden` follows. The interval is Wilson's, at 95%."""
    from scipy.stats import binomtest

    suggester = Suggester(graph, method, strangers)
    wanted = pl.DataFrame({"person": as_nodes(people), "account": as_nodes(hidden)})
    ranks = suggester.suggest(people, count).join(wanted, on=wanted.columns)["rank"].to_numpy()
    low = high = None
    if len(people) >= FEWEST_FOR_INTERVAL:
        low, high = map(float, binomtest(len(ranks), len(people)).proportion_ci(method="wilson"))
    recall, reciprocal = len(ranks) / len(people), float((1 / ranks).sum() / len(people))
    return MethodQuality(suggester.method, recall, low, high, reciprocal)
