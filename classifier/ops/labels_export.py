"""The label log as a table."""

import polars as pl

from classifier.data.answers_export import export_table
from classifier.data.export import write_rows
from classifier.errors import ClassifierError
from classifier.files import PathLike
from classifier.ops.labels_backup import setup_of
from classifier.ops.outputs import guard_outputs
from classifier.store.label_log import LabelLog
from classifier.store.workspace import Workspace


def export_labels(
    *,
    label: str | None = None,
    output: PathLike | None = None,
    settled: bool = False,
    workspace: PathLike = ".",
) -> pl.DataFrame:
    """Every standing answer of one label or of all, as a backup that `restore_labels` reads.

    With `settled`, one row a labeled profile, by majority. `output` may be a file or "-".
    """
    space = Workspace(workspace)
    guard_outputs(space, [output])
    with space.label_log() as log:
        labels = log.names() if label is None else [log.require(label)]
        if not labels:
            raise ClassifierError("This workspace has no labels.", "Start with `classifier label`.")
        if settled:
            table = export_table({name: settled_rows(log, name) for name in labels}, {})
        else:
            answers = {name: pl.concat(log.answers_by_source(name).values()) for name in labels}
            table = export_table(answers, {name: setup_of(log, name) for name in labels})
    if output is not None:
        write_rows([table], output)
    return table


def settled_rows(log: LabelLog, label: str) -> pl.DataFrame:
    labels = log.settled(label)
    answers = pl.Series(labels.classes, dtype=pl.String).gather(labels.targets)
    columns = {"id": labels.ids.tolist(), "answer": answers, "draw": labels.draws.tolist()}
    return pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
