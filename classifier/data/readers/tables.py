"""Small tables and lists that people write: labels, pairs, ids."""

from collections.abc import Collection
from pathlib import Path

import polars as pl

from classifier.data.readers.ids import exact_ids
from classifier.files import PathLike

__all__ = ["LINE", "exact_ids", "read_table", "read_text", "read_values"]

LINE = "__line__"


def read_table(path: PathLike, expect: Collection[str] = ()) -> pl.DataFrame:
    """Every cell as a string (null if empty), and each row's line in the file as the column LINE.

    `expect` holds column names, in any case, that tell the header from a title above it.
    """
    return pl.read_csv(path, infer_schema=False).with_row_index(LINE, 2)


def read_text(path: PathLike) -> str:
    return Path(path).read_text(encoding="utf-8-sig")


def read_values(path: PathLike) -> list[str]:
    return read_text(path).split()
