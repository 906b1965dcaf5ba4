"""JSON Lines a block at a time. Only lines near one that polars refuses or would misread go slowly."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice

import orjson
import polars as pl
from polars.exceptions import PolarsError

from classifier.data.readers import limits
from classifier.data.readers.columnar import searchable
from classifier.data.readers.names import ALIASES, POST_TEXT, Names, matching, usable
from classifier.data.readers.records import line_records, record_frames
from classifier.data.readers.tally import LINE, TIDY, Tally
from classifier.data.readers.text import Block, halves
from classifier.kernels import in_threads

_SMALL_BLOCK = 1 << 20
_FIRST_BYTES = 1 << 15
# Each pattern holds a rare literal, so it is searched for at the speed of memory.
_SLOW_IF = (
    r"(?-u)[0-9][eE]\+?[1-9][0-9]\s*[,\]}]",  # polars would write 1.5e18 out in digits, as if it were exact
    r"(?-u)[0-9]{16}\.[0-9]+\s*[,\]}]",
    r"\[\[\[\[",
)


def json_line_frames(
    blocks: Iterator[Block], names: Names, wanted: Collection[str], source: object, tally: Tally
) -> Iterator[pl.DataFrame]:
    blocks = (block for block in blocks if not block.data.isspace())

    def attempt(block: Block) -> pl.DataFrame | Block:
        with suppress(PolarsError, orjson.JSONDecodeError):
            if (frame := _parse(block, names, wanted)) is not None:
                return frame
        return block

    def finish(attempts: Iterable[pl.DataFrame | Block]) -> Iterator[pl.DataFrame]:
        for result in attempts:
            if isinstance(result, pl.DataFrame):
                yield result
            elif len(result.data) > _SMALL_BLOCK and len(parts := halves(result)) > 1:
                yield from finish(map(attempt, parts))
            else:
                yield from record_frames(line_records([result], source, tally), names, source, tally)

    yield from finish(map(attempt, islice(blocks, 1)))  # a look at the start reads nothing ahead
    yield from finish(in_threads(attempt, blocks))


def _parse(block: Block, names: Names, wanted: Collection[str]) -> pl.DataFrame | None:
    lifted = _lifted(block, names)
    data = block.data if lifted is None else lifted[0]
    if len(data) > 2 * limits.VALUES_A_LINE and data.count(b",") > limits.VALUES_A_LINE:
        return None
    text = searchable(pl.Series([data]).cast(pl.String))
    keys = _keys(text)
    if (
        len(keys) > limits.COLUMNS
        or any(usable(key) != key for key in keys)
        or len(keys) * block.lines > limits.BATCH_CELLS
        or any(text.str.contains(pattern).any() for pattern in _SLOW_IF)
        or any("." in column and column not in keys for column in names.mapping.values())
    ):
        return None
    lists = {key for key in names.lists(keys) if _starts(text, key, r"\[")}
    schema: dict[str, pl.DataType] = {
        key: pl.List(pl.String) if key in lists else pl.String() for key in names.needed(keys, wanted)
    }
    post = pl.Struct(dict.fromkeys(matching(keys, (*POST_TEXT, *ALIASES["time"])) or ["text"], pl.String))
    posts = [key for key in names.columns_for("posts", schema) if key in lists]
    objects = {key: pl.List(post) for key in posts if not _starts(text, key, r'\[[ \t]*"')}
    try:
        frame = pl.read_ndjson(data, schema=schema | objects)
    except pl.exceptions.SchemaError:
        frame = pl.read_ndjson(data, schema=schema)
    if not schema or frame.is_empty():
        return None
    frame = frame.rechunk()
    if lifted is not None and (key := lifted[1].name) in schema:
        if len(lifted[1]) != len(frame):
            return None
        follows = pl.when(pl.col(key).is_not_null()).then(lifted[1]).alias(key)
        frame = frame.with_columns(follows, pl.lit(True).alias(TIDY + key))
    mixed = [
        _both_kinds(frame[key], post, data, text) for key in posts if frame[key].dtype == pl.List(pl.String)
    ]
    return frame.with_columns(*mixed, _line_numbers(block, len(frame)).alias(LINE))


def _lifted(block: Block, names: Names) -> tuple[bytes, pl.Series] | None:
    """Only worth loading a kernel for in a large file, and only safe from the limits in an ordinary block."""
    if block.line == 1 or not _SMALL_BLOCK < len(block.data) <= 2 * limits.VALUES_A_LINE:
        return None
    from classifier.data.readers.follow_lifting import lift_lists

    keys = _keys(searchable(pl.Series([block.data[:_FIRST_BYTES].decode(errors="ignore")])))
    follows = names.columns_for("follows", keys)
    return lift_lists(block.data, follows[0]) if follows else None


def _keys(text: pl.Series) -> list[str]:
    """Every key in the block, at any depth. Those of inner objects come out as empty columns."""
    spaced = any(text.str.contains(gap, literal=True).any() for gap in ('" :', "  :", "\t:"))
    found = text.str.extract_all(r'[^"]*"[ \t]*:' if spaced else '[^"]*":').explode(empty_as_null=False)
    keys = (key.rpartition('"')[0] for key in found.unique(maintain_order=True).head(limits.COLUMNS + 1))
    return [
        orjson.loads(f'"{key}"') if "\\" in key and key[-1] != "\\" else key for key in keys if key != LINE
    ]


def _starts(text: pl.Series, key: str, pattern: str) -> bool:
    name = pl.escape_regex(key) if key.isascii() else '[^"]*'  # others may be written with escapes
    return text.str.contains(rf'{name}"[ \t]*:[ \t]*{pattern}').any()


def _both_kinds(posts: pl.Series, post: pl.Struct, data: bytes, text: pl.Series) -> pl.Series:
    """Among strings, polars gives a post that is an object as its JSON text, with backslashes unescaped."""
    is_object = pl.element().str.starts_with("{")
    if not posts.list.eval(is_object).list.any().any():
        return posts
    name = post.fields[0].name
    if not text.str.contains("\\\\", literal=True).any():
        with suppress(PolarsError):
            decoded = pl.when(is_object).then(pl.element()).str.json_decode(post)
            words = pl.when(is_object).then(decoded.struct[name]).otherwise(pl.element()).alias(name)
            return posts.list.eval(
                pl.struct(words, *(decoded.struct[field.name] for field in post.fields[1:]))
            )
    objects = pl.read_ndjson(data, schema={posts.name: pl.List(post)}, ignore_errors=True).to_series()
    both = pl.DataFrame({"string": posts, "object": objects}).with_row_index()
    each = both.explode("string", "object", empty_as_null=False, keep_nulls=False)
    fields = pl.col("object").struct
    words = pl.when(pl.col("object").is_null()).then("string").otherwise(fields[name]).alias(name)
    lists = each.group_by("index").agg(pl.struct(words, *(fields[field.name] for field in post.fields[1:])))
    joined = both.join(lists, on="index", how="left", maintain_order="left")
    return joined.select(pl.coalesce(name, "object").alias(posts.name)).to_series()


def _line_numbers(block: Block, rows: int) -> pl.Series:
    if rows == block.lines + (not block.data.endswith(b"\n")):
        return pl.int_range(block.line, block.line + rows, eager=True)
    return pl.Series(
        [number for number, line in enumerate(block.data.split(b"\n"), block.line) if line.strip()]
    )
