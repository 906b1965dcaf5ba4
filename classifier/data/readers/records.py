"""JSON one record at a time: exact about what is wrong and where, and slower than polars."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import orjson
import polars as pl

from classifier.data.readers import limits
from classifier.data.readers.names import KNOWN, Names, plain, usable
from classifier.data.readers.sources import BrokenArchiveError
from classifier.data.readers.tally import LINE, Tally
from classifier.data.readers.text import CUT_SHORT, Block, as_text, noting_repairs
from classifier.errors import ClassifierError

Record = dict[str, Any]
Numbered = tuple[int, Any]  # a line and the value that starts on it

_BATCH_ROWS = 2_000
_BATCH_BYTES = 4 << 20
_GAP = re.compile(r"[\s\ufeff\x1e]*")
_CUT_MARGIN = 16  # an error this near the end of the text read so far may only be a token cut in two


def _number(text: str) -> float | str:
    """A float too big to be exact becomes text like 1.5e+18, so that it can be refused as an id."""
    value = float(text)
    return value if abs(value) < 1e15 else repr(value)


DECODER = json.JSONDecoder(parse_float=_number, parse_constant=lambda name: None, strict=False)


def _explain(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return limits.TOO_DEEP
    if isinstance(error, json.JSONDecodeError):
        return f"this is not valid JSON ({error.msg.removesuffix(' at').lower()}, column {error.colno})"
    return "a number is too long"


def line_records(blocks: Iterable[Block], source: object, tally: Tally) -> Iterator[Numbered]:
    for block in blocks:
        for line, text in enumerate(as_text(block.data, tally).split("\n"), block.line):
            text = text.strip(" \t\r\ufeff\x1a\x1e")
            if len(text) > limits.VALUES_A_LINE and text.count(",") > limits.VALUES_A_LINE:
                tally.reject(source, line, limits.TOO_MANY_VALUES)
                continue
            try:
                values = _values(text)
            except (ValueError, RecursionError) as error:
                tally.reject(source, line, _explain(error), text)
            else:
                yield from ((line, value) for value in values)


def _values(text: str) -> list[Any]:
    """Usually one. Files joined without a line ending leave two records on a line."""
    values, position = [], 0
    while position < len(text):
        value, position = DECODER.raw_decode(text, position)
        values += value if isinstance(value, list) and value and isinstance(value[0], dict) else [value]
        position = _GAP.match(text, position + text.startswith(",", position)).end()  # type: ignore[union-attr]
    return values


def document_records(pieces: Iterable[bytes], source: object, tally: Tally) -> Iterator[Numbered]:
    """The items of JSON arrays, or objects spread over lines, without holding the file in memory."""
    texts = (noting_repairs(text, tally) for text in codecs.iterdecode(pieces, "utf-8", "replace"))
    text, position, line, in_array, ended = "", 0, 1, False, False
    try:
        while True:
            start = _GAP.match(text, position).end()  # type: ignore[union-attr]
            line += text.count("\n", position, start)
            position = start
            mark = text[start : start + 1]
            if mark == "," or mark == ("]" if in_array else "["):
                in_array = in_array if mark == "," else not in_array
                position += 1
                continue
            if not mark and ended:
                break
            try:
                value, position = DECODER.raw_decode(text, start)
            except json.JSONDecodeError as error:
                if ended or not (error.pos > len(text) - _CUT_MARGIN or error.msg.startswith("Unterminated")):
                    line += text.count("\n", start, error.pos)
                    raise
                text, position = text[start:], 0
                if len(text) > limits.LINE_BYTES or text.count(",") > limits.VALUES_A_LINE:
                    problem = limits.TOO_LONG if len(text) > limits.LINE_BYTES else limits.TOO_MANY_VALUES
                    raise ClassifierError(
                        f"{source}, line {line}: {problem}.", "Write one record a line."
                    ) from None
                more = _at_least(texts, min(len(text), limits.LINE_BYTES - len(text)))
                text, ended = text + more, not more
                continue
            yield line, value
            line += text.count("\n", start, position)
    except BrokenArchiveError:
        tally.reject(source, line, CUT_SHORT)
    except (ValueError, RecursionError) as error:
        # There is no telling where the next record starts, so skipping would lose rows uncounted.
        if not ended:
            raise ClassifierError(f"{source}, line {line}: {_explain(error)}.", "Repair the file.") from None
        tally.reject(source, line, _explain(error), text[position:])
    else:
        if in_array:
            tally.reject(source, line, "the file ends before its list of records does")


def _at_least(texts: Iterator[str], size: int) -> str:
    more = []
    for text in texts:
        more.append(text)
        size -= len(text)
        if size < 0:
            break
    return "".join(more)


def dump(value: Any) -> bytes:
    """JSON that polars reads. Half an emoji becomes a NUL, to be replaced and counted with the others."""
    try:
        return orjson.dumps(value, default=str, option=orjson.OPT_SERIALIZE_NUMPY)
    except TypeError:
        as_strings = json.loads(json.dumps(value, default=str), parse_int=str)
        return re.sub("[\ud800-\udfff]", r"\\u0000", json.dumps(as_strings, ensure_ascii=False)).encode()


def _too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(limits.NESTING):
        inside = chain.from_iterable(item.values() if isinstance(item, dict) else item for item in level)
        if not (level := [item for item in inside if isinstance(item, dict | list)]):
            return False
    return True


def record_frames(
    records: Iterable[Numbered], names: Names, source: object, tally: Tally
) -> Iterator[pl.DataFrame]:
    """Records as tables of strings, in which a list is JSON text as it is in a CSV cell."""
    rows: list[tuple[int, bytes]] = []
    keys: dict[str, None] = {}
    lists: set[str] = set()
    size = 0
    paths = [column for column in names.mapping.values() if "." in column]
    for line, record in records:
        if not isinstance(record, dict):
            tally.reject(source, line, "this is not a JSON object", str(record))
            continue
        if len(record) > limits.COLUMNS:
            tally.reject(source, line, limits.TOO_WIDE)
            continue
        if _too_deep(record):
            tally.reject(source, line, limits.TOO_DEEP)
            continue
        record = record | {path: value for path in paths if (value := _dig(record, path)) is not None}
        if not record.keys() <= keys.keys():
            keys |= dict.fromkeys(record)
            lists |= names.lists(record)
        record |= {
            key: dump(record[key]).decode() for key in lists if isinstance(record.get(key), list | dict)
        }
        rows.append((line, dump(record)))
        size += len(rows[-1][1])
        if len(rows) >= _BATCH_ROWS or size > _BATCH_BYTES or len(keys) > limits.COLUMNS:
            yield _frame(rows, keys)
            rows, keys, size = [], {}, 0
    if rows:
        yield _frame(rows, keys)


def _frame(rows: list[tuple[int, bytes]], keys: Iterable[str]) -> pl.DataFrame:
    lines, records = zip(*rows, strict=True)
    schema = {orjson.loads(dump(key)): pl.String for key in (*keys, LINE)}
    return (
        pl.read_ndjson(b"\n".join(records), schema=schema).rename(usable).with_columns(pl.Series(LINE, lines))
    )


def _dig(record: Any, path: str) -> Any:
    for key in path.split("."):
        record = record.get(key) if isinstance(record, dict) else None
    return record


def unwrapped(records: Iterable[Numbered]) -> Iterator[Numbered]:
    """The records inside an envelope such as {"users": [...], "next_cursor": 0}."""
    for line, record in records:
        is_envelope = isinstance(record, dict) and KNOWN.isdisjoint(map(plain, record))
        lists = [value for value in record.values() if isinstance(value, list)] if is_envelope else []
        if len(lists) == 1 and lists[0] and all(isinstance(item, dict) for item in lists[0]):
            yield from ((line, item) for item in lists[0])
        else:
            yield line, record
