"""Who has been forgotten, as salted hashes, so that no later ingest brings them back."""

import hashlib
import secrets
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import orjson
import polars as pl

from classifier.data.schema import EDGE_LISTS
from classifier.errors import ClassifierError
from classifier.files import replacing_file

FORMAT = 1


def _bucket(ids: pl.Series) -> pl.Series:
    """Sixteen bits that spare hashing nearly every follow. Polars' own hash changes between releases."""
    tail = ids.str.tail(6).str.to_integer(base=36, strict=False)
    return (tail % 65_521).fill_null(-ids.str.len_bytes().cast(pl.Int64))


class Forgotten:
    def __init__(self, private: Path) -> None:
        self._path = private / "forgotten.json"
        stored: dict[str, Any] = {
            "format": FORMAT,
            "salt": secrets.token_hex(16),
            "hashes": [],
            "buckets": [],
        }
        try:
            if self._path.exists():
                stored = orjson.loads(self._path.read_bytes())
            if stored["format"] != FORMAT:
                raise ClassifierError(
                    f"{self._path} was written by a newer version.", "Upgrade profile-classifier."
                )
            self._salt: str = stored["salt"]
            self._hashes: set[str] = set(stored["hashes"])
            self._buckets = pl.Series(stored["buckets"], dtype=pl.Int64)
        except (ValueError, KeyError, TypeError) as error:
            raise ClassifierError(
                f"{self._path} is damaged.", "Restore it, or delete it and run `classifier forget` again."
            ) from error

    def __len__(self) -> int:
        return len(self._hashes)

    def add(self, ids: Iterable[str]) -> None:
        """Needs the workspace's lock."""
        new = pl.Series(list(ids), dtype=pl.String)
        self._hashes.update(map(self._hash, new))
        self._buckets = pl.concat([self._buckets, _bucket(new)]).unique().sort()
        stored = {"salt": self._salt, "hashes": sorted(self._hashes), "buckets": self._buckets.to_list()}
        with replacing_file(self._path) as scratch:
            scratch.write_bytes(orjson.dumps({"format": FORMAT, **stored}))

    def among(self, ids: pl.Series) -> pl.Series:
        """The distinct ids that have been forgotten."""
        suspects = ids.filter(_bucket(ids).is_in(self._buckets.implode())).unique()
        return pl.Series([id_ for id_ in suspects if self._hash(id_) in self._hashes], dtype=pl.String)

    def remove_from(self, profiles: pl.DataFrame) -> pl.DataFrame:
        return without(profiles, self.among) if self._hashes else profiles

    def _hash(self, id_: str) -> str:
        return hashlib.sha256((self._salt + id_).encode()).hexdigest()[:32]


def without(profiles: pl.DataFrame, among: Callable[[pl.Series], pl.Series]) -> pl.DataFrame:
    """Without the profiles of the ids that `among` picks, or follows of them. The same frame if none."""
    if len(gone := among(profiles["id"])):
        profiles = profiles.filter(~pl.col("id").is_in(gone.implode()))
    if "follows" in profiles.columns and len(
        gone := among(profiles["follows"].explode(empty_as_null=False, keep_nulls=False))
    ):
        kept = pl.col("follows").list.eval((~pl.element().is_in(gone.implode())).arg_true())
        profiles = profiles.with_columns(
            pl.col(name).list.gather(kept) for name in EDGE_LISTS if name in profiles.columns
        )
    return profiles
