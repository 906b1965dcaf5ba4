"""How often the 95% interval of `suggest --evaluate`, the only one that a graph verb prints, holds the truth.

The truth is a method's recall on a graph, averaged over many draws of the people and their hidden follows.

python scripts/study_graph_intervals.py --draws 400
"""

import argparse
from tempfile import TemporaryDirectory

import numpy as np

from classifier.api.ingest import ingest
from classifier.graph.core.index import GraphIndex
from classifier.graph.core.sparse import Graph
from classifier.graph.suggestions.comparison import hide_follows, measure
from classifier.graph.suggestions.suggester import METHODS
from classifier.invented.population import population
from classifier.workspace import Workspace

# Profiles, and the most who are tested. The verb tests everyone in a small pool and a sample of a large one.
POOLS = ((250, 2000), (400, 2000), (2000, 200))


def coverage(graph: Graph, tested: int, method: str, draws: int) -> tuple[float, float]:
    """The true recall, and the share of intervals that held it."""
    results = []
    for seed in range(draws):
        people, hidden = hide_follows(graph, tested, seed)
        remaining = graph.without(people, hidden, both_ways=False)
        results.append(measure(remaining, people, hidden, method, 10, strangers=False))
    truth = float(np.mean([result.recall for result in results]))
    return truth, float(np.mean([result.low <= truth <= result.high for result in results]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=400)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    parser.add_argument("--pools", type=int, default=len(POOLS), help="only this many of the smallest")
    options = parser.parse_args()
    for size, tested in POOLS[: options.pools]:
        with TemporaryDirectory() as folder:
            ingest(population(size), workspace=folder)
            graph = GraphIndex(Workspace(folder)).follows
            for method in options.methods:
                recall, held = coverage(graph, tested, method, options.draws)
                print(f"{size} profiles, {method}: recall {recall:.3f}, held in {held:.1%}", flush=True)
