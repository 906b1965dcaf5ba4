"""Quality against the number of labels."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from classifier.learning.validation import Task
from classifier.progress import Advance
from classifier.stats.metrics import auc, gain, losses

SHARES = (1 / 8, 1 / 4, 1 / 2, 1)


@dataclass(frozen=True)
class CurvePoint:
    labels: int
    accuracy: float
    auc: float
    log_loss: float


@dataclass(frozen=True)
class LearningCurve:
    points: list[CurvePoint]
    more_labels_help: bool
    verdict: str


def learning_curve(task: Task, judged: NDArray[np.bool_], advance: Advance) -> LearningCurve:
    """Quick fits on nested shares of each fold's labels, all judged on the same held-out ones."""
    task, targets = replace(task, quick=True), task.targets[judged]
    shuffled = [np.random.default_rng(0).permutation(train) for train, _ in task.splits]
    points, each_loss = [], []
    for share in SHARES:
        subsets = [rows[: max(2, round(share * len(rows)))] for rows in shuffled]
        probabilities = task.held_out(task.fit_each(subsets, advance))[judged]
        each_loss.append(losses(probabilities, targets))
        accuracy = float((probabilities.argmax(axis=1) == targets).mean())
        points.append(
            CurvePoint(len(subsets[0]), accuracy, auc(probabilities, targets), float(each_loss[-1].mean()))
        )
    half, whole = points[-2:]
    moved = whole.accuracy - half.accuracy
    change = f"Going from {half.labels:,} to {whole.labels:,} labels moved accuracy by {moved:+.3f}"
    if helps := gain(*each_loss[-2:]) > 1.5:
        verdict = f"More labels should help. {change} and clearly cut the log loss."
    elif whole.labels < 300:
        helps, verdict = True, f"Too few labels to see a trend, so more should help. {change}."
    else:
        verdict = f"More labels may not help much. {change}, and the log loss by no more than noise."
    return LearningCurve(points, helps, verdict)
