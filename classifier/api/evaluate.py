"""The evidence for trusting a model, or not."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from classifier.errors import ClassifierError
from classifier.files import PathLike
from classifier.inference.evaluation.ablation import Ablation, ablate
from classifier.inference.evaluation.curve import LearningCurve, learning_curve
from classifier.inference.evaluation.held_out_file import Trial, too_few_to_hide, trial_on_test
from classifier.inference.evaluation.slices import FEWEST_IN_SLICE, Slice, slice_by
from classifier.inference.groups import SMALLEST_GROUP, Grouping, group_by_field
from classifier.inference.training_set import training_set
from classifier.labels.log.log import LabelLog
from classifier.model.facts import Facts
from classifier.profiles.pool import Pool
from classifier.stats import metrics
from classifier.stats.measures import confusion
from classifier.workspace import Workspace

# With fewer, the figures of an aggregate-only label would show what the model guesses about single people.
_FEWEST_OF_A_CLASS = 5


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
    groupings = {} if by is None else {by: group_by_field(Pool(space).require(), by)}
    if test is not None:
        return _evaluation(space, trial_on_test(space, label, test), groupings)
    data = training_set(space, label, _learner_of(space, label))
    with LabelLog(space) as log:
        per_person = not log.aggregate_only(label)
    fitted, held = data.fit()
    caveat, held = data.caveat(fitted, held), held.take(data.examples.judged)
    ids = data.labels.id_column.filter(data.examples.judged)
    trial = Trial(data.labels.name, per_person, ids, held, data.unbiased, caveat, [])
    result = _evaluation(space, trial, groupings)
    return replace(
        result,
        learning_curve=learning_curve(data.examples),
        ablation=ablate(data, Pool(space), result.quality) if ablation else None,
    )


def _evaluation(space: Workspace, trial: Trial, by: dict[str, Grouping]) -> Evaluation:
    ids, held, notes = trial.ids, trial.held, trial.notes
    if not trial.per_person:
        in_crowd = np.bincount(held.targets)[held.targets] >= _FEWEST_OF_A_CLASS
        if not in_crowd.any():
            raise too_few_to_hide(trial.label, f"{_FEWEST_OF_A_CLASS} labels of a class")
        if not in_crowd.all():
            why = f"'{trial.label}' is aggregate-only and their class has under {_FEWEST_OF_A_CLASS} labels"
            notes = [*notes, f"Left out, since {why}: {(~in_crowd).sum():,} profiles."]
        ids, held = ids.filter(in_crowd), held.take(in_crowd)
    slices, on_slices = slice_by(
        Pool(space), ids, by, held, FEWEST_IN_SLICE if trial.per_person else SMALLEST_GROUP
    )
    return Evaluation(
        label=trial.label,
        classes=tuple(held.classes),
        unbiased=trial.unbiased,
        caveat=trial.caveat,
        quality=metrics.measure(held),
        confusion=confusion(held.probabilities.argmax(axis=1), held.targets, len(held.classes)).tolist(),
        reliability=metrics.reliability(held.probabilities, held.targets),
        coverage=metrics.coverage_curve(held),
        slices=slices,
        notes=[*notes, *on_slices],
    )


def _learner_of(space: Workspace, label: str) -> str:
    try:
        return Facts.read(space.model_folder(label)).learner
    except ClassifierError:
        return "sklearn"
