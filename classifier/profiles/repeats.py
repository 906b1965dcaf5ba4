"""Counting the ids that come again in a stream, in memory that does not grow with it."""

import polars as pl

from classifier.profiles.spill import BIN, Spill

_BINS = 256


class Repeats(Spill):
    def see(self, ids: pl.Series) -> None:
        hashes = ids.hash()
        self.add(pl.DataFrame({"hash": hashes, BIN: (hashes % _BINS).cast(pl.UInt8)}))

    def count(self) -> int:
        held = self.in_memory()
        parts = map(self.read, self.bins()) if held is None else [held]
        return sum(len(part) - part["hash"].n_unique() for part in parts)
