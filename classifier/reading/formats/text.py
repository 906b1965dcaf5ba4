"""Bytes in any encoding as UTF-8."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from itertools import chain, islice

from classifier.errors import ClassifierError
from classifier.reading.ledger import RowLedger

# Left to itself, the detector takes "café" for Urdu. Western comes first: it wins when plausible.
_CODE_PAGES = ["cp1252", "cp1251", "cp932", "gb18030"]
_FIRST_LINE_BYTES = 1 << 18
_TELLING_BYTES = 2_000  # more bytes outside ASCII than this are no accident


def utf8_pieces(pieces: Iterator[bytes], source: object, ledger: RowLedger) -> Iterator[bytes]:
    """Without a byte order mark, and with line feeds where the file has only carriage returns."""
    recoded = _recoded(pieces, source, ledger)
    first = next(recoded).removeprefix(codecs.BOM_UTF8)
    old_mac = re.match(rb"[^\r\n]*\r+[^\r\n]", first[:_FIRST_LINE_BYTES])
    for piece in chain([first], recoded):
        yield piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if old_mac else piece


def _recoded(pieces: Iterator[bytes], source: object, ledger: RowLedger) -> Iterator[bytes]:
    """ASCII says nothing of the encoding and a stray byte little, so a thin sample settles nothing."""
    first, named = next(pieces), ledger.options.encoding
    marked = json.detect_encoding(first)  # by a byte order mark, or by the NULs of UTF-16
    encoding = named or marked.removesuffix("-sig")
    decoder, sample, settled = decoder_for(encoding), b"", bool(named) or marked != "utf-8"
    for piece in chain([first], pieces):
        if not settled and not piece.isascii():
            sample += _unusual_lines(piece)
            encoding = "utf-8" if _is_mostly_utf8(sample) else _code_page(sample, source)
            decoder = decoder_for(encoding)
            settled = encoding == "utf-8" or _unusual_bytes(sample) > _TELLING_BYTES
        yield piece if encoding == "utf-8" else as_text(piece, ledger, decoder).encode(errors="replace")
    if encoding != "utf-8" and not named:
        ledger.counts.remarks[f"files read as {encoding} text (or give --encoding, or save as UTF-8)"] += 1


def decoder_for(encoding: str) -> codecs.IncrementalDecoder:
    try:
        b"\0".decode(encoding, "replace")
    except LookupError:
        raise ClassifierError(f"There is no text encoding called {encoding}.", "One is cp1250.") from None
    return codecs.getincrementaldecoder(encoding)("replace")


def _unusual_lines(piece: bytes) -> bytes:
    return b"".join(islice((line for line in io.BytesIO(piece) if not line.isascii()), _TELLING_BYTES))


def _unusual_bytes(data: bytes) -> int:
    return len(data) - len(data.decode("ascii", "ignore"))


def _is_mostly_utf8(sample: bytes) -> bool:
    """The detector rules UTF-8 out for a single stray byte."""
    return 2 * _unusual_bytes(sample.decode(errors="ignore").encode()) > _unusual_bytes(sample)


def _code_page(sample: bytes, source: object) -> str:
    from charset_normalizer import from_bytes

    matches = list(from_bytes(sample, cp_isolation=_CODE_PAGES, preemptive_behaviour=False))
    if not matches:
        raise ClassifierError(
            f"{source} is not text in an encoding that can be recognised.",
            "Save it as UTF-8. For a file of profiles, --encoding names another.",
        )
    return next(
        ("cp1252" for match in matches if "cp1252" in match.could_be_from_charset), matches[0].encoding
    )


def as_text(data: bytes, ledger: RowLedger, decoder: codecs.IncrementalDecoder | None = None) -> str:
    """Each undecodable byte is replaced and counted."""
    text = decoder.decode(data) if decoder else data.decode(errors="replace")
    if "\ufffd" in text:
        ledger.counts.repaired += text.count("\ufffd") - data.count("\ufffd".encode())
    return text
