"""The chance that two people are tied, from their hashtags and, unless told not to, the graph around them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from threadpoolctl import threadpool_limits

from classifier.errors import ClassifierError
from classifier.features.derived import Arrays
from classifier.graph.core.batches import in_batches
from classifier.graph.core.sparse import Floats, Graph, Nodes
from classifier.graph.pairs.features import pair_features
from classifier.graph.pairs.network import Network, fit_classifier
from classifier.graph.ties import shared_tags
from classifier.graph.ties.examples import Pairs, TieData

FEWEST_PAIRS = 40
_BATCH = 1000


@dataclass(frozen=True)
class TieModel:
    data: TieData
    tastes: Arrays | None  # factors of who used which hashtag
    hashtags_only: bool
    follows: Graph | None = None  # more evidence, where the ties come from a thinner graph

    def examples(self) -> tuple[Pairs, Pairs]:
        """Pairs that share a hashtag, and pairs that share none."""
        random = np.random.default_rng(0)
        return self.data.sharing_pairs(random), self.data.other_pairs(random)

    def train(self) -> Network:
        samples = self.examples()
        a, b, tied = (
            np.concatenate([getattr(pairs, part) for pairs in samples]) for part in ("a", "b", "tied")
        )
        if 2 * min(tied.sum(), (~tied).sum()) < FEWEST_PAIRS:
            raise ClassifierError(
                f"Too little to learn ties from: {tied.sum()} tied and {(~tied).sum()} untied pairs.",
                f"It takes {FEWEST_PAIRS // 2} of each. Ingest more profiles with their follows.",
            )
        return fit(self.features(a, b), tied)

    def predict(self, network: Network, a: Nodes, b: Nodes) -> Floats:
        pieces = [slice(start, start + 50 * _BATCH) for start in range(0, len(a), 50 * _BATCH)]
        return np.concatenate(
            [[], *(probabilities(network, self.features(a[rows], b[rows])) for rows in pieces)]
        )

    def features(self, a: Nodes, b: Nodes) -> Floats:
        """Pairs x both ways round x features. None of them depends on an edge between the two."""
        graph, tags = self.data.graph, self.data.tags
        common = shared_tags.shared(tags, a, b)
        sizes = shared_tags.size_features(common)
        either_way = [*(np.log(values + 1e-3) for values in sizes.values()), sizes["hashtags in common"] > 0]
        if not self.hashtags_only:
            edges = shared_tags.edges_among_others(
                graph, self.data.side, tags, a, b, shared_tags.smallest(common)
            )
            either_way += [np.log1p(edges), np.log((edges + 0.1) / (sizes["smallest size"] ** 2 + 1))]

        def one_way(first: Nodes, second: Nodes, rows: slice) -> Floats:
            parts = [np.column_stack([values[rows] for values in either_way])]
            if self.tastes:
                parts.append(shared_tags.taste_features(tags, self.tastes, first, second, common[rows]))
            if not self.hashtags_only:
                parts += [pair_features(each, first, second) for each in (graph, self.follows) if each]
            return np.concatenate(parts, axis=1, dtype=np.float32)

        def both_ways(rows: slice) -> Floats:
            return np.stack([one_way(a[rows], b[rows], rows), one_way(b[rows], a[rows], rows)], axis=1)

        return np.concatenate(in_batches(both_ways, len(a), _BATCH, "Describing pairs"))


def fit(features: Floats, tied: NDArray[np.bool_]) -> Network:
    with threadpool_limits(1, "blas"):
        return fit_classifier(features, tied)


def probabilities(network: Network, features: Floats) -> Floats:
    return expit(network.score(features).mean(axis=1, dtype=np.float64))
