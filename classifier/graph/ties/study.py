"""How well shared hashtags predict ties in this pool."""

from dataclasses import dataclass, replace

import numpy as np

from classifier import progress
from classifier.errors import ClassifierError
from classifier.graph.core.cross_validation import (
    FOLDS,
    CrossValidated,
    logistic_quality,
    out_of_fold,
    quality,
)
from classifier.graph.core.sparse import Floats, Nodes
from classifier.graph.ties import shared_tags
from classifier.graph.ties.examples import Pairs, TieData, first_of_each
from classifier.graph.ties.model import FEWEST_PAIRS, TieModel, fit, probabilities

_DRAWS_A_BAND = 20_000


@dataclass(frozen=True)
class SizeBand:
    """Pairs whose smallest shared hashtag has between `low` and `high` users."""

    low: int
    high: int
    pairs: int
    probability: float


@dataclass(frozen=True)
class TieStudy:
    pairs: int  # half of them tied
    models: list[CrossValidated]  # the last is the one that predicts
    single_features: list[CrossValidated]
    by_smallest_size: list[SizeBand]


def study(model: TieModel) -> TieStudy:
    data = model.data
    pairs, others = model.examples()
    if len(pairs) < FEWEST_PAIRS:
        raise ClassifierError(
            f"Too few people share a hashtag to study ties: {len(pairs) // 2} tied or untied pairs.",
            f"It takes {FEWEST_PAIRS // 2} of each. Ingest more profiles with their posts and follows.",
        )
    common = shared_tags.shared(data.tags, pairs.a, pairs.b)
    columns = shared_tags.size_features(common)
    sets = {"hashtag sizes": list(columns)}
    if not model.hashtags_only:
        columns["edges in the smallest hashtag"] = shared_tags.edges_among_others(
            data.graph, data.side, data.tags, pairs.a, pairs.b, shared_tags.smallest(common)
        )
        sets["hashtag sizes and edges in the smallest"] = list(columns)

    def regression(name: str, features: list[str]) -> CrossValidated:
        raw = np.column_stack([columns[feature] for feature in features])
        return logistic_quality(name, np.hstack([raw, np.log1p(raw)]), pairs.tied)

    with progress.task("Testing each feature"):
        single = [regression(name, [name]) for name in columns]
        models = [regression(name, features) for name, features in sets.items()]
    models.append(_cross_validate("hashtags only", replace(model, hashtags_only=True), pairs, others))
    if not model.hashtags_only:
        models.append(_cross_validate("hashtags and graph", model, pairs, others))
    return TieStudy(len(pairs), models, single, _by_smallest_size(data))


def _cross_validate(name: str, model: TieModel, pairs: Pairs, others: Pairs) -> CrossValidated:
    features = model.features(np.append(pairs.a, others.a), np.append(pairs.b, others.b))
    tied = np.append(pairs.tied, others.tied)

    with progress.task(f"Testing the model of {name}", FOLDS) as advance:

        def predict(known: Nodes, asked: Nodes) -> Floats:
            rows = np.append(known, np.arange(len(pairs), len(tied)))
            advance(1)
            return probabilities(fit(features[rows], tied[rows]), features[asked])

        return quality(name, pairs.tied, out_of_fold(pairs.tied, predict))


def _by_smallest_size(data: TieData) -> list[SizeBand]:
    """The real rate of ties, which the balanced pairs cannot show, so each band is sampled afresh."""
    random, sizes = np.random.default_rng(0), data.tags.sizes
    bands = []
    for power in range(1, int(sizes.max()).bit_length()):
        low, high = 2**power, 2 ** (power + 1) - 1
        pairs, tags = data.users_of_one_tag(sizes * ((low <= sizes) & (sizes <= high)), _DRAWS_A_BAND, random)
        pairs = pairs[:, shared_tags.smallest(shared_tags.shared(data.tags, pairs[0], pairs[1])) == tags]
        a, b = pairs[:, first_of_each(pairs)]
        if len(a):
            bands.append(SizeBand(low, high, len(a), float(data.graph.linked(a, b, data.side).mean())))
    return bands
