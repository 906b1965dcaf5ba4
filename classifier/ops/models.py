"""Finding the model that a command names, and whether it may describe single people."""

from pathlib import Path

from classifier import progress
from classifier.errors import ClassifierError
from classifier.files import PathLike, settled
from classifier.scoring.model import Model
from classifier.store.workspace import Workspace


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


def note_if_stale(model: Model) -> None:
    if model.about.get("stale"):
        progress.note("This model is stale: accounts have been erased since it was trained. Train it again.")


def require_per_person(model: Model) -> None:
    if model.about.get("aggregate_only"):
        raise ClassifierError(
            f"'{model.label}' is aggregate-only, so there is no output for single people.",
            f"Use `classifier estimate --label {model.label}`. If you have a lawful basis for per-person "
            f"guesses, run `classifier train --label {model.label} --per-person`.",
        )
