"""Telling from its first bytes what kind of file a source is, and opening it as that."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import IO, Literal

from classifier.data.readers.records import Numbered, document_records, line_records
from classifier.data.readers.sources import BrokenArchiveError, Source
from classifier.data.readers.tally import Tally
from classifier.data.readers.text import Block, line_blocks, utf8_pieces
from classifier.errors import ClassifierError

Kind = Literal["JSON Lines", "JSON", "CSV", "Parquet", "workbook"]

BLOCK_BYTES = 6 << 20
_HEAD_BYTES = 1 << 20
_BINARY: dict[bytes, Kind] = {b"PAR1": "Parquet", b"PK\x03\x04": "workbook"}
_UNREAD = {
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Excel file",
    rb"%PDF-": "a PDF file",
    rb"SQLite format 3": "an SQLite database",
    rb"ARROW1\0": "an Arrow file",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"(?i)\s*<(!doctype|html|\?xml)": "an HTML or XML page",
    rb"(?s).{257}ustar[\0 ]": "a tar archive",
}


@dataclass
class Container:
    kind: Kind
    source: Source
    tally: Tally
    pieces: Iterator[bytes]  # UTF-8, unless the kind is binary
    block_bytes: int

    def blocks(self) -> Iterator[Block]:
        return line_blocks(self.pieces, self.block_bytes, self.source, self.tally)

    def records(self, blocks: Iterator[Block] | None = None) -> Iterator[Numbered]:
        if self.kind == "JSON":
            return document_records(self.pieces, self.source, self.tally)
        return line_records(blocks or self.blocks(), self.source, self.tally)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The file itself if it can be read in place, or else a copy of its contents that has no name."""
        if not self.source.is_pipe and not self.source.member:
            with self.source.open() as file:
                if file.read(4) in _BINARY:
                    yield file
                    return
        with tempfile.TemporaryFile() as copy:
            try:
                copy.writelines(self.pieces)
            except BrokenArchiveError as error:
                raise ClassifierError(f"{self.source} is cut short or damaged.", "Copy it again.") from error
            yield copy


def open_container(source: Source, tally: Tally, looking: bool = False) -> Container:
    pieces = _large(source.pieces(looking))
    size = _HEAD_BYTES // 2 if looking else BLOCK_BYTES
    head, pieces = _peek(pieces)
    if head[:4] in _BINARY:
        return Container(_BINARY[head[:4]], source, tally, pieces, size)
    for magic, kind in _UNREAD.items():
        if re.match(magic, head):
            raise ClassifierError(
                f"{source} is {kind}, which cannot be read.",
                "Unpack it, or save it as CSV, JSON Lines, Parquet or .xlsx.",
            )
    head, pieces = _peek(utf8_pieces(pieces, source, tally))
    return Container(_text_kind(head), source, tally, pieces, size)


def _text_kind(head: bytes) -> Kind:
    start = re.sub(
        rb"\A(\s*(#|//|```).*\n){1,20}", b"", head
    ).lstrip()  # a note above says nothing of the kind
    if re.match(rb"\[\s*([\[\]{\"0-9]|$)", start) and not re.match(rb"\[[0-9][^\]\n]*\][^\s]", start):
        return "JSON"
    lines = start.split(b"\n", 20)[:20]
    whole = sum(1 for line in lines if re.match(rb"\{\s*\".*\}\s*$", line))
    if not start.startswith(b"{"):  # a dump may begin with a log message or the end of a cut line
        return "JSON Lines" if 2 * whole >= len([line for line in lines if line.strip()]) and whole else "CSV"
    return "JSON Lines" if whole or len(lines) == 1 else "JSON"


def _large(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Telling a file's kind and encoding takes a large piece that does not end inside a character."""
    held: list[bytes] = []
    size = 0
    try:
        for piece in pieces:
            held.append(piece)
            size += len(piece)
            if size >= _HEAD_BYTES:
                end = piece.rfind(b"\n") + 1 or len(piece)
                yield b"".join([*held[:-1], memoryview(piece)[:end]])
                held, size = [piece[end:]], len(piece) - end
    except BrokenArchiveError:
        yield b"".join(held)
        raise
    yield b"".join(held)


def _peek(pieces: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    head = next(pieces)
    return head, chain([head], pieces)
