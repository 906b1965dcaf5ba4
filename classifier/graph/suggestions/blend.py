"""The default way to suggest follows: a ranker that trains itself to find follows hidden from it."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from classifier import progress
from classifier.graph.core.batches import in_batches
from classifier.graph.core.sparse import FOLLOWS, Floats, Graph, Nodes
from classifier.graph.pairs.features import shortlists
from classifier.graph.pairs.network import Network, fit_ranker

_LIKELY = 110  # candidates from the person's surroundings; their cost grows with the cube of this
_POPULAR = 15  # candidates for everyone, which a walk may not reach
_MOST_EXAMPLES = 12_000  # so that training costs the same on any large graph
_FEWEST_EXAMPLES = 100
_RIVALS = 40  # of a shortlist, kept to train on
_FOLLOW_BACKS_LEFT = 0.9  # not all, so that even a mostly mutual graph teaches how to find strangers


def train(graph: Graph, strangers: bool) -> Network | None:
    """None if the graph has too few follows to learn from."""
    people, hidden = _examples(graph)
    popular = graph.most_followed[:_POPULAR]
    # Among friends a follow back left in would give every answer away, and never be there in use.
    left_in = 0 if strangers else _FOLLOW_BACKS_LEFT * graph.directedness
    both_ways = np.random.default_rng(1).random(len(people)) >= left_in

    def describe(batch: slice) -> tuple[Floats, NDArray[np.bool_]]:
        found = shortlists(graph, people[batch], _LIKELY, popular, strangers, hidden[batch], both_ways[batch])
        wanted = found.accounts == hidden[batch, None]
        lists = np.flatnonzero(wanted.any(axis=1))[:, None]
        # The hidden account first, then rivals at random, then padding.
        keys = np.random.default_rng(batch.start).random(wanted.shape) - wanted + (found.accounts < 0)
        places = np.argsort(keys, axis=1)[lists[:, 0], :_RIVALS]
        return found.features[lists, places].astype(np.float16), found.accounts[lists, places] >= 0

    batches = in_batches(describe, len(people), 100, "Hiding follows to learn from")
    if sum(len(present) for _, present in batches) < _FEWEST_EXAMPLES:
        return None
    lists, present = (np.concatenate(parts) for parts in zip(*batches, strict=True))
    del batches
    with progress.task("Training the blend"), threadpool_limits(1, "blas"):
        return fit_ranker(lists, present)


def _examples(graph: Graph) -> tuple[Nodes, Nodes]:
    """Follows to hide, one at a time. A person with many follows counts for little more than any other."""
    random = np.random.default_rng(0)
    degrees = graph.degrees(FOLLOWS)
    chances = np.minimum(degrees, 15) * (degrees >= 2)
    count = min(_MOST_EXAMPLES, int(chances.sum()) // 3)
    people = np.searchsorted(np.cumsum(chances), random.integers(max(chances.sum(), 1), size=count), "right")
    return people, graph.draw(people, FOLLOWS, random)


def rank(
    graph: Graph, network: Network, people: Nodes, count: int, strangers: bool
) -> list[tuple[Nodes, Floats]]:
    """Each person's shortlist, scored by each account's share of the chance of being their next follow."""
    found = shortlists(
        graph,
        people,
        max(_LIKELY, count),
        graph.most_followed[:_POPULAR],
        strangers,
        np.full(len(people), -1),
        np.ones(len(people), bool),
    )
    ranked = []
    for accounts, features in zip(found.accounts, found.features, strict=True):
        listed = accounts >= 0
        scores = network.score(features[listed]).astype(np.float64)
        ranked.append((accounts[listed], softmax(scores) if listed.any() else scores))
    return ranked
