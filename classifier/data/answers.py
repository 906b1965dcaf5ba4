"""Reading label files: a table of ids and classes, or a crowd platform's export."""

from pathlib import Path
from typing import Any

import polars as pl

from classifier.data import answers_crowd as crowd
from classifier.data.names import header_key, tidy
from classifier.data.readers.tables import LINE, exact_ids, read_table
from classifier.errors import ClassifierError

# A spreadsheet rounds a long number, and leaves it alone behind this prefix.
KEY_COLUMN, KEY_PREFIX = "profile_key", "id_"
ANONYMOUS = "import"
CANNOT_TELL = "cannot tell"

_ID_COLUMNS = ("profile_id", "id_str", "id", "user_id", "account_id", "author_id", "did")
_CLASS_COLUMNS = ("label", "class", "answer")
_ANNOTATOR_COLUMNS = ("annotator", "worker_id", "worker", "coder", "rater")


def read_answers(source: Any, label: str, annotator: str | None = None) -> pl.DataFrame:
    """One row an answer: `id`, `answer`, `annotator`, `outcome`, `unreviewed`.

    `source` is a path, or a polars or pandas frame. The outcome is "class", "cannot_tell", "skip",
    "blank" (an empty cell) or "rejected" (by the requester); only "class" has an answer.
    """
    name = source_name(source)
    table = _table(source, label)
    if table.is_empty():
        raise ClassifierError(f"{name} has no rows.", f"A label file has the columns id and {label}.")
    if crowd.is_mturk(table):
        table = crowd.from_mturk(table, label, name)
    rows = _pick_columns(table, label, name)
    rows = rows.with_columns(id=exact_ids(rows["id"], rows[LINE], name), answer=_tidy(rows["answer"]))
    for line in rows.filter(pl.col("id").is_null() & pl.col("answer").is_not_null())[LINE].head(1):
        raise ClassifierError(
            f"{name}, line {line}: this answer has no id.", "Add the id, or delete the row."
        )
    who = _tidy(rows["annotator"]).fill_null(tidy(annotator or "") or ANONYMOUS)
    return with_outcomes(rows.with_columns(annotator=who).drop_nulls("id").drop(LINE))


def source_name(source: Any) -> str:
    return "The table" if hasattr(source, "columns") else str(source)


def with_outcomes(rows: pl.DataFrame) -> pl.DataFrame:
    said = pl.col("outcome").cast(pl.String)
    outcome = (
        pl.when(said == "rejected")
        .then(said)
        .when(pl.col("answer").str.contains(r"(?i)^cannot[ _]tell\.?$"))
        .then(pl.lit("cannot_tell"))
        .when(pl.col("answer").is_not_null())
        .then(pl.lit("class"))
        .when(said.is_in(["skip", "cannot_tell"]))
        .then(said)
        .otherwise(pl.lit("blank"))
    )
    return rows.with_columns(answer=pl.when(outcome == "class").then("answer"), outcome=outcome)


def _table(source: Any, label: str) -> pl.DataFrame:
    if hasattr(source, "columns"):
        return _frame_as_text(source if isinstance(source, pl.DataFrame) else pl.from_pandas(source))
    tasks = crowd.label_studio_tasks(Path(source))
    if tasks is not None:
        return crowd.from_label_studio(tasks, label, str(source))
    return read_table(source, expect=(label, KEY_COLUMN, *_ID_COLUMNS, "AssignmentId"))


def _frame_as_text(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.fill_nan(None).cast(pl.String).with_row_index(LINE, 1)


def _pick_columns(table: pl.DataFrame, label: str, name: str) -> pl.DataFrame:
    columns = {header_key(column): column for column in reversed(table.columns) if column != LINE}
    found = ", ".join(column for column in table.columns[:15] if column != LINE)

    def take(*names: str) -> pl.Expr | None:
        # Our own files add an underscore to a column that is named like the label.
        keys = (key + mark for key in map(header_key, names) for mark in ("", "_"))
        return next((pl.lit(table.get_column(columns.pop(key))) for key in keys if key in columns), None)

    answer, key = take(label, *_CLASS_COLUMNS), take(KEY_COLUMN)
    if "annotationid" in columns:  # Label Studio's `id` numbers its own tasks
        columns.pop("id", None)
        blank = pl.lit("skip")
    else:
        blank = _or_null(take(crowd.OUTCOME, "outcome"))
    plain_id = take(*_ID_COLUMNS)
    if key is None and plain_id is None:
        raise ClassifierError(
            f"{name} has no column of profile ids. Its columns are: {found}.",
            "Name it `id` (in a crowd export, `profile_id`). Answers are never matched by row order.",
        )
    if answer is None:
        raise ClassifierError(
            f"{name} has no column named '{label}'. Its columns are: {found}.",
            "Give --label the name of the column that holds the classes.",
        )
    # The apostrophe is the one that we write to keep a spreadsheet from running a cell.
    guard = r"^'([=+@-])"
    unprefixed = _or_null(key).str.strip_chars().str.strip_prefix(KEY_PREFIX)
    return table.select(
        LINE,
        id=pl.coalesce(unprefixed, _or_null(plain_id).str.replace(guard, "${1}")),
        answer=answer.str.replace(guard, "${1}"),
        annotator=_or_null(take(*_ANNOTATOR_COLUMNS)).str.replace(guard, "${1}"),
        outcome=blank,
        unreviewed=(_or_null(take(crowd.UNREVIEWED)) == "true").fill_null(False),
    )


def _or_null(column: pl.Expr | None) -> pl.Expr:
    return pl.lit(None, pl.String) if column is None else column


def _tidy(values: pl.Series) -> pl.Series:
    """A column with gaps comes back from pandas as 1.0 for 1."""
    spaced = values.str.normalize("NFC").str.replace_all(r"\s+", " ").str.strip_chars()
    return spaced.str.replace(r"^(-?[0-9]+)\.0$", "${1}").replace("", None)
