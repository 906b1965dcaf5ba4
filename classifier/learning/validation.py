"""Predictions for labeled profiles from models that never saw them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from classifier.kernels import in_threads
from classifier.learning.folds import Split, stratified_splits
from classifier.learning.recipe import Fitted, fit
from classifier.progress import Advance
from classifier.scoring.features import Features

_MANY_LABELS = 5000


@dataclass(frozen=True)
class Task:
    """Labeled features, and how to run the recipe on any subset of them."""

    features: Features
    targets: NDArray[np.int64]
    class_count: int
    quick: bool = False
    learner: str = "sklearn"
    unlabeled: Features | None = None
    audit: NDArray[np.bool_] | None = None

    @property
    def splits(self) -> list[Split]:
        return stratified_splits(self.targets, 3 if len(self.targets) > _MANY_LABELS else 5)

    def fit(self, rows: NDArray[np.intp]) -> Fitted:
        return fit(
            self.features.take(rows),
            self.targets[rows],
            self.class_count,
            self.quick,
            learner=self.learner,
            unlabeled=self.unlabeled,
            audit=None if self.audit is None else self.audit[rows],
        )

    def fit_each(self, subsets: list[NDArray[np.intp]], advance: Advance | None = None) -> list[Fitted]:
        """One to a core."""
        models = []
        with threadpool_limits(1):
            for model in in_threads(self.fit, subsets):
                models.append(model)
                if advance:
                    advance(1)
        return models

    def held_out(self, models: list[Fitted]) -> NDArray[np.float64]:
        """Each profile's probabilities, from the model of the split that held it out."""
        probabilities = np.empty((len(self.targets), self.class_count))
        for model, (_, held) in zip(models, self.splits, strict=True):
            probabilities[held] = model.predict_proba(self.features.take(held))
        return probabilities

    def out_of_fold(self, advance: Advance | None = None) -> NDArray[np.float64]:
        return self.held_out(self.fit_each([train for train, _ in self.splits], advance))


def out_of_fold(
    features: Features, targets: NDArray[np.int64], class_count: int, quick: bool = False
) -> NDArray[np.float64]:
    return Task(features, targets, class_count, quick).out_of_fold()
