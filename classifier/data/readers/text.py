"""Bytes in any encoding as UTF-8."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from classifier.data.readers.ledger import RowLedger
from classifier.errors import ClassifierError

# Left to itself, the detector takes "café" for Urdu. Western comes first: it wins when plausible.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "cp932", "gb18030"]
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_FIRST_LINE_BYTES = 1 << 18
_TELLING_BYTES = 2_000  # more bytes outside ASCII than this are no accident


def utf8_pieces(pieces: Iterable[bytes], source: object, ledger: RowLedger) -> Iterator[bytes]:
    """ASCII says nothing of the encoding and a stray byte little, so a thin sample settles nothing."""
    named = ledger.options.encoding
    encoding, sample, settled = named or "utf_8", b"", bool(named)
    decoder = decoder_for(encoding)
    for number, piece in enumerate(pieces):
        wide = number == 0 and (b"\0" in piece[:4] or piece.startswith(_UTF16_MARKS))
        if not settled and (wide or not piece.isascii()):
            sample += piece[: len(piece) // 4 * 4] if wide else _unusual_lines(piece)
            found = "utf_8" if not wide and _is_mostly_utf8(sample) else _recognised(sample, source)
            settled = wide or found == "utf_8" or _unusual_bytes(sample) > _TELLING_BYTES
            if found != encoding:
                encoding, decoder = found, decoder_for(found)
        if encoding != "utf_8":
            piece = as_text(piece, ledger, decoder).encode(errors="replace")
        if number == 0:
            piece = piece.removeprefix(codecs.BOM_UTF8)
            old_mac = re.match(rb"[^\r\n]*\r+[^\r\n]", piece[:_FIRST_LINE_BYTES]) is not None
        yield piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if old_mac else piece
    if encoding != "utf_8" and not named:
        name = encoding.replace("_", "-")
        ledger.counts.remarks[f"files read as {name} text (or give --encoding, or save as UTF-8)"] += 1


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
    valid = _unusual_bytes(sample.decode(errors="ignore").encode())
    return sample.startswith(codecs.BOM_UTF8) or 2 * valid > _unusual_bytes(sample)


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


def as_text(data: bytes, ledger: RowLedger, decoder: codecs.IncrementalDecoder | None = None) -> str:
    """Each undecodable byte is replaced and counted."""
    text = decoder.decode(data) if decoder else data.decode(errors="replace")
    if "\ufffd" in text:
        ledger.counts.repaired += text.count("\ufffd") - data.count("\ufffd".encode())
    return text
