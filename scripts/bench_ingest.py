"""`classifier ingest` beside only parsing the same file with polars, each as a whole process.

Usage: python scripts/bench_ingest.py [PROFILES] [FOLDER]
FOLDER needs about 4.5 kB a profile.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

from classifier.store.workspace import Workspace

_PARSE = """
import sys, polars as pl
text, texts = pl.String, pl.List(pl.String)
schema = {"id": text, "handle": text, "bio": text, "posts": texts, "follows": texts, "group": text}
for batch in pl.scan_ndjson(sys.argv[1], schema=schema).collect_batches():
    pass
"""


def write_dump(path: Path, profiles: int) -> None:
    """Profiles of 1.8 kB: a 12-word bio, a post, and 90 follows, heavy-tailed over 200,000 accounts."""
    rng = np.random.default_rng(0)
    accounts = pl.Series(10 ** rng.uniform(9, 18.9, 200_000)).cast(pl.Int64).cast(pl.String)
    words = "word" + pl.int_range(20_000, eager=True).cast(pl.String)

    def draw(items: pl.Series, rows: int, each: int) -> pl.Series:
        picks = (len(items) * rng.random(rows * each) ** 3).astype(np.int64)
        return items.gather(picks).reshape((rows, each)).arr.to_list()

    with path.open("wb") as file:
        for start in range(0, profiles, 20_000):
            rows = min(20_000, profiles - start)
            number = pl.int_range(start, start + rows, dtype=pl.Int64)
            pl.select(
                id=(number * 7_919 + 10**17).cast(pl.String),
                handle=pl.format("user{}", number),
                bio=draw(words, rows, 12).list.join(" "),
                posts=pl.concat_list(draw(words, rows, 12).list.join(" ")),
                follows=draw(accounts, rows, 90),
                group=pl.format("g{}", number % 3),
            ).write_ndjson(file)


def run(*words: object) -> tuple[float, int]:
    """Seconds, and peak memory in MB as Linux reports it."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, words)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {words}")
    return time.perf_counter() - start, usage.ru_maxrss >> 10


def main(profiles: int, folder: Path) -> None:
    dump = folder / "dump.jsonl"
    write_dump(dump, profiles)
    parsing, _ = run("-c", _PARSE, dump)
    print(f"{profiles:,} profiles, {dump.stat().st_size / 1e9:.2f} GB. Only parsing: {parsing:.2f} s")
    for name in ("ingest", "ingest again", "ingest again, file touched"):
        if name.endswith("touched"):
            dump.touch()
        seconds, memory = run("-m", "classifier", "ingest", dump, "-w", folder)
        print(f"{name}: {seconds:.2f} s, {seconds / parsing:.1f}x parsing, {memory} MB")
    rng = np.random.default_rng(1)
    for count in (1, 1_000, 20_000):
        ids = (rng.integers(profiles, size=count) * 7_919 + 10**17).astype(str).tolist()
        start = time.perf_counter()
        assert len(Workspace(folder).pool().take(ids)) == count
        print(f"take {count:,} ids from a fresh snapshot: {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=sys.argv[2] if len(sys.argv) > 2 else None) as scratch:
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 500_000, Path(scratch))
