"""The evidence for trusting a model, or not."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from classifier import progress
from classifier.data.answers import read_answers, source_name
from classifier.data.names import name_key
from classifier.errors import ClassifierError
from classifier.files import PathLike
from classifier.learning.curve import LearningCurve, learning_curve
from classifier.ops.evaluate_ablation import Ablation, ablate
from classifier.ops.evaluate_slices import FEWEST_IN_SLICE, Slice, slice_by
from classifier.ops.groups import SMALLEST_GROUP, Grouping, group_by_field
from classifier.ops.models import check_current, model_folder
from classifier.ops.training_set import training_set, with_weights
from classifier.scoring.facts import Facts
from classifier.scoring.model import Model
from classifier.stats import metrics
from classifier.stats.measures import confusion
from classifier.stats.metrics import HeldOut
from classifier.store.workspace import Workspace

# With fewer, the figures of an aggregate-only label would show what the model guesses about single people.
_FEWEST_TO_TEST, _FEWEST_OF_A_CLASS = 50, 5


@dataclass(frozen=True)
class Evaluation:
    label: str
    classes: tuple[str, ...]
    unbiased: bool | None  # None where that depends on how the user drew a test file
    caveat: str
    quality: metrics.Metrics
    confusion: list[list[int]]  # a row for each true class, a column for each likeliest class
    reliability: list[metrics.Bin]
    coverage: list[metrics.Coverage]
    slices: list[Slice]
    notes: list[str]  # what was left out, and what is out of date
    learning_curve: LearningCurve | None = None
    ablation: Ablation | None = None


@dataclass(frozen=True)
class _Evidence:
    label: str
    ids: pl.Series
    held: HeldOut
    unbiased: bool | None
    caveat: str
    notes: list[str]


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
    if test is not None and ablation:
        raise ClassifierError("The ablation cross-validates, so it takes no test file.", "Run them apart.")
    space = Workspace(workspace)
    groupings = {} if by is None else {by: group_by_field(space.pool().require(), by)}
    if test is not None:
        evidence, per_person = _on_test(space, label, test)
        return _evaluation(space, evidence, groupings, per_person)
    data = training_set(space, label, _learner_of(space, label))
    with space.label_log() as log:
        per_person = not log.aggregate_only(label)
    fitted, held = data.fit()
    caveat, held = data.caveat(fitted, held), held.take(data.examples.judged)
    ids = data.labels.id_column.filter(data.examples.judged)
    evidence = _Evidence(data.labels.name, ids, held, data.unbiased, caveat, [])
    result = _evaluation(space, evidence, groupings, per_person)
    return replace(
        result,
        learning_curve=learning_curve(data.examples),
        ablation=ablate(data, space.pool(), result.quality) if ablation else None,
    )


def _evaluation(
    space: Workspace, evidence: _Evidence, by: dict[str, Grouping], per_person: bool
) -> Evaluation:
    ids, held, notes = evidence.ids, evidence.held, evidence.notes
    if not per_person:
        in_crowd = np.bincount(held.targets)[held.targets] >= _FEWEST_OF_A_CLASS
        if not in_crowd.any():
            raise _too_few(evidence.label, f"{_FEWEST_OF_A_CLASS} labels of a class")
        if not in_crowd.all():
            why = (
                f"'{evidence.label}' is aggregate-only and their class has under {_FEWEST_OF_A_CLASS} labels"
            )
            notes = [*notes, f"Left out, since {why}: {(~in_crowd).sum():,} profiles."]
        ids, held = ids.filter(in_crowd), held.take(in_crowd)
    slices, on_slices = slice_by(
        space.pool(), ids, by, held, FEWEST_IN_SLICE if per_person else SMALLEST_GROUP
    )
    return Evaluation(
        label=evidence.label,
        classes=tuple(held.classes),
        unbiased=evidence.unbiased,
        caveat=evidence.caveat,
        quality=metrics.measure(held),
        confusion=confusion(held.probabilities.argmax(axis=1), held.targets, len(held.classes)).tolist(),
        reliability=metrics.reliability(held.probabilities, held.targets),
        coverage=metrics.coverage_curve(held),
        slices=slices,
        notes=[*notes, *on_slices],
    )


def _too_few(label: str, needed: str) -> ClassifierError:
    return ClassifierError(
        f"'{label}' is aggregate-only, so an evaluation needs at least {needed}.",
        "With fewer, the figures would show the guesses about single people.",
    )


def _learner_of(space: Workspace, label: str) -> str:
    try:
        return Facts.read(space.model_folder(label)).learner
    except ClassifierError:
        return "sklearn"


def _on_test(space: Workspace, label: str, test: Any) -> tuple[_Evidence, bool]:
    """And whether the model may describe single people."""
    folder = model_folder(space, label, None)
    model = Model.load(folder)
    notes = check_current(space, folder, model.facts).warnings
    model = with_weights(space, model)
    labeled = _held_out_labels(space, model, test, notes)
    targets = labeled["target"].to_numpy()
    features = model.basis.features(space.pool().take(labeled["id"], model.basis.columns))
    if not model.facts.per_person and features.has_evidence.sum() < _FEWEST_TO_TEST:
        raise _too_few(model.label, f"{_FEWEST_TO_TEST} test labels")
    probabilities = model.weights.predict_proba(features)
    held = HeldOut(model.classes, probabilities, targets, features.has_evidence, np.arange(len(targets)))
    caveat = (
        f"Measured on {len(labeled):,} held-out labels from {source_name(test)}. "
        "The figures hold for the pool only if those were drawn at random."
    )
    return _Evidence(model.label, labeled["id"], held, None, caveat, notes), model.facts.per_person


def _held_out_labels(space: Workspace, model: Model, test: Any, notes: list[str]) -> pl.DataFrame:
    """`id` and `target` for the test labels that can fairly be used. Adds to `notes` on the others."""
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
        trained = log.settled(model.label).id_column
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
            notes.append(f"Test labels left out because {why}: {before - len(held):,}.")
            progress.note(notes[-1])
    return held.with_columns(pl.col("target").list.first())
