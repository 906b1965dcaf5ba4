"""Taking back an import."""

from dataclasses import dataclass
from pathlib import Path

from classifier.errors import ClassifierError
from classifier.files import PathLike
from classifier.labels.log.imports import PastImport
from classifier.labels.log.log import LabelLog
from classifier.naming.label_names import name_key
from classifier.workspace import Workspace


@dataclass(frozen=True)
class Withdrawn:
    import_: PastImport
    answers: int  # that stood until now
    restored: int  # earlier answers that the import had replaced, and that stand again


def list_imports(*, label: str | None = None, workspace: PathLike = ".") -> list[PastImport]:
    """The imports that can be withdrawn, oldest first."""
    with LabelLog(Workspace(workspace)) as log:
        imports = log.imports().standing()
    return [each for each in imports if label is None or name_key(label) in map(name_key, each.labels)]


def withdraw_labels(
    which: PathLike | int | None = None, *, label: str | None = None, workspace: PathLike = "."
) -> Withdrawn:
    """Take back the import with this file name or number, or else the latest one, of `label` if given.

    Its answers and its random sample stop counting, and what it replaced stands again. Nothing is deleted.
    """
    space = Workspace(workspace)
    if not list_imports(label=label, workspace=workspace):
        raise ClassifierError("There is no import to withdraw" + (f" for '{label}'." if label else "."))
    with space.writing(), LabelLog(space) as log:
        chosen = _choose(list_imports(label=label, workspace=workspace), which)
        return Withdrawn(chosen, *log.imports().withdraw(chosen.number))


def _choose(imports: list[PastImport], which: PathLike | int | None) -> PastImport:
    if which is None:
        return imports[-1]
    matches = [each for each in imports if str(each.number) == str(which)] or [
        each for each in imports if each.file == Path(str(which)).name
    ]
    if len(matches) == 1:
        return matches[0]
    listing = "".join(
        f"\n{each.number}: {each.file or 'unnamed'}, {each.when}, "
        f"{each.answers:,} answers for {', '.join(each.labels)}"
        for each in matches or imports
    )
    raise ClassifierError(
        f"{which} was imported {len(matches)} times." if matches else f"There is no import {which}.",
        f"Give the number of one of these:{listing}",
    )
