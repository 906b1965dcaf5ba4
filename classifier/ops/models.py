"""Finding the model that a command names, and whether it still stands for the workspace's labels."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from classifier import progress
from classifier.data.labels import Labels
from classifier.errors import ClassifierError
from classifier.files import PathLike, settled
from classifier.scoring.facts import Facts
from classifier.store.label_log import LabelLog
from classifier.store.workspace import Workspace


@dataclass(frozen=True)
class Freshness:
    """How a model stands to the labels as they are now."""

    home: Workspace | None  # the workspace that it lies in, if any
    labeled: pl.Series  # the ids that have its label there
    warnings: list[str]


def model_folder(space: Workspace, label: str | None, model: PathLike | None) -> Path:
    if model is not None and label is None:
        return Path(model)
    if label is None or model is not None:
        raise ClassifierError("Name either a label or a model folder.")
    folder = space.model_folder(label)
    if not settled(folder).exists():
        raise ClassifierError(
            f"This workspace has no model for '{label}'.",
            f"Make one with `classifier train --label {label}`.",
        )
    return folder


def labels_changed(facts: Facts, log: LabelLog, labels: Labels) -> bool:
    """Whether `labels` are not those that the model learned. A model that was copied here has no log."""
    if facts.labels_digest:
        return labels.digest != facts.labels_digest and (len(labels) > 0 or labels.name in log.names())
    # Format 1 kept only the time and the counts.
    answered_since = (log.answers(facts.label)["given"].str.head(19) > facts.trained_at[:19]).any()
    return answered_since or 0 < len(labels) < sum(facts.labels.values())


def check_current(space: Workspace, folder: Path, facts: Facts) -> Freshness:
    """Warns if the model is out of date."""
    homes = (space, Workspace(folder.resolve().parent.parent))
    home = next(
        (each for each in homes if each.model_folder(facts.label).resolve() == folder.resolve()), None
    )
    labeled, warnings = pl.Series("id", [], pl.String), []
    if facts.stale:
        warnings.append(
            "This model is stale: accounts have been erased since it was trained. Train it again."
        )
    if home:
        with home.label_log() as log:
            labels = log.settled(facts.label)
            if labels_changed(facts, log, labels):
                warnings.append(
                    f"The labels of '{facts.label}' have changed since this model was trained, and it still "
                    "follows the old ones. Train it again."
                )
        labeled = labels.id_column
    for warning in warnings:
        progress.warn(warning)
    return Freshness(home, labeled, warnings)
