"""CSV and its relatives. Polars reads well-formed blocks, and the csv module the others."""

import csv
import re
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

import numpy as np
import polars as pl

from classifier.data.readers import limits
from classifier.data.readers.headers import ID_NAMES, SEARCHED_ROWS, column_names, filled, find_header
from classifier.data.readers.names import plain
from classifier.data.readers.tally import LINE, Tally
from classifier.data.readers.text import Block, as_text, count_lines, halves

DELIMITERS = ",;\t|"
_TOTAL = r"(?i)^(grand )?(total|sum)s?:?$"
_PYTHON_CELLS = 200_000

csv.field_size_limit(limits.LINE_BYTES)


def first_lines(block: Block) -> list[str]:
    lines = block.data.split(b"\n", SEARCHED_ROWS)[:SEARCHED_ROWS]
    return [line[:200_000].decode(errors="replace").replace("\r", "") + "\n" for line in lines]


def after_line(block: Block, count: int) -> Block:
    parts = block.data.split(b"\n", count)
    return Block(block.line + count, parts[count] if len(parts) > count else b"", max(block.lines - count, 0))


def delimited_frames(
    blocks: Iterator[Block], known: Collection[str], source: object, tally: Tally
) -> Iterator[pl.DataFrame]:
    """The rows under the header. A file with a header gives at least one frame."""
    first = next((block for block in blocks if block.data.strip()), None)
    if first is None:
        return
    lines = first_lines(first)
    choices = []
    for delimiter in DELIMITERS:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        rows = [(cells, reader.line_num) for cells in reader]
        sureness, position = find_header([cells for cells, _ in rows], known)
        if position < len(rows):
            choices.append((sureness, delimiter, *rows[position]))
    if not choices:
        return
    _, delimiter, header, skipped = max(choices, key=lambda choice: choice[0])
    names = column_names(header, source, first.line + skipped - 1)
    yield table_of([], names)
    for frame in Splitter(delimiter, names, source, tally).frames(
        chain([after_line(first, skipped)], blocks)
    ):
        yield without_filler(frame, header, tally)


def table_of(rows: Sequence[Sequence[object]], names: Sequence[str]) -> pl.DataFrame:
    """Each row is its cells and then its line."""
    return pl.DataFrame(rows, schema={**dict.fromkeys(names, pl.String), LINE: pl.Int64}, orient="row")


def without_filler(frame: pl.DataFrame, header: Sequence[str], tally: Tally) -> pl.DataFrame:
    """Blank cells as null, and without empty rows, comments, a row of totals or the header again."""
    cells = [pl.nth(number) for number in range(frame.width - 1)]
    frame = frame.with_columns(pl.when(cell.str.contains(r"\S")).then(cell) for cell in cells)
    spaced = (column for column in frame.drop(LINE) if column.str.starts_with(" ").any())
    frame = frame.with_columns(column.str.strip_chars_start(" ") for column in spaced)
    lead = cells[0].str.strip_chars(" \ufeff")
    alone = pl.all_horizontal(True, *(cell.is_null() for cell in cells[1:]))
    again = pl.all_horizontal(
        cell.str.strip_chars(" \ufeff").eq_missing(name.strip() or None)
        for cell, name in zip(cells[:2], header[:2], strict=False)
    )
    fence = lead.str.contains("^(```|\x1a$)")  # around a pasted table; or DOS's end of file
    last = pl.int_range(pl.len()) == pl.len() - 1
    total = last & lead.str.contains(_TOTAL) & (last | lead.str.contains("[0-9]")).all()
    # "# 1 Dad" may be a name or a bio, but no id starts so.
    comment = lead.str.starts_with("# ") & (alone | (plain(header[0]) in ID_NAMES))
    frame = frame.filter(~(alone & lead.is_null()))
    rows = frame.filter(~((alone & fence) | comment | again | total).fill_null(False))
    tally.pass_over(len(frame) - len(rows))
    return rows


def _well_quoted_length(data: bytes, delimiter: str) -> int:
    """Of the whole rows at the start of `data` in which every quote opens a cell, closes it or is doubled."""
    end = data.rfind(b"\n") + 1
    if b'"' not in data:
        return end
    array = np.frombuffer(data, np.uint8, end)
    quotes = np.flatnonzero(array == ord('"'))
    may_touch = np.isin(np.arange(256), list(f'"\r\n{delimiter}'.encode()))
    opening, closing = quotes[::2], quotes[1::2]
    strays = [
        opening[~may_touch[array[opening - 1]]],
        closing[~may_touch[array[closing + 1]]],
        opening[len(closing) :],
    ]
    if not any(map(len, strays)):
        return end
    newlines = np.flatnonzero(array[: np.concatenate(strays).min()] == ord("\n"))
    row_ends = newlines[np.searchsorted(quotes, newlines) % 2 == 0]
    return int(row_ends[-1]) + 1 if len(row_ends) else 0


