"""Fit and show the pool's topics."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from classifier.errors import ClassifierError
from classifier.features.cluster_fitting import refine
from classifier.features.featurizer import Featurizer
from classifier.features.fitting import ENGINES, MOST_TOPICS
from classifier.features.of_the_pool import ensure_topics, pool_sample, topic_settings
from classifier.features.sample import Sample
from classifier.features.tokens.corpus import TOPIC_VIEWS
from classifier.features.topics import gensim_bridge
from classifier.features.topics.table import leading_tokens
from classifier.files import PathLike, replacing_file
from classifier.profiles.pool import Pool
from classifier.safeguards.outputs import guard_outputs
from classifier.workspace import Workspace

_LEADING = 10


@dataclass(frozen=True)
class Topic:
    number: int
    size: float  # its share of all tokens
    tokens: list[str]
    names: list[str]  # the tokens, with accounts by handle where known
    coherence: float | None


@dataclass(frozen=True)
class ViewTopics:
    view: str
    engine: str
    profiles: int  # that it was fitted on
    tokens: int
    topics: list[Topic]
    _featurizer: Featurizer

    def to_gensim(self) -> Any:
        """These topics as a gensim `LdaModel`, whose inference is deterministic."""
        vocabulary = self._featurizer.vocabulary(self.view)
        fitted = self._featurizer.topics(self.view)
        return gensim_bridge.as_lda_model(fitted, vocabulary.names, float(vocabulary.users.sum()))


@dataclass(frozen=True)
class PoolTopics:
    views: dict[str, ViewTopics]
    exported: Path | None


def topics(
    *,
    view: str | None = None,
    topics: int | None = None,
    engine: str | None = None,
    coherence: bool = False,
    export: PathLike | None = None,
    dask: str | None = None,
    workspace: PathLike = ".",
) -> PoolTopics:
    """The topics of one view, or of all that the pool has. They are fitted if missing or stale.

    The number of `topics` and the `engine` are remembered, and every label's model uses the result.
    `export` names a folder for `<view>.npy` and `<view>.tokens.json`.
    """
    _check(view, topics, engine)
    space = Workspace(workspace)
    pool = Pool(space).require()
    if export is not None:
        guard_outputs(
            space, (Path(export, name + end) for name in TOPIC_VIEWS for end in (".npy", ".tokens.json"))
        )
    found = {}
    for name in [view] if view else TOPIC_VIEWS:
        sample = pool_sample(pool, name)
        settings = topic_settings(space, name, topics, engine)
        featurizer = ensure_topics(space, pool, sample, settings)
        if featurizer.views:
            featurizer = refine(space, pool, sample, featurizer, dask) if dask else featurizer
            found[name] = _describe(pool, sample, featurizer, settings.engine, coherence)
    if not found:
        raise ClassifierError(
            f"There are no topics: no two profiles share any of their {view or 'bio, posts or follows'}.",
            "See what the pool holds with `classifier status`.",
        )
    if export is not None:
        _export(found.values(), Path(export))
    return PoolTopics(found, None if export is None else Path(export))


def account_names(pool: Pool, ids: Iterable[str]) -> dict[str, str]:
    """`@handle` for those accounts that have one."""
    known = pool.take(list(dict.fromkeys(ids)), ["handle"]).drop_nulls()
    return {id_: f"@{handle.removeprefix('@')}" for id_, handle in known.iter_rows() if handle}


def _check(view: str | None, topics: int | None, engine: str | None) -> None:
    for kind, value, choices in (("view", view, TOPIC_VIEWS), ("engine", engine, ENGINES)):
        if value not in (None, *choices):
            raise ClassifierError(f"There is no {kind} '{value}'.", f"Choose from: {', '.join(choices)}.")
    if topics is not None and not 2 <= topics <= MOST_TOPICS:
        raise ClassifierError(f"The number of topics must be from 2 to {MOST_TOPICS:,}.")


def _describe(
    pool: Pool, sample: Sample, featurizer: Featurizer, engine: str, with_coherence: bool
) -> ViewTopics:
    vocabulary, fitted = featurizer.vocabulary(sample.view), featurizer.topics(sample.view)
    leading = leading_tokens(fitted, _LEADING)
    tokens = [[vocabulary.names[token] for token in row] for row in leading]
    names = account_names(pool, (id_ for row in tokens for id_ in row)) if sample.view == "follows" else {}
    measurable = with_coherence and leading.shape[1] > 1
    scores = (
        gensim_bridge.coherence(leading, sample.counts(vocabulary)) if measurable else [None] * len(fitted)
    )
    described = [
        Topic(number, float(size), row, [names.get(token, token) for token in row], score)
        for number, (size, row, score) in enumerate(zip(fitted.sizes, tokens, scores, strict=True), start=1)
    ]
    return ViewTopics(sample.view, engine, vocabulary.sampled, len(fitted.table), described, featurizer)


def _export(views: Iterable[ViewTopics], folder: Path) -> None:
    for each in views:
        table = each._featurizer.topics(each.view).table.T.astype(np.float64)
        table /= table.sum(axis=1, keepdims=True)
        with replacing_file(folder / f"{each.view}.npy") as scratch:
            np.save(scratch, table)
        with replacing_file(folder / f"{each.view}.tokens.json") as scratch:
            names = each._featurizer.vocabulary(each.view).names
            scratch.write_bytes(orjson.dumps(names[: each.tokens]))
