"""Lifting plain lists of ids out of JSON Lines. They are most of a dump, and polars parses them slowly.

Anything unusual in a batch leaves all of it to polars, which also checks whatever is left here.
This is written by hand for the speed of `score`, which takes 29% more CPU time without it on 400,000
profiles from scripts/workload.py.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from classifier.kernels import inner_kernel, kernel
from classifier.reading.layouts.cells import all_tidy

Bytes = NDArray[np.uint8]
Offsets = NDArray[np.int64]

_QUOTE, _BACKSLASH, _COMMA, _COLON, _SPACE, _NEWLINE, _ZERO, _NINE = b'"\\,: \n09'
_OPEN, _CLOSE, _OPEN_OBJECT, _CLOSE_OBJECT = b"[]{}"
_ONES, _HIGHS = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)


def lift_lists(data: bytes, key: str) -> tuple[bytes, pl.Series] | None:
    """The lines with `[]` for each one's list under `key`, and those lists: empty where it had none."""
    import pyarrow as pa

    name = np.frombuffer(f'"{key}"'.encode(), np.uint8)
    rest, text, ends, list_ends = _lift(np.frombuffer(data, np.uint8), name)
    if len(ends) < 2 or not all_tidy(pl.Series([text.tobytes()]).cast(pl.String)):
        return None
    ids = pa.Array.from_buffers(
        pa.large_string(), len(ends) - 1, [None, pa.py_buffer(ends), pa.py_buffer(text)]
    )
    buffers = [None, pa.py_buffer(list_ends)]
    lists = pa.Array.from_buffers(pa.large_list(ids.type), len(list_ends) - 1, buffers, children=[ids])
    return rest.tobytes(), pl.Series(key, lists)


@kernel
def _lift(data: Bytes, name: Bytes) -> tuple[Bytes, Bytes, Offsets, Offsets]:
    size = len(data)
    rest, text = np.empty(size, np.uint8), np.empty(size + 8, np.uint8)
    ends, list_ends = np.empty(size // 4 + 64, np.int64), np.empty(size // 16 + 64, np.int64)
    ends[0] = list_ends[0] = 0
    nothing = rest[:0], text[:0], ends[:0], list_ends[:0]
    at = kept = ids = records = depth = 0
    found = False
    while at < size:
        start, byte = at, data[at]
        at += 1
        if byte == _QUOTE:
            while at < size and data[at] != _QUOTE:
                at += 1 + (data[at] == _BACKSLASH)
            at = min(at + 1, size)
        elif byte in (_OPEN, _OPEN_OBJECT):
            depth += 1
        elif byte in (_CLOSE, _CLOSE_OBJECT):
            depth -= 1
            if depth == 0:
                records += 1
                if records == len(list_ends):
                    return nothing
                list_ends[records], found = ids, False
        elif byte == _NEWLINE and depth != 0:
            return nothing
        for each in range(start, at):
            rest[np.uint64(kept + each - start)] = data[np.uint64(each)]
        kept += at - start
        if depth != 1 or at - start != len(name) or not (data[start:at] == name).all():
            continue
        colon = _past_spaces(data, at)
        if colon == size or data[colon] != _COLON:
            continue
        if found:
            return nothing
        found, opening = True, _past_spaces(data, colon + 1)
        if opening < size and data[opening] == _OPEN:
            at, ids = _read_ids(data, opening + 1, text, ends, ids)
            if at < 0:
                return nothing
            rest[kept], rest[kept + 1], rest[kept + 2] = _COLON, _OPEN, _CLOSE
            kept += 3
    return rest[:kept], text[: ends[ids]], ends[: ids + 1], list_ends[: records + 1]


@inner_kernel
def _past_spaces(data: Bytes, at: int) -> int:
    while at < len(data) and data[np.uint64(at)] == _SPACE:
        at += 1
    return at


@inner_kernel
def _read_ids(data: Bytes, at: int, text: Bytes, ends: Offsets, ids: int) -> tuple[int, int]:
    """Whole numbers, or ASCII strings with no escape. Returns the place after the list, or -1."""
    size, filled = len(data), ends[ids]
    at = _past_spaces(data, at)
    if at < size and data[at] == _CLOSE:
        return at + 1, ids
    while at < size and ids + 1 < len(ends):
        if data[np.uint64(at)] == _QUOTE:
            at, plain = at + 1, 8
            while plain == 8 and at + 8 <= size:
                plain = _copy_plain(data, np.uint64(at), text, np.uint64(filled))
                at, filled = at + plain, filled + plain
            while at < size and _QUOTE < data[np.uint64(at)] < 127 and data[np.uint64(at)] != _BACKSLASH:
                text[filled] = data[at]
                at, filled = at + 1, filled + 1
            if at == size or data[np.uint64(at)] != _QUOTE:
                break
            at += 1
        else:
            start = at
            while at < size and _ZERO <= data[np.uint64(at)] <= _NINE:
                text[np.uint64(filled)] = data[np.uint64(at)]
                at, filled = at + 1, filled + 1
            if at == start or (data[start] == _ZERO and at > start + 1):
                break
        ids += 1
        ends[np.uint64(ids)] = filled
        at = _past_spaces(data, at)
        if at == size or data[np.uint64(at)] != _COMMA:
            return (at + 1 if at < size and data[at] == _CLOSE else -1), ids
        at = _past_spaces(data, at + 1)
    return -1, ids


@inner_kernel
def _copy_plain(data: Bytes, at: np.uint64, text: Bytes, to: np.uint64) -> int:
    """Copy eight bytes, and count those before a quote, backslash, space, control or non-ASCII one."""
    word = np.uint64(0)
    for step in range(8):
        word |= np.uint64(data[at + np.uint64(step)]) << np.uint64(8 * step)
    for step in range(8):
        text[to + np.uint64(step)] = np.uint8(word >> np.uint64(8 * step))
    backslashes = word ^ (_ONES * np.uint64(_BACKSLASH))
    stops = (word | (word - _ONES * np.uint64(_QUOTE + 1)) | ((backslashes - _ONES) & ~backslashes)) & _HIGHS
    before = ((stops & (~stops + np.uint64(1))) >> np.uint64(7)) - np.uint64(1)
    return np.int64(((before & _ONES) * _ONES) >> np.uint64(56))  # type: ignore[return-value]