class Splitter:
    """Splits blocks of lines into rows of a known width. A quoted cell may run on into the next block."""

    def __init__(self, delimiter: str, names: Sequence[str], source: object, tally: Tally) -> None:
        self._delimiter = delimiter
        self._names = names
        self._source = source
        self._tally = tally

    def frames(self, blocks: Iterable[Block]) -> Iterator[pl.DataFrame]:
        rest = None
        for block in chain.from_iterable(map(self._bounded, blocks)):
            if rest is not None:
                stays_open = b'"' not in block.data
                block = Block(rest.line, rest.data + block.data, rest.lines + block.lines)
                if stays_open and len(block.data) <= limits.LINE_BYTES:
                    rest = block
                    continue
            frame, rest = self._quickly(block)
            if frame is not None:
                yield frame
            if rest is not None:
                rest = yield from self._carefully(rest, last=len(rest.data) > limits.LINE_BYTES)
        if rest is not None:
            yield from self._carefully(rest, last=True)

    def _bounded(self, block: Block) -> Iterator[Block]:
        """Short rows under a wide header take far more memory than their bytes."""
        if block.lines * len(self._names) <= limits.BATCH_CELLS or len(parts := halves(block)) == 1:
            yield block
        else:
            yield from chain.from_iterable(map(self._bounded, parts))

    def _quickly(self, block: Block) -> tuple[pl.DataFrame | None, Block | None]:
        """The well-formed rows that start the block, and what follows them."""
        with suppress(pl.exceptions.PolarsError):
            end = _well_quoted_length(block.data, self._delimiter)
            data = block.data[:end]
            lines = block.lines if end == len(block.data) else count_lines(data)
            schema = {str(number): pl.String for number in range(len(self._names))}
            # Without a header, polars would make a column for each cell of the first row, however many.
            header = self._delimiter.join(schema).encode() + b"\n"
            frame = pl.read_csv(header + data, separator=self._delimiter, schema=schema)
            frame.columns = list(self._names)
            heights = pl.repeat(1, len(frame), dtype=pl.Int64, eager=True)
            if len(frame) != lines:
                for column in frame:
                    heights += column.str.count_matches("\n", literal=True).fill_null(0)
                frame = frame.with_columns(pl.all().str.replace_all("\r\n", "\n", literal=True))
            if heights.sum() == lines:
                rest = Block(block.line + lines, block.data[end:], block.lines - lines)
                numbered = frame.with_columns((heights.cum_sum() - heights + block.line).alias(LINE))
                return numbered, rest if rest.data else None
        return None, block

    def _carefully(self, block: Block, last: bool) -> Generator[pl.DataFrame, None, Block | None]:
        """Returns the start of a row that the block leaves open, unless it is the `last`."""
        lines = re.findall(r"[^\n]*\n|[^\n]+", as_text(block.data, self._tally).replace("\r\n", "\n"))
        width, position, rest = len(self._names), 0, None
        rows: list[list[object]] = []
        while position < len(lines):
            line = block.line + position
            cells, height = self._row(lines, position)
            if cells is None and position + height > len(lines) and not last:
                rest = Block(line, "".join(lines[position:]).encode(), block.lines - position)
                break
            problem = self._problem(cells, lines[position], line)
            if problem and (bare := self._unquoted(lines[position])) and len(bare) == width:
                cells, height, problem = bare, 1, ""
            if problem and lines[position].startswith("# "):
                self._tally.pass_over()
                height = 1
            elif problem or cells is None:
                height = 1 if cells is None else height
                self._tally.reject(self._source, line, problem, "".join(lines[position : position + height]))
            elif filled(cells):
                rows.append([*cells[:width], *[None] * (width - len(cells)), line])
            position += height
            if len(rows) * width > _PYTHON_CELLS:
                yield table_of(rows, self._names)
                rows = []
        if rows:
            yield table_of(rows, self._names)
        return rest

    def _row(self, lines: list[str], position: int) -> tuple[list[str] | None, int]:
        """Its cells (None if its quotes are wrong) and its lines (past the end if a quote stays open)."""
        if lines[position].count(self._delimiter) > limits.VALUES_A_LINE:
            return None, 1
        following = (lines[number] for number in range(position, len(lines)))
        reader = csv.reader(following, delimiter=self._delimiter, skipinitialspace=True, strict=True)
        try:
            return next(reader), reader.line_num
        except csv.Error as error:
            return None, reader.line_num + ("end of data" in str(error))

    def _unquoted(self, line: str) -> list[str] | None:
        """The cells of a line written without quoting rules, as in: "Best" dad."""
        if not line.endswith("\n") and line.count('"') % 2:
            return None  # cut short inside a quoted cell
        if self._delimiter != "\t" and line.count('"') % 2:
            return None
        cells = line.rstrip("\n").split(self._delimiter, len(self._names))
        return [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", cell) for cell in cells]

    def _problem(self, cells: list[str] | None, line: str, number: int) -> str:
        width = len(self._names)
        if cells is None:
            too_many = line.count(self._delimiter) > limits.VALUES_A_LINE
            return limits.TOO_MANY_VALUES if too_many else "a quoted cell does not end properly"
        # Someone typing a short table may leave out empty cells. A program writing a long one would not.
        if 2 < width > len(cells) and "\n" not in line and number > SEARCHED_ROWS and filled(cells):
            return "the file ends in the middle of a row"
        if filled(cells[width:]):
            return f"this row has {len(cells)} cells, but the table has {width} columns"
        return ""
