"""Predictions for labeled profiles from models that never saw them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from classifier.kernels import in_threads
from classifier.progress import Advance
from classifier.training.examples import Examples, Rows, Split
from classifier.training.recipe import Fitted, Recipe

_MANY_LABELS = 5000  # past this, a third of them hardly matters to a model


def outer_splits(examples: Examples, seed: int = 0) -> list[Split]:
    return examples.splits(3 if len(examples) > _MANY_LABELS else 5, seed)


def fit_each(
    recipe: Recipe, examples: Examples, subsets: Sequence[Rows], advance: Advance | None = None
) -> list[Fitted]:
    """One to a core."""
    models = []
    with threadpool_limits(1):
        for model in in_threads(lambda rows: recipe.fit(examples.take(rows)), subsets):
            models.append(model)
            if advance:
                advance(1)
    return models


def held_out(models: Sequence[Fitted], examples: Examples, splits: Sequence[Split]) -> NDArray[np.float64]:
    """Each profile's probabilities, from the model of the split that held it out."""
    probabilities = np.empty((len(examples), examples.class_count))
    for model, (_, held) in zip(models, splits, strict=True):
        probabilities[held] = model.predict_proba(examples.features.take(held))
    return probabilities


def cross_fit(
    recipe: Recipe, examples: Examples, splits: Sequence[Split] = (), advance: Advance | None = None
) -> NDArray[np.float64]:
    splits = splits or outer_splits(examples)
    return held_out(fit_each(recipe, examples, [train for train, _ in splits], advance), examples, splits)


def fit_and_cross_fit(
    recipe: Recipe, examples: Examples, advance: Advance | None = None
) -> tuple[Fitted, NDArray[np.float64]]:
    """The model of all the labels, and the held-out probabilities that say how good it is."""
    splits = outer_splits(examples)
    subsets = [np.arange(len(examples)), *(train for train, _ in splits)]
    fitted, *folds = fit_each(recipe, examples, subsets, advance)
    return fitted, held_out(folds, examples, splits)
