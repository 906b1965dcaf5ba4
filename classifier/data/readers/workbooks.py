"""Excel workbooks, read cell by cell: only a cell's type shows that a long id has been rounded."""

import datetime as dt
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import IO, Any

import polars as pl

from classifier.data.readers import limits
from classifier.data.readers.delimited import table_of, without_filler
from classifier.data.readers.headers import SEARCHED_ROWS, column_names, filled, find_header
from classifier.data.readers.tally import Tally
from classifier.errors import ClassifierError

_BATCH_ROWS = 2_000
_SHEET_ROWS = 1 << 20


def workbook_frames(
    file: IO[bytes], known: Collection[str], source: object, tally: Tally
) -> Iterator[pl.DataFrame]:
    """The table on the sheet that looks most like one, and on other sheets that repeat its header."""
    tables = []
    for rows in sheets(file, source):
        head = list(islice(rows, SEARCHED_ROWS))
        sureness, position = find_header(head, known)
        if position < len(head):
            tables.append((sureness[0], head[position], position + 1, chain(head[position + 1 :], rows)))
    chosen = max(tables, key=lambda table: table[0], default=(0, []))[1]
    for _, header, line, body in tables:
        if header != chosen:
            tally.counts.remarks["sheets left out because their columns differ"] += 1
            continue
        names = column_names(header, source, line)
        yield table_of([], names)
        for frame in row_frames(body, names, line + 1):
            yield without_filler(frame, header, tally)


def row_frames(rows: Iterator[list[str]], names: list[str], line: int) -> Iterator[pl.DataFrame]:
    width = len(names)
    padded = (
        [*cells[:width], *[None] * (width - len(cells)), number]
        for number, cells in enumerate(rows, line)
        if filled(cells)
    )
    while batch := list(islice(padded, _BATCH_ROWS)):
        yield table_of(batch, names)


def sheets(file: IO[bytes], source: object) -> list[Iterator[list[str]]]:
    """The rows of each visible sheet."""
    import openpyxl

    with _reading(source):
        if sum(info.file_size for info in zipfile.ZipFile(file).infolist()) > limits.WORKBOOK_BYTES:
            raise ClassifierError(
                f"{source} unpacks to more than the limit of {limits.WORKBOOK_BYTES >> 20} MB.",
                "Save it as CSV.",
            )
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        return [_rows(sheet, source) for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _rows(sheet: Any, source: object) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # many programs state them wrongly
    rows = islice(sheet.iter_rows(values_only=True), _SHEET_ROWS)
    while True:
        with _reading(source):
            batch = [_cells(row) for row in islice(rows, SEARCHED_ROWS)]
        if not batch:
            return
        yield from batch


def _cells(row: tuple[object, ...]) -> list[str]:
    cells = [_text(value) for value in row[: limits.COLUMNS + 1]]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return f"{value:.14E}" if abs(value) >= 1e15 else f"{value:.15g}"  # Excel keeps 15 digits
    if isinstance(value, dt.date):
        return value.isoformat()
    return "" if value is None else str(value).replace("_x000D_", "").replace("\r\n", "\n")


@contextmanager
def _reading(source: object) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (ClassifierError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise ClassifierError(
            f"{source} is damaged, or is not an .xlsx workbook.", "Save it again as .xlsx or CSV."
        ) from error
