"""Small tables and lists that people write: labels, pairs, ids."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

import polars as pl

from classifier import progress
from classifier.data.readers import limits
from classifier.data.readers.columnar import parquet_frames, strings
from classifier.data.readers.containers import Container, open_container
from classifier.data.readers.delimited import delimited_frames
from classifier.data.readers.headers import ID_NAMES, SEARCHED_ROWS
from classifier.data.readers.ids import exact_ids
from classifier.data.readers.names import Names, matching, plain
from classifier.data.readers.options import ReadOptions
from classifier.data.readers.records import dump, record_frames, unwrapped
from classifier.data.readers.sources import BrokenArchiveError, Source, expand_sources
from classifier.data.readers.tally import LINE, Tally, describe_remarks
from classifier.data.readers.text import as_text
from classifier.data.readers.workbooks import sheets, workbook_frames
from classifier.errors import ClassifierError
from classifier.files import PathLike

__all__ = ["LINE", "exact_ids", "read_table", "read_text", "read_values"]

_LIST_NAMES = (*ID_NAMES, "ids", "tag", "tags", "hashtag", "hashtags")


def read_table(path: PathLike, expect: Collection[str] = ()) -> pl.DataFrame:
    """Every cell as a string (null if empty), and each row's line in the file as the column LINE.

    `expect` holds column names, in any case, that tell the header from a title above it.
    """
    with _open(path) as container:
        return _table(container, expect)


def read_text(path: PathLike) -> str:
    return _text(_container(path))


def read_values(path: PathLike) -> list[str]:
    """One value a line, or the id or tag column of a table. A damaged id is refused with its line."""
    with _open(path) as container:
        return _listed(container, path)


def _listed(container: Container, path: PathLike) -> list[str]:
    if container.kind == "CSV":
        text = _text(container)
        lines = [
            (number, line.strip())
            for number, line in enumerate(text.split("\n"), 1)
            if not line.startswith("# ")
        ]
        if not _has_header([line for _, line in lines[:SEARCHED_ROWS] if line]):
            container.tally.pass_over(text.count("\n") + 1 - len(lines))
            return _values([(number, line.rstrip(",;").strip('"')) for number, line in lines], path)
        container.pieces = iter([text.encode()])
    elif container.kind == "JSON":
        records = list(container.records())
        if not any(isinstance(record, dict | list) for _, record in records):
            return _values([(line, str(value)) for line, value in records if value is not None], path)
        container.pieces = iter([dump([record for _, record in records])])
    table = _table(container, _LIST_NAMES)
    columns = matching(table.columns, _LIST_NAMES)
    if not columns and container.kind == "workbook":  # no header: the first row is a value too
        with container.seekable() as file:
            rows = (pair for sheet in sheets(file, path)[:1] for pair in enumerate(sheet, 1))
            return _values([(line, next(filter(None, row), "")) for line, row in rows], path)
    if not columns and table.width != 2:
        raise ClassifierError(f"{path} has no id or tag column.", "Write one value a line.")
    return exact_ids(table[(columns or table.columns)[0]], table[LINE], path).drop_nulls().to_list()


def _has_header(lines: list[str]) -> bool:
    """Below the first line, a lone "id" or "tags" is a value like any other."""
    rows = [re.split("[,;\t]", line) for line in lines]
    candidates = rows[:1] + [row for row in rows if len(row) > 1]
    return any(plain(cell) in _LIST_NAMES and not cell.startswith("#") for row in candidates for cell in row)


def _values(numbered: list[tuple[int, str]], path: PathLike) -> list[str]:
    table = pl.DataFrame(numbered, schema={LINE: pl.Int64, "value": pl.String}, orient="row")
    return exact_ids(table["value"], table[LINE], path).drop_nulls().to_list()


@contextmanager
def _open(path: PathLike) -> Iterator[Container]:
    container = _container(path)
    yield container
    counts = container.tally.counts
    for sentence in describe_remarks(counts.remarks, counts.repaired, None):
        progress.note(f"{path}: {sentence}")


def _container(path: PathLike) -> Container:
    files = expand_sources(path)
    members = Source(files[0]).members()
    if len(files) > 1 or len(members) != 1:
        raise ClassifierError(f"{path} holds several files.", "Name one of them.")
    return open_container(members[0], Tally(ReadOptions()))


def _text(container: Container) -> str:
    if container.kind in ("Parquet", "workbook"):
        raise ClassifierError(f"{container.source} is not a text file.")
    data = bytearray()
    try:
        for piece in container.pieces:
            data += piece
            _check_size(len(data), container)
    except BrokenArchiveError as error:
        raise ClassifierError(f"{container.source} is cut short or damaged.", "Copy it again.") from error
    return as_text(bytes(data), container.tally).replace("\r\n", "\n")


def _check_size(size: int, container: Container) -> None:
    if size > limits.WORKBOOK_BYTES:
        limit = limits.WORKBOOK_BYTES >> 20
        raise ClassifierError(f"{container.source} holds more than the limit of {limit} MB.", "Split it.")


def _table(container: Container, expect: Collection[str]) -> pl.DataFrame:
    frames, size = [pl.DataFrame(schema={LINE: pl.Int64})], 0
    for frame in _frames(container, {*map(plain, expect), *ID_NAMES}):
        frames.append(frame.with_columns(strings(column).replace("", None) for column in frame.drop(LINE)))
        size += int(frame.estimated_size())
        _check_size(size, container)
    table = pl.concat(frames, how="diagonal")
    return table.select(*(table[name] for name in table.columns if name != LINE), LINE)


def _frames(container: Container, known: Collection[str]) -> Iterator[pl.DataFrame]:
    source, tally = container.source, container.tally
    if container.kind == "CSV":
        yield from delimited_frames(container.blocks(), known, source, tally)
    elif container.kind in ("JSON", "JSON Lines"):
        yield from record_frames(unwrapped(container.records()), Names({}), source, tally)
    else:
        with container.seekable() as file:
            if container.kind == "Parquet":
                yield from parquet_frames(file, list, container.block_bytes, source)
            else:
                yield from workbook_frames(file, known, source, tally)
