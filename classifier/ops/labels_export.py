"""The label log as a table."""

import polars as pl

from classifier.data.answers import KEY_COLUMN, KEY_PREFIX
from classifier.data.answers_batch import apart_from
from classifier.data.export import write_rows
from classifier.errors import ClassifierError
from classifier.files import PathLike
from classifier.store.label_log import LabelLog
from classifier.store.workspace import Workspace


def export_labels(
    *,
    label: str | None = None,
    output: PathLike | None = None,
    settled: bool = False,
    workspace: PathLike = ".",
) -> pl.DataFrame:
    """Every standing answer of one label or of all, in a table that `import_labels` reads back.

    With `settled`, one row a labeled profile, by majority. `output` may be a file or "-".
    """
    with Workspace(workspace).label_log() as log:
        labels = log.names() if label is None else [log.require(label)]
        if not labels:
            raise ClassifierError("This workspace has no labels.", "Start with `classifier label`.")
        tables = [_settled(log, name) if settled else log.answers(name) for name in labels]
    named = [_with_label_column(table, name, labels) for table, name in zip(tables, labels, strict=True)]
    columns = pl.concat(named, how="diagonal").get_columns()
    table = pl.DataFrame(sorted(columns, key=lambda column: column.name not in ("id", *labels)))
    if output is not None:
        write_rows([table], output)
    return table


def _settled(log: LabelLog, label: str) -> pl.DataFrame:
    labels = log.settled(label)
    answers = pl.Series(labels.classes, dtype=pl.String).gather(labels.targets)
    columns = {"id": labels.ids.tolist(), "answer": answers, "draw": labels.draws.tolist()}
    return pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))


def _with_label_column(table: pl.DataFrame, label: str, labels: list[str]) -> pl.DataFrame:
    table = table.with_columns((KEY_PREFIX + pl.col("id")).alias(KEY_COLUMN))
    return table.rename(lambda column: label if column == "answer" else apart_from(labels, column))
