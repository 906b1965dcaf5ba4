"""Reading profiles from files and frames."""

import gzip
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import orjson
import polars as pl

from classifier.data.readers.options import ReadOptions
from classifier.data.schema import PROFILE, TIME, conform

Sources = Any
_DEFAULTS = ReadOptions()


def expand_sources(sources: Sources) -> list[Any]:
    return list(sources) if isinstance(sources, list | tuple) else [sources]


def read_profiles(
    sources: Sources, options: ReadOptions = _DEFAULTS, columns: Collection[str] | None = None
) -> Iterator[pl.DataFrame]:
    for source in expand_sources(sources):
        frame = conform(source if isinstance(source, pl.DataFrame) else _read(str(source)))
        frame = frame.select(name for name in PROFILE if columns is None or name == "id" or name in columns)
        yield from frame.iter_slices(10_000)


def _read(name: str) -> pl.DataFrame:
    if name.endswith(".parquet"):
        return pl.read_parquet(name)
    data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
    lines = []
    for line in (gzip.decompress(data) if name.endswith(".gz") else data).splitlines():
        row = orjson.loads(line)
        row["fields"] = orjson.dumps({k: v for k, v in row.items() if k not in PROFILE}).decode()
        if row.get("posts"):
            row["posts"] = [{"text": post} if isinstance(post, str) else post for post in row["posts"]]
        lines.append(orjson.dumps(row))
    posts = pl.List(pl.Struct({"text": pl.String, "time": TIME}))
    return pl.read_ndjson(b"\n".join(lines), schema={**PROFILE, "posts": posts})
