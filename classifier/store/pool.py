"""The profiles of a workspace, read from disk as they are needed."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import orjson
import polars as pl

from classifier.data.columns import entry_name, field_entries, profile_columns
from classifier.data.schema import PROFILE
from classifier.errors import ClassifierError
from classifier.store.parts import part_path, read_manifest, read_part

Columns = Collection[str] | None


@dataclass(frozen=True)
class Edge:
    follower: str
    followed: str
    follower_handle: str | None
    followed_handle: str | None


class Pool:
    """A snapshot, in order of first ingestion. Frames hold `id` and the `columns` asked for, or all."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = read_manifest(folder)
        self.version = self.manifest.version

    def __len__(self) -> int:
        return sum(part.rows for part in self.manifest.parts)

    def require(self) -> "Pool":
        if not len(self):
            raise ClassifierError(
                "This workspace has no profiles yet.",
                "Add some with `classifier ingest FILE`, or name another workspace with -w.",
            )
        return self

    def scan(self) -> pl.LazyFrame:
        paths = [part_path(self.folder, part) for part in self.manifest.parts]
        return pl.scan_ipc(paths, glob=False, hive_partitioning=False) if paths else PROFILE.to_frame().lazy()

    def chunks(self, columns: Columns = None) -> Iterator[pl.DataFrame]:
        for part in self.manifest.parts:
            yield read_part(self.folder, part, profile_columns(columns))

    @cached_property
    def ids(self) -> pl.Series:
        return _joined(self.chunks(()), ())["id"]

    def take(self, ids: Iterable[str], columns: Columns = None) -> pl.DataFrame:
        """Those of `ids` that are in the pool, in the order asked."""
        asked = pl.Series("id", ids if isinstance(ids, pl.Series) else list(ids), pl.String)
        positions = self.ids.is_in(asked.implode()).arg_true()
        found = pl.DataFrame({"id": self.ids.gather(positions), "position": positions})
        return self.rows(asked.to_frame().join(found, on="id", maintain_order="left")["position"], columns)

    def rows(self, positions: Any, columns: Columns = None) -> pl.DataFrame:
        """The profiles at `positions` (a sequence or array of integers), in that order."""
        wanted = pl.Series(positions).cast(pl.Int64)
        if not wanted.is_between(0, len(self) - 1).all():
            raise IndexError(f"The pool has {len(self)} profiles.")
        order = wanted.arg_sort()
        ascending = wanted.gather(order)
        frames, start, done = [], 0, 0
        for part in self.manifest.parts:
            upto = ascending.search_sorted(start + part.rows, side="left")
            if upto > done:
                frames.append(
                    read_part(self.folder, part, profile_columns(columns), ascending[done:upto] - start)
                )
            start, done = start + part.rows, upto
        return _joined(frames, columns)[order.arg_sort()]

    def field(self, name: str) -> pl.DataFrame:
        """`id` and `value`: an extra field of every profile, named in any case; null where absent."""
        quoted = orjson.dumps(name.strip().lower()).decode()
        named = pl.element().filter(entry_name(pl.element()) == quoted)
        entry = field_entries(pl.col("fields")).list.eval(named).list.first()
        value = entry.str.extract(r'^"(?:[^"\\]|\\.)*":(.*)$').str.json_decode(pl.String)
        values = [chunk.select("id", value=value) for chunk in self.chunks(["fields"])]
        return pl.concat([pl.DataFrame(schema={"id": pl.String, "value": pl.String}), *values])

    def sample_edge(self) -> Edge | None:
        """One follow, by which a person can check the direction: if possible, one that is not returned."""
        for part in self.manifest.parts:
            if part.coverage.get("follows"):
                profiles = read_part(self.folder, part, ["id", "handle", "follows"])
                firsts = profiles.with_columns(followed=pl.col("follows").list.first()).drop_nulls("followed")
                edges = firsts.head(1_000).join(
                    profiles, left_on="followed", right_on="id", how="left", maintain_order="left"
                )
                returned = pl.col("follows_right").list.contains(pl.col("id")).fill_null(False)
                best = edges.sort(returned, pl.col("handle_right").is_null(), maintain_order=True)
                return Edge(*best.select("id", "followed", "handle", "handle_right").row(0))
        return None


def _joined(frames: Iterable[pl.DataFrame], columns: Columns) -> pl.DataFrame:
    return pl.concat([PROFILE.to_frame().select(profile_columns(columns)), *frames])
