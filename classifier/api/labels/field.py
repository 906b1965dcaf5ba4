"""Choosing whether a field of the dump supplies labels."""

from classifier.errors import ClassifierError
from classifier.files import PathLike
from classifier.labels.labeled import MAX_CLASSES
from classifier.labels.log.log import LabelLog
from classifier.workspace import Workspace


def use_field(*, label: str, use: bool = True, workspace: PathLike = ".") -> int:
    """Let the dump's field of this name label the profiles that no person has, or stop it.

    The choice is remembered. Returns how many labels now come from the field.
    """
    with LabelLog(Workspace(workspace)) as log:
        if not log.field(label).classes and (use or not log.field_choice(label)):
            raise ClassifierError(
                f"The pool has no field '{label}' with from 1 to {MAX_CLASSES} classes.",
                "`classifier status` lists the fields.",
            )
        log.choose_field(label, use)
        return int((log.settled(label).draws == "field").sum())
