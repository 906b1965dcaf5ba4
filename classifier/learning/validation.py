"""Predictions for labeled profiles from models that never saw them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from classifier.kernels import in_threads
from classifier.learning.folds import stratified_splits
from classifier.learning.recipe import Fitted, fit
from classifier.scoring.features import Features

_MANY_LABELS = 5000


def fold_count(labels: int) -> int:
    return min(labels, 3 if labels > _MANY_LABELS else 5)


def fit_each(
    subsets: list[NDArray[np.intp]],
    features: Features,
    targets: NDArray[np.int64],
    class_count: int,
    quick: bool = False,
    audit: NDArray[np.bool_] | None = None,
    advance: Callable[[float], None] = lambda amount: None,
    **options: Any,
) -> list[Fitted]:
    """The whole recipe on each subset of the labels, one to a core."""

    def fit_one(rows: NDArray[np.intp]) -> Fitted:
        chosen = None if audit is None else audit[rows]
        fitted = fit(features.take(rows), targets[rows], class_count, quick, audit=chosen, **options)
        advance(1)
        return fitted

    with threadpool_limits(1):
        return list(in_threads(fit_one, subsets))


def out_of_fold(
    features: Features, targets: NDArray[np.int64], class_count: int, quick: bool = False, **options: Any
) -> NDArray[np.float64]:
    splits = stratified_splits(targets, fold_count(len(targets)))
    models = fit_each([train for train, _ in splits], features, targets, class_count, quick, **options)
    probabilities = np.empty((len(targets), class_count))
    for model, (_, held) in zip(models, splits, strict=True):
        probabilities[held] = model.predict_proba(features.take(held))
    return probabilities
