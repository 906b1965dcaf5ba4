"""Speed of the graph verbs. Run it on an idle machine.

python scripts/benchmark_graph_speed.py peers DATA/twitter-egos/profiles.jsonl.gz
python scripts/benchmark_graph_speed.py scale WORKSPACE [--size 1000000]
"""

import argparse
import heapq
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from classifier.data.demo import population
from classifier.ops.ingest import ingest
from classifier.store.workspace import Workspace

_CHUNK = 50_000
_FOLLOWS = 90


def against_networkx(dump: Path) -> None:
    """Top ten of everyone two steps away, for 2,000 people. Both sides start from a built graph."""
    import networkx

    from classifier.ops.suggest import suggest

    with TemporaryDirectory() as workspace:
        ingest(dump, workspace=workspace)
        profiles = Workspace(workspace).pool().scan().select("id", "follows").collect()
        people = profiles.filter(pl.col("follows").list.len() >= 10)["id"].shuffle(seed=0).head(2000)
        seconds = {}
        for method in ("adamic-adar", "blend"):
            suggest(people[0], method=method, workspace=workspace)
            start = time.perf_counter()
            suggest(people, method=method, workspace=workspace)
            seconds[method] = time.perf_counter() - start
            print(f"{method}: {seconds[method]:.2f} s, {len(people) / seconds[method]:,.0f} people a second")

    graph = networkx.Graph(profiles.explode("follows").drop_nulls().iter_rows())
    follows = dict(profiles.iter_rows())
    start = time.perf_counter()
    for person in people:
        candidates = {far for near in graph[person] for far in graph[near]} - {person, *follows[person]}
        scored = networkx.adamic_adar_index(graph, [(person, other) for other in candidates])
        heapq.nlargest(10, scored, key=lambda row: row[2])
    peer = time.perf_counter() - start
    print(f"networkx Adamic-Adar: {peer:.1f} s, so ours is {peer / seconds['adamic-adar']:.0f}x faster")


def _id(numbers: np.ndarray) -> pl.Series:
    """Ids of 10 to 19 digits."""
    return pl.Series((10 ** (9 + numbers % 10) + numbers).astype(np.uint64)).cast(pl.String)


def invented_profiles(size: int) -> Iterator[pl.DataFrame]:
    """A third of the follows stay nearby; the rest go by a power law, many to accounts outside the pool."""
    random, texts = np.random.default_rng(0), population(5000).select("bio", "posts")
    for start in range(0, size, _CHUNK):
        people = np.arange(start, min(size, start + _CHUNK))
        shape = (len(people), _FOLLOWS // 3)
        nearby = (people[:, None] + random.normal(0, 150, shape).astype(int)) % size
        ranks = np.exp(random.uniform(1, np.log(4 * size), (len(people), 2 * shape[1]))).astype(int)
        follows = _id(np.hstack([nearby, ranks * 7919 % (4 * size)]).ravel()).reshape((len(people), _FOLLOWS))
        renamed = pl.element().struct.with_fields(
            pl.field("text").str.replace(r"(#\w+)", f"${{1}}x{start // _CHUNK}")
        )
        yield texts[random.integers(len(texts), size=len(people))].with_columns(
            id=_id(people), follows=follows.arr.to_list(), posts=pl.col("posts").list.eval(renamed)
        )


def at_scale(workspace: Path, size: int) -> None:
    """Each verb as a whole process, first with its indexes to build and then warm."""
    if not len(Workspace(workspace).pool()):
        with TemporaryDirectory() as folder:
            for number, chunk in enumerate(invented_profiles(size)):
                chunk.write_parquet(Path(folder) / f"{number:04}.parquet")
            _run("ingest", folder, "-w", workspace)
    ids = Workspace(workspace).pool().ids
    person, celebrity = ids[len(ids) // 2], _id(np.array([3 * 7919 % (4 * size)]))[0]
    with TemporaryDirectory() as folder:
        pairs = Path(folder) / "pairs.csv"
        pl.DataFrame({"a": ids.head(1000), "b": ids.slice(7, 1000)}).write_csv(pairs)
        for words in (
            ["interests", person],
            ["suggest", person],
            ["ties", pairs],
            ["growth", "--early", 100],
        ):
            for _ in ("first", "warm"):
                _run(*words, "-w", workspace)
    _run("suggest", person, "--method", "adamic-adar", "-w", workspace)
    _run("suggest", celebrity, "-w", workspace)
    _run("interests", celebrity, "-w", workspace)


def _run(*words: object) -> None:
    start = time.perf_counter()
    command = [sys.executable, "-m", "classifier", *map(str, words)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    print(
        f"{' '.join(command[3:-2])}: {time.perf_counter() - start:.1f} s, "
        f"{usage.ru_utime + usage.ru_stime:.1f} CPU s, {usage.ru_maxrss / 1e6:.1f} GB"
        + (" FAILED" if status else ""),
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=("peers", "scale"))
    parser.add_argument("path", type=Path, help="peers: a dump. scale: a workspace, filled if it is empty")
    parser.add_argument("--size", type=int, default=1_000_000)
    options = parser.parse_args()
    if options.task == "peers":
        against_networkx(options.path)
    else:
        at_scale(options.path, options.size)
