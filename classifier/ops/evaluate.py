"""The evidence for trusting a model, or not."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from classifier import progress
from classifier.data.answers import read_answers, source_name
from classifier.data.names import name_key
from classifier.errors import ClassifierError
from classifier.files import PathLike
from classifier.learning.curve import SHARES, LearningCurve, learning_curve
from classifier.ops.evaluate_ablation import Ablation, ablate
from classifier.ops.evaluate_slices import Slice, slice_groups, slices
from classifier.ops.models import model_folder, note_if_stale
from classifier.ops.training_set import training_set
from classifier.scoring.folder import read_manifest
from classifier.scoring.model import Model
from classifier.stats import metrics
from classifier.store.workspace import Workspace


@dataclass(frozen=True)
class Evaluation:
    label: str
    classes: tuple[str, ...]
    unbiased: bool | None  # None where that depends on how the user drew a test file
    caveat: str
    quality: metrics.Metrics
    confusion: list[list[int]]  # a row for each true class, a column for each prediction
    reliability: list[metrics.Bin]
    coverage: list[metrics.Coverage]
    slices: list[Slice]
    learning_curve: LearningCurve | None
    ablation: Ablation | None


def evaluate(
    *,
    label: str,
    test: Any = None,
    by: str | None = None,
    ablation: bool = False,
    workspace: PathLike = ".",
) -> Evaluation:
    """Cross-validate the whole recipe on the label's answers, or test the trained model on `test`.

    `test` is a file or frame of held-out labels for profiles of the pool; it is never imported.
    `by` names one more field to slice the results by.
    """
    space = Workspace(workspace)
    if test is not None:
        if ablation:
            raise ClassifierError(
                "The ablation cross-validates, so it takes no test file.", "Run them apart."
            )
        return _on_test(space, label, test, by)
    data = training_set(space, label, _learner_of(space, label))
    task, judged = data.task, data.judged
    groups = slice_groups(space.pool(), data.labels.ids[judged].tolist(), by)
    with progress.task("Cross-validating", len(task.splits) * (1 + len(SHARES))) as advance:
        probabilities = task.out_of_fold(advance)[judged]
        curve = learning_curve(task, judged, advance)
    figures = _figures(probabilities, task.targets[judged], task.features.has_evidence[judged], groups)
    return Evaluation(
        data.labels.name,
        data.labels.classes,
        data.unbiased,
        data.caveat,
        **figures,
        learning_curve=curve,
        ablation=ablate(data, space.pool(), figures["quality"]) if ablation else None,
    )


def _figures(
    probabilities: NDArray[np.float64],
    targets: NDArray[np.int64],
    usable: NDArray[np.bool_],
    groups: pl.DataFrame,
) -> dict[str, Any]:
    return {
        "quality": metrics.measure(probabilities, targets),
        "confusion": metrics.confusion(
            probabilities.argmax(axis=1), targets, probabilities.shape[1]
        ).tolist(),
        "reliability": metrics.reliability(probabilities, targets),
        "coverage": metrics.coverage_curve(probabilities, targets, usable),
        "slices": slices(groups, probabilities, targets),
    }


def _learner_of(space: Workspace, label: str) -> str:
    try:
        return read_manifest(space.model_folder(label))["learner"]
    except ClassifierError:
        return "sklearn"


def _on_test(space: Workspace, label: str, test: Any, by: str | None) -> Evaluation:
    model = Model.load(model_folder(space, label, None))
    note_if_stale(model)
    pool = space.pool().require()
    held = _held_out_labels(space, model, test)
    features = model.basis.features(pool.take(held["id"], model.basis.columns))
    groups = slice_groups(pool, held["id"].to_list(), by)
    figures = _figures(
        model.weights.predict_proba(features), held["target"].to_numpy(), features.has_evidence, groups
    )
    caveat = (
        f"Measured on {len(held):,} held-out labels from {source_name(test)}. "
        "The figures hold for the pool only if those were drawn at random."
    )
    return Evaluation(model.label, model.classes, None, caveat, **figures, learning_curve=None, ablation=None)


def _held_out_labels(space: Workspace, model: Model, test: Any) -> pl.DataFrame:
    """`id` and `target` for the test labels that can fairly be used."""
    answers = read_answers(test, model.label, classes=model.classes).filter(outcome="class")
    numbers = {name_key(name): number for number, name in enumerate(model.classes)}
    targets = {name: numbers.get(name_key(name)) for name in answers["answer"].unique()}
    if unknown := sorted(name for name, target in targets.items() if target is None):
        raise ClassifierError(
            f"{source_name(test)} has classes that the model lacks: {', '.join(unknown[:5])}.",
            f"Its classes are: {', '.join(model.classes)}.",
        )
    votes = answers.select("id", target=pl.col("answer").replace_strict(targets, return_dtype=pl.Int64))
    held = votes.group_by("id", maintain_order=True).agg(pl.col("target").mode())
    with space.label_log() as log:
        trained = log.answers(model.label)["id"]
    for why, unusable in {
        "their answers are tied": pl.col("target").list.len() > 1,
        "the pool has no such profile": ~pl.col("id").is_in(space.pool().ids.implode()),
        "they are also training labels": pl.col("id").is_in(trained.implode()),
    }.items():
        before, held = len(held), held.remove(unusable)
        if held.is_empty():
            raise ClassifierError(
                f"{source_name(test)} has no usable labels" + (f": {why}." if before else "."),
                "Give labels that were never imported, for profiles that were ingested.",
            )
        if len(held) < before:
            progress.note(f"Test labels left out because {why}: {before - len(held):,}.")
    return held.with_columns(pl.col("target").list.first())
