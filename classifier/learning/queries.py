"""Query strategies: which unlabeled profiles would teach the model most."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier.errors import ClassifierError
from classifier.learning.recipe import Fitted, fit
from classifier.scoring.features import Features

Rows = NDArray[np.int64]

DEFAULT_STRATEGY = "balanced"
_MOST_CLUSTERS, _MOST_RANKED, _SHORTLIST = 1_000, 200, 5


@dataclass(frozen=True)
class Known:
    """The labels so far. Some classes may have none yet."""

    features: Features | None
    targets: Rows

    @cached_property
    def present(self) -> Rows:
        return np.unique(self.targets)

    @property
    def dense_targets(self) -> Rows:
        return np.searchsorted(self.present, self.targets)

    @property
    def can_fit(self) -> bool:
        return self.features is not None and len(self.present) > 1

    @cached_property
    def model(self) -> Fitted:
        assert self.features is not None
        return fit(self.features, self.dense_targets, len(self.present), quick=True)

    def guesses(self, features: Features) -> Rows:
        return self.present[self.model.predict_proba(features).argmax(1)]

    def head(self, count: int) -> "Known":
        return Known(self.features and self.features.take(np.arange(count)), self.targets[:count])


@dataclass(frozen=True)
class Candidates:
    features: Features

    @cached_property
    def embedding(self) -> NDArray[np.float32]:
        return self.features.embedding()


@dataclass(frozen=True)
class _Query:
    candidates: Candidates
    rows: Rows  # those that may be picked, in random order
    known: Known
    count: int
    random: np.random.Generator

    @cached_property
    def probabilities(self) -> NDArray[np.float64]:
        return self.known.model.predict_proba(self.candidates.features)[self.rows]

    def best(self, scores: NDArray[np.floating], count: int | None = None) -> Rows:
        return np.argsort(-scores, kind="stable")[: count or self.count]


def choose(
    strategy: str, candidates: Candidates, free: Rows, known: Known, count: int, random: np.random.Generator
) -> Rows:
    """Up to `count` distinct rows out of `free`, the most useful first."""
    free = random.permutation(free)
    if strategy == "random":
        return free[:count]
    readable = candidates.features.has_evidence[free]
    rows, picked = free[readable], free[:0]
    if len(rows):
        query = _Query(candidates, rows, known, min(count, len(rows)), random)
        picked = rows[(STRATEGIES[strategy] if known.can_fit else _diverse)(query)]
    return _distinct(np.concatenate([picked, rows, free]))[:count]


def check_strategy(strategy: str) -> None:
    if strategy not in STRATEGIES:
        raise ClassifierError(f"There is no strategy '{strategy}'.", f"Choose from {', '.join(STRATEGIES)}.")


def _distinct(rows: Rows) -> Rows:
    return rows[np.sort(np.unique(rows, return_index=True)[1])]


def _given(probabilities: NDArray[np.floating]) -> tuple[Any, Any]:
    """A classifier and its input, as modAL's functions take them."""
    return SimpleNamespace(predict_proba=lambda rows: rows), probabilities


def _margins(probabilities: NDArray[np.floating]) -> NDArray[np.floating]:
    from modAL.uncertainty import classifier_margin

    return classifier_margin(*_given(probabilities))


def _typical(query: _Query, among: Rows, count: int) -> Rows:
    """The most typical profile of each of `count` clusters."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    points = query.candidates.embedding[query.rows[among]]
    if not points.shape[1] or len(among) <= count:
        return among[:count]
    clusters = KMeans(count, init="random", n_init=1, max_iter=5, random_state=query.random.integers(2**31))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # identical profiles make fewer clusters
        members = clusters.fit_predict(points)
    nearest_first = np.argsort(np.square(points - clusters.cluster_centers_[members]).sum(1), kind="stable")
    return among[nearest_first[np.unique(members[nearest_first], return_index=True)[1]]]


def _diverse(query: _Query) -> Rows:
    count = min(query.count, _MOST_CLUSTERS)
    return _typical(query, np.arange(min(len(query.rows), 20 * count)), count)


def _margin(query: _Query) -> Rows:
    return query.best(-_margins(query.probabilities))


def _entropy(query: _Query) -> Rows:
    from modAL.uncertainty import classifier_entropy

    return query.best(classifier_entropy(*_given(query.probabilities)))


def _ranked(query: _Query) -> Rows:
    """modAL's ranked batch costs a pass a pick and favours outliers, so it only sees a shortlist."""
    from modAL.batch import ranked_batch
    from modAL.uncertainty import classifier_uncertainty

    assert query.known.features is not None
    doubt = classifier_uncertainty(*_given(query.probabilities))
    shortlist = query.best(doubt, _SHORTLIST * query.count)
    count = min(query.count, _MOST_RANKED)
    head = shortlist[: _SHORTLIST * count]
    learner = SimpleNamespace(on_transformed=False, X_training=query.known.features.embedding())
    points = query.candidates.embedding[query.rows[head]]
    if not points.shape[1]:
        return shortlist
    picks, _ = ranked_batch(learner, points, doubt[head], count, "cosine", 1)
    return np.concatenate([head[picks], shortlist])


def _committee(query: _Query) -> Rows:
    """One model a view. Where the bio says one thing and the follows another, a label teaches both."""
    from modAL.disagreement import KL_max_disagreement

    known, features = query.known, query.candidates.features
    assert known.features is not None
    if len(features.views) < 2:
        return _margin(query)
    votes = [
        Known(known.features.only([view]), known.targets).model.predict_proba(features.only([view]))[
            query.rows
        ]
        for view in features.views
    ]
    return query.best(KL_max_disagreement(_Committee(votes), query.rows))


@dataclass(frozen=True)
class _Committee:
    votes: list[NDArray[np.float64]]

    def __len__(self) -> int:
        return len(self.votes)

    def vote_proba(self, rows: Rows) -> NDArray[np.float64]:
        return np.stack(self.votes, axis=1)

    def __iter__(self) -> Any:
        return iter(self.votes)


def _balanced(query: _Query) -> Rows:
    return _margin(query)


STRATEGIES: dict[str, Callable[[_Query], Rows]] = {
    "balanced": _balanced,
    "margin": _margin,
    "entropy": _entropy,
    "ranked": _ranked,
    "committee": _committee,
    "diverse": _diverse,
    "random": lambda query: np.arange(query.count),
}
