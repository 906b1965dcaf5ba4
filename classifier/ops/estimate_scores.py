"""Scores for a share estimate. No audit profile is scored by a model that saw its label."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.learning.queries_state import Known
from classifier.scoring.features import Features
from classifier.stats.shares import Scores

FOLDS = 5


@dataclass(frozen=True)
class CrossFit:
    """A model for each fold of the audit, trained on every label outside that fold."""

    folds: NDArray[np.int64]  # of each audit profile
    models: tuple[Known, ...]
    class_count: int

    @classmethod
    def of(cls, known: Known, audit_rows: NDArray[np.int64], class_count: int) -> "CrossFit":
        """`audit_rows` has each audit profile's row in `known`, or -1."""
        assert known.features is not None
        folds = np.arange(len(audit_rows)) % FOLDS
        kept = (
            np.setdiff1d(np.arange(len(known.targets)), audit_rows[folds == fold]) for fold in range(FOLDS)
        )
        models = tuple(Known(known.features.take(rows), known.targets[rows]) for rows in kept)
        return cls(folds, models, class_count)

    def score(self, chunks: Iterable[Features]) -> NDArray[np.float32]:
        """Folds x profiles x classes."""
        return np.concatenate([self._score(features) for features in chunks], axis=1)

    def _score(self, features: Features) -> NDArray[np.float32]:
        scores = np.zeros((FOLDS, len(features), self.class_count), np.float32)
        for fold, known in enumerate(self.models):
            if known.can_fit:
                scores[fold][:, known.present] = known.model.predict_proba(features)
        return scores


@dataclass(frozen=True)
class Scored:
    folds: NDArray[np.int64]
    audit: NDArray[np.float32]  # folds x audit profiles x classes
    pool: NDArray[np.float32]  # folds x surveyed profiles x classes

    def within(self, audit: NDArray[np.bool_], surveyed: NDArray[np.bool_], size: int) -> Scores | None:
        """For the group of `size` profiles that these rows of the audit and of the survey belong to."""
        pool, folds = self.pool[:, surveyed].astype(np.float64), self.folds[audit]
        count = pool.shape[1]
        if count < 2:
            return None
        surprise = self.audit[folds, np.flatnonzero(audit)] - pool.mean(axis=1)[folds]
        return Scores(surprise, np.cov(pool.mean(axis=0).T) * (1 / count - 1 / size))
