"""The rows below a header, from a sheet or a delimited file, as frames of strings."""

from collections.abc import Iterable, Iterator
from itertools import islice

import polars as pl

from classifier.errors import ClassifierError
from classifier.profiles.column_names import usable
from classifier.reading import limits
from classifier.reading.layouts.headers import COMMENT, Cells, Header
from classifier.reading.ledger import LINE, RowLedger

_BATCH_CELLS = 100_000  # held as Python objects
_TOTAL = r"(?i)^(grand )?(total|sum)s?:?$"
_END_MARK = "^(```|\x1a$)"  # the fence around a pasted table, or DOS's end of file


class Grid:
    def __init__(self, header: Header, line: int, source: object, ledger: RowLedger) -> None:
        """`line` is the header's."""
        if len(header.cells) > limits.COLUMNS:
            raise ClassifierError(f"{source}, line {line}: {limits.TOO_WIDE}.")
        self.header, self.source, self.ledger = header, source, ledger
        self.names = _distinct_names(header.cells)
        self.empty = pl.DataFrame(schema={**dict.fromkeys(self.names, pl.String), LINE: pl.Int64})

    def frames(self, numbered_rows: Iterable[tuple[int, Cells]]) -> Iterator[pl.DataFrame]:
        width = len(self.names)
        padded = ([*cells[:width], *[None] * (width - len(cells)), line] for line, cells in numbered_rows)
        while batch := list(islice(padded, _BATCH_CELLS // width)):
            yield self.without_filler(pl.DataFrame(batch, self.empty.schema, orient="row"))

    def without_filler(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Blank cells become null and blank rows go. So do other rows that are no data, which are counted."""
        cells = [pl.nth(number) for number in range(len(self.names))]
        frame = frame.with_columns(pl.when(cell.str.contains(r"\S")).then(cell) for cell in cells)
        spaced = (column for column in frame.drop(LINE) if column.str.starts_with(" ").any())
        frame = frame.with_columns(column.str.strip_chars_start(" ") for column in spaced)
        frame = frame.filter(pl.any_horizontal(cell.is_not_null() for cell in cells))
        lead = cells[0].str.strip_chars(" \ufeff")
        alone = pl.all_horizontal(True, *(cell.is_null() for cell in cells[1:]))
        note = alone & (lead.str.starts_with(COMMENT) | lead.str.contains(_END_MARK))
        comments = (lead.str.starts_with(mark) for mark in self.header.comment_marks)
        header_again = pl.all_horizontal(
            cell.str.strip_chars(" \ufeff").eq_missing(name.strip() or None)
            for cell, name in zip(cells[:2], self.header.cells, strict=False)
        )
        # Under names or words, "Total" may be one more of them.
        last = (pl.int_range(pl.len()) == pl.len() - 1) & (pl.len() > 1)
        total = last & lead.str.contains(_TOTAL) & (last | lead.str.contains("[0-9]")).all()
        rows = frame.remove(pl.any_horizontal(note, *comments, header_again, total))
        self.ledger.pass_over(len(frame) - len(rows))
        return rows


def _distinct_names(cells: Cells) -> list[str]:
    names: dict[str, None] = {LINE: None}
    for number, cell in enumerate(cells, 1):
        name = usable(cell.strip(" \t\u00a0\ufeff").replace("\0", "")) or f"column {number}"
        while name in names:
            name += f" ({number})"
        names[name] = None
    return list(names)[1:]
