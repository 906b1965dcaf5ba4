"""Writing result rows as CSV, JSON Lines or Parquet, chosen by the file's suffix."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import polars as pl

from classifier.errors import ClassifierError
from classifier.files import PathLike, replacing_file
from classifier.writing.control_codes import CONTROL_CODES

_SUFFIXES = ("", ".csv", ".tsv", ".txt", ".jsonl", ".ndjson", ".parquet")
# A spreadsheet would run a cell that starts so. Plain negative numbers are harmless.
_FORMULA = r"^([=+@\t\r]|-.*[^0-9.])"


def check_output(output: PathLike | None) -> None:
    """Refuse an unknown suffix before any work is done."""
    if output is not None and Path(output).suffix.lower() not in _SUFFIXES:
        raise ClassifierError(
            f"Cannot tell what format to write {output} in.", "End its name in .csv, .jsonl or .parquet."
        )


def write_rows(frames: Iterable[pl.DataFrame], output: PathLike | None) -> None:
    """Stream one or more frames of the same columns to `output`, or as CSV to standard output."""
    check_output(output)
    if output is None or str(output) == "-":
        _write(frames, sys.stdout.buffer, ".csv")
        return
    with replacing_file(output) as scratch, scratch.open("wb") as file:
        _write(frames, file, Path(output).suffix.lower())


def _write(frames: Iterable[pl.DataFrame], file: BinaryIO, suffix: str) -> None:
    if suffix == ".parquet":
        _write_parquet(frames, file)
        return
    for number, frame in enumerate(frames):
        if suffix in (".jsonl", ".ndjson"):
            text = frame.write_ndjson()
        else:
            text = _inert(frame).write_csv(
                include_header=number == 0, separator="\t" if suffix == ".tsv" else ","
            )
        file.write((re.sub(CONTROL_CODES, " ", text) if file.isatty() else text).encode())
    file.flush()


def _write_parquet(frames: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    from pyarrow.parquet import ParquetWriter

    tables = (frame.to_arrow() for frame in frames)
    first = next(tables)
    with ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


def unguarded(cells: pl.Expr) -> pl.Expr:
    """Cells of a table that we wrote, without the apostrophe that kept a spreadsheet from running them."""
    return cells.str.replace(r"^'([=+@-])", "${1}")


def _inert(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(pl.col(pl.String).str.replace(_FORMULA, "'${1}"))
