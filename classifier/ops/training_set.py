"""A label's answers joined to the pool's profiles, checked and ready to learn from."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from classifier import progress
from classifier.data.labels import DRAWS, Labels
from classifier.errors import ClassifierError
from classifier.learning.recipe import FEWEST_AUDIT_LABELS, LEARNERS
from classifier.learning.validation import Task
from classifier.ops.pool_basis import ensure_basis
from classifier.scoring.basis import Basis
from classifier.store.pool import Pool
from classifier.store.workspace import Workspace

UNLABELED = 20_000


@dataclass(frozen=True)
class TrainingSet:
    labels: Labels
    profiles: pl.DataFrame
    basis: Basis
    task: Task

    @property
    def sources(self) -> dict[str, int]:
        return {draw: int((self.labels.draws == draw).sum()) for draw in DRAWS}

    @property
    def judged(self) -> NDArray[np.bool_]:
        """The labels that figures rest on: the random ones, once there are enough."""
        audit = self.labels.draws == "audit"
        return audit if audit.sum() >= FEWEST_AUDIT_LABELS else np.ones_like(audit)

    @property
    def unbiased(self) -> bool:
        return bool((self.labels.draws[self.judged] == "audit").all())

    @property
    def caveat(self) -> str:
        if self.unbiased:
            return f"Measured out of fold on {self.judged.sum():,} labels that stand for the whole pool."
        if self.sources["active"]:
            return (
                f"Biased: {self.sources['active']:,} of these labels were actively chosen, so the figures "
                f"do not describe the pool. {FEWEST_AUDIT_LABELS} audit labels would give some that do."
            )
        return "Cross-validated on imported labels. It holds for the pool only if they are a random sample."


def training_set(space: Workspace, label: str, learner: str) -> TrainingSet:
    check_learner(learner)
    pool = space.pool().require()
    with space.label_log() as log:
        labels = _learnable(log.settled(log.require(label)), pool)
    basis = ensure_basis(space)
    profiles = pool.take(labels.ids.tolist(), basis.columns)
    features = basis.features(profiles)
    if not features.has_evidence.any():
        raise ClassifierError(
            f"No profile labeled for '{labels.name}' shares a word or a follow with another profile.",
            "Label profiles that have a bio, posts or follows.",
        )
    unlabeled = basis.for_scoring().features(random_profiles(pool, basis, apart_from=profiles["id"]))
    task = Task(
        features, labels.targets, len(labels.classes), False, learner, unlabeled, labels.draws == "audit"
    )
    return TrainingSet(labels, profiles, basis, task)


def check_learner(learner: str) -> None:
    if learner not in LEARNERS:
        raise ClassifierError(f"There is no learner '{learner}'.", f"Choose {' or '.join(LEARNERS)}.")


def random_profiles(pool: Pool, basis: Basis, apart_from: pl.Series | None = None) -> pl.DataFrame:
    positions = pl.int_range(len(pool), eager=True)
    if apart_from is not None:
        positions = positions.filter(~pool.ids.is_in(apart_from.implode()))
    chosen = np.random.default_rng(0).choice(
        positions.to_numpy(), min(UNLABELED, len(positions)), replace=False
    )
    return pool.rows(np.sort(chosen), basis.columns)


def _learnable(settled: Labels, pool: Pool) -> Labels:
    name = settled.name
    found = settled.take(
        pl.Series(settled.ids.tolist(), dtype=pl.String).is_in(pool.ids.implode()).to_numpy()
    )
    if len(settled) and not len(found):
        raise ClassifierError(
            f"None of the {len(settled):,} ids labeled for '{name}' matches a profile.",
            "Ingest those profiles.",
        )
    if len(found) < len(settled):
        progress.note(f"Labels left out because the pool has no such profile: {len(settled) - len(found):,}.")
    counts = {class_: count for class_, count in found.counts().items() if count}
    if sum(count > 1 for count in counts.values()) < 2:
        listed = ", ".join(f"{class_} {count:,}" for class_, count in counts.items()) or "none"
        problem = "has only one class" if len(counts) == 1 else "has too few labels"
        raise ClassifierError(
            f"'{name}' {problem} ({listed}). Training needs two classes with at least two labels each.",
            f"Add some with `classifier label --label {name}` or `classifier labels import`.",
        )
    for class_, count in counts.items():
        if count == 1:
            progress.note(
                f"The class '{class_}' has a single label, too few to learn it. Label more, or fix a typo."
            )
    targets = np.unique(found.targets, return_inverse=True)[1]
    return Labels(name, tuple(counts), found.ids, targets, found.draws, found.weights)
