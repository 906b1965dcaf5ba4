"""Whether a hashtag will double its adopters within a horizon."""

from dataclasses import dataclass

import numpy as np

from classifier.graph.core.cross_validation import (
    CrossValidated,
    Truth,
    logistic,
    logistic_quality,
    out_of_fold,
    quality,
)
from classifier.graph.core.sparse import Floats, Nodes
from classifier.graph.growth.adoption import GrowthFeatures

_MOST_TAGS = 20_000  # to learn from, which bounds the cost of ten folds of trees
_BANDS = 6


@dataclass(frozen=True)
class ShapeBand:
    low: int
    high: int
    tags: int
    grew: float


@dataclass(frozen=True)
class GrowthStudy:
    tags: int
    grew: int
    models: list[CrossValidated]  # the last is the one that predicts
    by_edges: list[ShapeBand]
    by_singletons: list[ShapeBand]


def default_horizon(doubling: Floats, ages: Floats) -> float:
    """Long enough for four in five of the doublings seen, but leaving half the tags old enough to judge."""
    seen = doubling[np.isfinite(doubling)]
    return float(min(np.quantile(seen, 0.8) if len(seen) else np.inf, np.median(ages)))


class GrowthModel:
    """`judged` marks the tags to learn from, and `grew` says which of all the tags doubled in time."""

    def __init__(self, features: GrowthFeatures, judged: Truth, grew: Truth) -> None:
        self._shapes = features.shapes
        shapes = np.column_stack(list(features.shapes.values()))
        from_middle = np.abs(shapes - shapes[judged].max(axis=0) / 2)  # either extreme can mean growth
        self._subgraph = np.hstack([shapes, np.log1p(shapes), from_middle])
        self._smooth = np.hstack([np.log1p(shapes), features.speed, features.reach])
        self._all = np.hstack([self._subgraph, features.speed, features.reach])
        self._judged = np.flatnonzero(judged)
        if len(self._judged) > _MOST_TAGS:
            self._judged = np.random.default_rng(0).choice(self._judged, _MOST_TAGS, replace=False)
        self._grew = grew

    def predict(self, asked: Nodes) -> Floats:
        return self._predict(self._judged, asked) if len(asked) else np.empty(0)

    def _predict(self, known: Nodes, asked: Nodes) -> Floats:
        """A line is steady on a few hundred tags; trees see that both extremes of a shape can mean growth."""
        from sklearn.ensemble import ExtraTreesClassifier

        trees = ExtraTreesClassifier(
            100, min_samples_leaf=max(3, len(known) // 200), max_features=0.4, random_state=0
        )
        trees.fit(self._all[known], self._grew[known])
        line = logistic(self._smooth[known], self._grew[known], self._smooth[asked], scale=0.4)
        return (line + trees.predict_proba(self._all[asked])[:, 1]) / 2

    def study(self) -> GrowthStudy:
        rows = self._judged
        grew = self._grew[rows]
        probabilities = out_of_fold(grew, lambda known, asked: self._predict(rows[known], rows[asked]))
        models = [
            quality("majority baseline", grew, np.full(len(rows), grew.mean())),
            logistic_quality("subgraph", self._subgraph[rows], grew),
            quality("subgraph, speed and reach", grew, probabilities),
        ]
        edges, singletons = (_bands(self._shapes[name][rows], grew) for name in ("edges", "singletons"))
        return GrowthStudy(len(rows), int(grew.sum()), models, edges, singletons)


def _bands(values: Floats, grew: Truth) -> list[ShapeBand]:
    band_of = np.searchsorted(np.quantile(values, np.arange(1, _BANDS) / _BANDS), values)
    return [
        ShapeBand(int(values[rows].min()), int(values[rows].max()), int(rows.sum()), float(grew[rows].mean()))
        for rows in (band_of == band for band in np.unique(band_of))
    ]
