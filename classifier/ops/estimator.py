"""The training recipe as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from classifier.data.corpus import VIEW_COLUMNS, columns_of
from classifier.data.readers import Sources, read_profiles
from classifier.errors import ClassifierError
from classifier.learning.basis_fitting import fit_basis
from classifier.learning.recipe import fit
from classifier.ops.training_set import UNLABELED, check_learner


class ProfileClassifier(ClassifierMixin, BaseEstimator):
    """Fits on a pandas or polars frame with a row for each profile. It needs no workspace.

    Topics are learned from the frame and from `unlabeled`: more profiles, as a frame or files.
    """

    def __init__(self, unlabeled: Sources = None, learner: str = "sklearn") -> None:
        self.unlabeled = unlabeled
        self.learner = learner

    def fit(self, X: Any, y: Any) -> Self:
        check_learner(self.learner)
        self.classes_, targets = np.unique(np.asarray(y), return_inverse=True)
        profiles = _each_row(X)
        if len(profiles) != len(targets) or len(self.classes_) < 2:
            raise ClassifierError("Fitting needs one label for each profile, and at least two classes.")
        others = profiles.clear()
        if self.unlabeled is not None:
            others = _read(self.unlabeled).join(profiles, on="id", how="anti", maintain_order="left")
        self.basis_ = fit_basis(pl.concat([profiles, others]))
        unlabeled = self.basis_.for_scoring().features(others.sample(min(len(others), UNLABELED), seed=0))
        features = self.basis_.features(profiles)
        self.fitted_ = fit(features, targets, len(self.classes_), learner=self.learner, unlabeled=unlabeled)
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        check_is_fitted(self)
        return self.fitted_.predict_proba(self.basis_.for_scoring().features(_each_row(X)))

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest class. Unlike `score` it never abstains, as scikit-learn expects."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


def _read(sources: Sources) -> pl.DataFrame:
    return pl.concat(read_profiles(sources, columns=columns_of(VIEW_COLUMNS)))


def _each_row(frame: Any) -> pl.DataFrame:
    """Rows must stay in step with their labels, so missing or repeated ids give way to row numbers."""
    if "id" in frame.columns and len(set(frame["id"])) == len(frame):
        return _read(frame)
    numbers = [f"row {number}" for number in range(len(frame))]
    is_polars = isinstance(frame, pl.DataFrame)
    return _read(frame.with_columns(id=pl.Series(numbers)) if is_polars else frame.assign(id=numbers))
