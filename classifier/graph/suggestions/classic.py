"""Textbook ways to score accounts for one person. Each gives the accounts it reaches, and their scores.

N(x) is the set of x's neighbours in either direction, p the person and a the account.
"""

import numpy as np

from classifier.graph.core.sparse import (
    EITHER,
    FOLLOWS,
    Floats,
    Graph,
    Nodes,
    Side,
    as_nodes,
    compact,
    leading,
)
from classifier.graph.suggestions import kernels

Scored = tuple[Nodes, Floats]

_RESTART = 0.15  # PageRank's customary damping of 0.85
_HUBS = 100  # bounds the work for one person
_ROUNDS = 20  # by then 0.85 ** 20, or 4%, of the starting error is left


class Walker:
    """Holds scratch space as long as the graph, so use one for many people, and one a thread."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._sums = np.zeros(len(graph))

    def step(self, nodes: Nodes, values: Floats, side: Side, shared_out: bool = False) -> Scored:
        graph, values = self.graph, np.asarray(values, np.float64)
        return kernels.step(
            graph.bounds,
            graph.neighbours,
            graph.weights,
            as_nodes(nodes),
            values,
            side,
            shared_out,
            self._sums,
        )

    def jaccard(self, person: int) -> Scored:
        """|N(p) ∩ N(a)| / |N(p) ∪ N(a)|"""
        near = self.graph.of(person, EITHER)
        reached, common = self.step(near, np.ones(len(near)), EITHER)
        return self._onward(
            person, reached, common / (len(near) + self.graph.degrees(EITHER, reached) - common)
        )

    def adamic_adar(self, person: int) -> Scored:
        """The sum of 1 / log |N(z)| over the common neighbours z."""
        near = self.graph.of(person, EITHER)
        degrees = np.maximum(self.graph.degrees(EITHER, near), 2)
        return self._onward(person, *self.step(near, 1 / np.log(degrees), EITHER))

    def resource_allocation(self, person: int) -> Scored:
        """The sum of 1 / |N(z)| over the common neighbours z."""
        near = self.graph.of(person, EITHER)
        return self._onward(person, *self.step(near, 1 / self.graph.degrees(EITHER, near), EITHER))

    def _onward(self, person: int, reached: Nodes, scores: Floats) -> Scored:
        """In a bipartite graph common neighbours find similar people, who then vote for their follows."""
        if not self.graph.mostly_bipartite:
            return reached, scores
        alike = leading(scores * (reached != person), _HUBS)
        return self.step(reached[alike], scores[alike], FOLLOWS)

    def pagerank(self, person: int, tolerance: float = 3e-6) -> Scored:
        """The share of its time that a walk spends at each account, if any step may restart it.

        A walk is dropped where it carries less than `tolerance` an edge.
        """
        side = EITHER if self.graph.mostly_bipartite else FOLLOWS
        nodes: Nodes = np.array([person])
        mass: Floats = np.ones(1)
        visits = []
        while len(nodes):
            visits.append((nodes, mass))
            going = (mass >= tolerance * self.graph.degrees(side, nodes)) | (len(visits) == 1)
            nodes, mass = self.step(nodes[going], (1 - _RESTART) * mass[going], side, shared_out=True)
        reached, where = np.unique(np.concatenate([nodes for nodes, _ in visits]), return_inverse=True)
        scores = np.bincount(where, np.concatenate([mass for _, mass in visits]))
        return reached, scores / scores.sum()

    def hits(self, person: int) -> Scored:
        return self._authorities(person, random_walk=False)

    def salsa(self, person: int) -> Scored:
        return self._authorities(person, random_walk=True)

    def _authorities(self, person: int, random_walk: bool) -> Scored:
        """Hubs are the accounts nearest the person by PageRank; authorities are the accounts they follow.

        With L the links, authorities = Lᵀ hubs and hubs = L authorities, in turn, restarting at the person.
        SALSA, the `random_walk`, first divides each score by its owner's number of links.
        """
        reached, nearness = self.pagerank(person)
        hubs = reached[leading(nearness * (self.graph.degrees(FOLLOWS, reached) > 0), _HUBS)]
        links, authorities = compact(self.graph.rows(hubs, FOLLOWS))
        if person not in hubs:  # they follow nobody, so no walk can start
            return authorities[:0], np.empty(0)
        back, start = links.T, (hubs == person).astype(np.float64)
        out, into = (np.diff(links.indptr), np.bincount(links.indices)) if random_walk else (1, 1)
        hub_scores = start
        for _ in range(_ROUNDS):
            scores = back @ (hub_scores / out)
            hub_scores = links @ (scores / into)
            hub_scores = (1 - _RESTART) * hub_scores / hub_scores.sum() + _RESTART * start
        return authorities, scores / scores.sum()
