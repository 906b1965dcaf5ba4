"""Bytes in any encoding as blocks of UTF-8 lines."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from classifier.data.readers import limits
from classifier.data.readers.sources import BrokenArchiveError
from classifier.data.readers.tally import Tally
from classifier.errors import ClassifierError

_CACHE_BYTES = 1 << 18
CUT_SHORT = "the compressed file is cut short or damaged here"
# Left to itself, the detector takes "café" for Urdu. Western comes first: it wins when plausible.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "cp932", "gb18030"]
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_TELLING_BYTES = 2_000  # more bytes outside ASCII than this are no accident


class Block(NamedTuple):
    line: int  # of its start
    data: bytes
    lines: int


def utf8_pieces(pieces: Iterable[bytes], source: object, tally: Tally) -> Iterator[bytes]:
    """ASCII says nothing of the encoding and a stray byte little, so a thin sample settles nothing."""
    named = tally.options.encoding
    encoding, sample, settled = named or "utf_8", b"", bool(named)
    decoder = _decoder(encoding)
    for number, piece in enumerate(pieces):
        wide = number == 0 and (b"\0" in piece[:4] or piece.startswith(_UTF16_MARKS))
        if not settled and (wide or not piece.isascii()):
            sample += piece[: len(piece) // 4 * 4] if wide else _unusual_lines(piece)
            found = "utf_8" if not wide and _is_mostly_utf8(sample) else _recognised(sample, source)
            settled = wide or found == "utf_8" or _unusual_bytes(sample) > _TELLING_BYTES
            if found != encoding:
                encoding, decoder = found, _decoder(found)
        if encoding != "utf_8":
            piece = noting_repairs(decoder.decode(piece), tally).encode(errors="replace")
        if number == 0:
            piece = piece.removeprefix(codecs.BOM_UTF8)
            old_mac = re.match(rb"[^\r\n]*\r+[^\r\n]", piece[:_CACHE_BYTES]) is not None
        yield piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if old_mac else piece
    if encoding != "utf_8" and not named:
        name = encoding.replace("_", "-")
        tally.counts.remarks[f"files read as {name} text (or give --encoding, or save as UTF-8)"] += 1


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        b"\0".decode(encoding, "replace")
    except LookupError:
        raise ClassifierError(f"There is no text encoding called {encoding}.", "One is cp1250.") from None
    return codecs.getincrementaldecoder(encoding)("replace")


def _unusual_lines(piece: bytes) -> bytes:
    return b"".join(islice((line for line in io.BytesIO(piece) if not line.isascii()), _TELLING_BYTES))


def _unusual_bytes(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) > 127))


def _is_mostly_utf8(sample: bytes) -> bool:
    """The detector rules UTF-8 out for a single stray byte."""
    return 2 * _unusual_bytes(sample.decode(errors="ignore").encode()) > _unusual_bytes(sample)


def _recognised(sample: bytes, source: object) -> str:
    from charset_normalizer import from_bytes

    matches = list(from_bytes(sample, cp_isolation=_ENCODINGS, preemptive_behaviour=False))
    if not matches:
        raise ClassifierError(
            f"{source} is not text in an encoding that can be recognised.",
            "Save it as UTF-8. For a file of profiles, --encoding names another.",
        )
    return next(
        ("cp1252" for match in matches if "cp1252" in match.could_be_from_charset), matches[0].encoding
    )


def noting_repairs(text: str, tally: Tally) -> str:
    """Counts the marks that stand for undecodable bytes."""
    tally.counts.repaired += text.count("\ufffd")
    return text


def as_text(data: bytes, tally: Tally) -> str:
    text = data.decode(errors="replace")
    if "\ufffd" in text:
        tally.counts.repaired += text.count("\ufffd") - data.count("\ufffd".encode())
    return text


def count_lines(data: bytes) -> int:
    """Several times faster than `bytes.count`."""
    array = np.frombuffer(data, np.uint8)
    steps = range(0, len(array), _CACHE_BYTES)
    return sum(int(np.count_nonzero(array[start : start + _CACHE_BYTES] == 10)) for start in steps)


def line_blocks(pieces: Iterable[bytes], size: int, source: object, tally: Tally) -> Iterator[Block]:
    """Whole lines, about `size` bytes at a time. Only the file's last line may lack its ending."""
    line, held, open_line = 1, 0, 0
    waiting: list[bytes | memoryview] = []
    partial: list[bytes] = []
    problem = ""

    def flush() -> Iterator[Block]:
        nonlocal line, held
        if data := b"".join(waiting):
            waiting.clear()
            block = Block(line, data, count_lines(data))
            line, held = line + block.lines, 0
            yield block

    try:
        for piece in pieces:
            end = piece.rfind(b"\n") + 1
            length = open_line + (piece.find(b"\n") if end else len(piece))
            if length > limits.LINE_BYTES:
                if partial:
                    yield from flush()
                    tally.reject(source, line, limits.TOO_LONG)
                    partial = []
                if not end:
                    open_line = length
                    continue
                piece, end = piece[piece.find(b"\n") :], end - piece.find(b"\n")
            if end:
                waiting += [*partial, memoryview(piece)[:end]]
                held += sum(map(len, partial)) + end
                partial, open_line = [], 0
            partial.append(piece[end:])
            open_line += len(piece) - end
            if held >= size:
                yield from flush()
        waiting += partial
    except BrokenArchiveError:
        problem = CUT_SHORT
    yield from flush()
    if problem:
        tally.reject(
            source, line, problem, b"".join(partial).decode(errors="replace"), "Download or copy it again."
        )


def halves(block: Block) -> list[Block]:
    """Two blocks of whole lines, or one if it cannot be cut."""
    middle = len(block.data) // 2
    cut = block.data.rfind(b"\n", 0, middle) + 1 or block.data.find(b"\n", middle) + 1
    if cut in (0, len(block.data)):
        return [block]
    lines = count_lines(block.data[:cut])
    return [
        Block(block.line, block.data[:cut], lines),
        Block(block.line + lines, block.data[cut:], block.lines - lines),
    ]
