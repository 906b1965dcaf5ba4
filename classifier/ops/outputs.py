"""The one guard for every file that a command writes. It may replace an earlier result, and nothing else."""

import os
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path

from classifier.data.readers import ReadOptions
from classifier.data.readers.options import REJECTS_NAME
from classifier.data.readers.reading import glimpse
from classifier.errors import ClassifierError
from classifier.files import PathLike
from classifier.ops.outputs_answers import holds_unsaved_answers
from classifier.scoring.ownership import own_files
from classifier.store.workspace import Workspace

_BATCH_MARKS = {"profilekey", "profileid"}


def guard_outputs(
    space: Workspace, outputs: Iterable[PathLike | None], inputs: Iterable[object] = ()
) -> None:
    """Refuse before any work is done. Whatever among `inputs` is no path, such as a frame, is passed over."""
    targets = [Path(output) for output in outputs if output is not None and str(output) != "-"]
    targets = [target for target in targets if target.is_file() or not target.exists()]  # no devices
    read = [Path(source) for source in inputs if isinstance(source, str | os.PathLike)]
    for first, second in combinations(targets, 2):
        if _same(first, second):
            raise ClassifierError(
                f"{first} is named for two outputs, so one would be overwritten.", "Give each its own file."
            )
    for target in targets:
        if reason := _must_stay(space, target, read):
            raise ClassifierError(f"{target} {reason}, and would be overwritten.", "Name another output.")


def rejects_of(options: ReadOptions | None) -> PathLike | None:
    """Where reading would put bad rows."""
    return options.rejects or REJECTS_NAME if options and options.skip_bad_rows else None


def _must_stay(space: Workspace, target: Path, inputs: Sequence[Path]) -> str | None:
    if any(_same(target, source) for source in inputs):
        return "is also an input"
    place = target.resolve()
    is_log = place.name.casefold().partition("-")[0] == "labels.db" or _same(place, space.root / "labels.db")
    if is_log or space.private.name in place.parts or place.is_relative_to(space.private.resolve()):
        return "belongs to a workspace"
    if place.name in own_files(place.parent):
        return "belongs to a model"
    if not target.exists():
        return None
    seen = glimpse(target)
    if space.pool().was_ingested(target) or (seen.has_views and not seen.columns & _BATCH_MARKS):
        return "is a dump of profiles"
    if holds_unsaved_answers(space, target, seen.columns):
        return "holds answers that have not been imported"
    return None


def _same(first: Path, second: Path) -> bool:
    """Through links too, and in another case where the file system allows."""
    if first.exists() and second.exists():
        return first.samefile(second)
    return os.path.normcase(first.resolve()) == os.path.normcase(second.resolve())
