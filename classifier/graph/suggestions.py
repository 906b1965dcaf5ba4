"""Whom each person might follow, by any method, and how well each method does on this graph."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from classifier import progress
from classifier.graph import blend, factors, walk_kernels
from classifier.graph.batches import in_batches
from classifier.graph.classic import Scored, Walker
from classifier.graph.index import GraphIndex, Hashtags
from classifier.graph.learner import Network
from classifier.graph.sparse import EITHER, FOLLOWERS, FOLLOWS, Graph, Nodes, as_nodes, leading
from classifier.store.derived import Arrays

METHODS = (
    "blend",
    "adamic-adar",
    "jaccard",
    "resource-allocation",
    "pagerank",
    "hits",
    "salsa",
    "cosine",
    "popular",
)
_BATCH = 50
_VOTERS = 100
_USUAL_FOLLOWS = 10


class Suggester:
    def __init__(self, graph: Graph, method: str, strangers: bool, index: GraphIndex | None = None) -> None:
        """`index` keeps what is trained, and supplies hashtags; give it only if `graph` is its own."""
        self.graph = graph
        self.method = method
        self._strangers = strangers
        self._index = index
        if method == "cosine":
            self._factors = self._kept("factors", lambda: factors.fit(graph))
        elif method == "blend":
            parts = self._kept(
                "blend-strangers" if strangers else "blend", lambda: _trained_blend(graph, strangers)
            )
            if "untrained" not in parts:
                self._network = Network.from_arrays(parts)
            else:
                progress.note(
                    "There are too few follows to train the blend, so this uses resource allocation."
                )
                self.method = "resource-allocation"

    def _kept(self, name: str, build: Callable[[], Arrays]) -> Arrays:
        return self._index.kept(name, build) if self._index else build()

    def suggest(self, people: Nodes, count: int) -> pl.DataFrame:
        """Rows of `person`, `rank`, `account` and `score`. Popular accounts fill a list, at score 0."""
        is_new = (self.graph.degrees(FOLLOWS, people) == 0) & (self.method != "popular")
        tags = self._index.hashtags if self._index and is_new.any() else None

        def work(batch: slice) -> pl.DataFrame:
            scored = self._score(people[batch], count)
            for row in np.flatnonzero(is_new[batch]):
                scored[row] = _for_newcomer(self.graph, tags, people[batch][row])
            lists = [
                self._best(person, *pair, count) for person, pair in zip(people[batch], scored, strict=True)
            ]
            lengths = [len(accounts) for accounts, _ in lists]
            columns = {
                "person": as_nodes(np.repeat(people[batch], lengths)),
                "rank": np.concatenate([np.arange(1, length + 1) for length in lengths]),
                "account": as_nodes(np.concatenate([accounts for accounts, _ in lists])),
                "score": np.concatenate([scores for _, scores in lists], dtype=np.float64),
            }
            return pl.DataFrame(columns)

        size = max(1, min(_BATCH, 10_000 // count))
        return pl.concat(in_batches(work, len(people), size, f"Suggesting by {self.method}"))

    def _score(self, people: Nodes, count: int) -> list[Scored]:
        if self.method == "blend":
            return blend.rank(self.graph, self._network, people, count, self._strangers)
        if self.method == "cosine":
            return factors.rank(self.graph, self._factors, people)
        if self.method == "popular":
            return [(np.empty(0, np.int32), np.empty(0))] * len(people)
        score = getattr(Walker(self.graph), self.method.replace("-", "_"))
        return [score(person) for person in people]

    def _best(self, person: int, accounts: Nodes, scores: np.ndarray, count: int) -> Scored:
        taken = np.append(self.graph.of(person, EITHER if self._strangers else FOLLOWS), person)
        if self.graph.mostly_bipartite:  # the people on one side are not there to be followed
            scores = scores * (self.graph.degrees(FOLLOWERS, accounts) > 0)
        best = leading(scores, count + len(taken))
        best = best[~np.isin(accounts[best], taken)][:count]
        accounts, scores = accounts[best], scores[best]
        if len(best) < count:
            popular = self.graph.most_followed[: 2 * count + len(taken)]
            accounts = np.append(accounts, popular[~np.isin(popular, np.append(taken, accounts))])[:count]
        return accounts, np.pad(scores, (0, len(accounts) - len(scores)))


def _trained_blend(graph: Graph, strangers: bool) -> Arrays:
    network = blend.train(graph, strangers)
    return {"untrained": np.empty(0)} if network is None else network.to_arrays()


def _for_newcomer(graph: Graph, tags: Hashtags | None, person: int) -> Scored:
    """With no follows to go on, the person's followers and those who use their hashtags vote instead."""
    followers = graph.of(person, FOLLOWERS)
    voters = followers[:: len(followers) // _VOTERS + 1]
    if tags is not None and person < tags.first:
        own = tags.graph.of(person, FOLLOWS)
        users, likeness = Walker(tags.graph).step(own, np.ones(len(own)), FOLLOWERS, shared_out=True)
        voters = np.union1d(voters, users[leading(likeness, _VOTERS)])
    return Walker(graph).step(voters, np.ones(len(voters)) / max(1, len(voters)), FOLLOWS)


def reasons(graph: Graph, rows: pl.DataFrame, names: Callable[[Nodes], pl.Series]) -> pl.Series:
    """The plainest fact that connects each `person` to each `account`."""
    people, accounts = as_nodes(rows["person"].to_numpy()), as_nodes(rows["account"].to_numpy())
    friends, friend, companion, fans = walk_kernels.connections(
        graph.bounds, graph.neighbours, people, accounts
    ).T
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


@dataclass(frozen=True)
class MethodQuality:
    method: str
    recall: float  # the share of hidden follows that were suggested
    low: float
    high: float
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
    low, high = binomtest(len(ranks), len(people)).proportion_ci(method="wilson")
    recall, reciprocal = len(ranks) / len(people), float((1 / ranks).sum() / len(people))
    return MethodQuality(suggester.method, recall, float(low), float(high), reciprocal)
