"""Speed of follow suggestions beside networkx. Run it on an idle machine.

python scripts/benchmark_graph_speed.py DATA/twitter-egos/profiles.jsonl.gz
"""

import argparse
import heapq
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from classifier.api.ingest import ingest
from classifier.profiles.pool import Pool
from classifier.workspace import Workspace


def against_networkx(dump: Path) -> None:
    """Top ten of everyone two steps away, for 2,000 people. Both sides start from a built graph."""
    import networkx

    from classifier.api.graph.suggest import suggest

    with TemporaryDirectory() as workspace:
        ingest(dump, workspace=workspace)
        profiles = Pool(Workspace(workspace)).scan().select("id", "follows").collect()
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path)
    against_networkx(parser.parse_args().dump)
