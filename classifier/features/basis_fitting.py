"""Learning a view's part of the basis from a sample of unlabeled profiles."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, vstack

from classifier.errors import ClassifierError
from classifier.features.basis import Basis, weighted
from classifier.features.matrices import NEIGHBOURS, Projection
from classifier.features.tokens.corpus import (
    TOKEN_BLOCKS,
    TOPIC_VIEWS,
    VIEW_COLUMNS,
    Corpus,
    corpus_of,
    main_block,
    token_blocks,
    view_text,
)
from classifier.features.tokens.vocabulary import Vocabulary, build_vocabulary
from classifier.features.topics.lda import Table, as_topics, fit_lda
from classifier.kernels import in_threads

ENGINES = ("native", "gensim")
MOST_PROFILES = 200_000
MOST_TOPICS = 2_000
_MOST_SIZE = {"follows": 20_000_000}  # in follows; text is measured in bytes
_MOST_TEXT = 100_000_000
_TOPIC_TOKENS = 150_000
_TOPICS, _BROAD_TOPICS = 100, 20
_PROFILES_A_TOPIC = 30
_LATENT_DIMENSIONS, _NEIGHBOUR_DIMENSIONS = 128, 64
_LATENT_ENTRIES = 4_000_000
_MOST_NEIGHBOURS = 50_000

ProfilesOf = Callable[[list[str]], pl.DataFrame]


def view_size(view: str) -> pl.Expr:
    size = pl.col("follows").list.len() if view == "follows" else view_text(view).str.len_bytes()
    return size.fill_null(0)


def choose_sample(view: str, sizes: NDArray[np.integer]) -> NDArray[np.intp]:
    """Profiles that have the view, in random order, as many as bounded time and memory allow."""
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(sizes))[:MOST_PROFILES]
    before = np.cumsum(sizes[chosen], dtype=np.int64) - sizes[chosen]
    return chosen[before < _MOST_SIZE.get(view, _MOST_TEXT)]


@dataclass
class Sample:
    view: str
    read: Callable[[], Iterable[pl.DataFrame]]

    @cached_property
    def corpora(self) -> list[Corpus]:
        return list(in_threads(partial(corpus_of, view=self.view), self.read()))

    def vocabulary(self, block: str) -> Vocabulary:
        kind = TOKEN_BLOCKS[block]
        return build_vocabulary(kind, [corpus.packed(kind) for corpus in self.corpora])

    def counts(self, vocabulary: Vocabulary) -> csr_matrix:
        counts = vstack(list(in_threads(vocabulary.count, (corpus.tokens for corpus in self.corpora))))
        return counts[np.random.default_rng(0).permutation(counts.shape[0])]


def fit_basis(profiles: pl.DataFrame) -> Basis:
    """Every view at once, from profiles in memory."""

    def profiles_of(ids: list[str]) -> pl.DataFrame:
        return pl.DataFrame({"id": ids}).join(profiles, on="id", maintain_order="left")

    basis = Basis()
    for view in VIEW_COLUMNS:
        chosen = profiles[
            np.sort(choose_sample(view, profiles.select(view_size(view)).to_series().to_numpy()))
        ]
        sample = Sample(view, chosen.iter_slices)
        with_topics = fit_topics(sample)
        basis |= with_topics | fit_other_blocks(sample, with_topics, profiles_of)
    return require_tokens(basis)


def require_tokens(basis: Basis) -> Basis:
    if not any(map(len, basis.vocabularies.values())):
        raise ClassifierError(
            "No two profiles share a word or a followed account, so there is nothing to learn from.",
            "See what was read with `classifier status`; name other columns with `ingest --map bio=COLUMN`.",
        )
    return basis


def fit_topics(sample: Sample, topics: int | None = None, engine: str = "native") -> Basis:
    """The view's main vocabulary and its topics. Empty if no two profiles share a token."""
    block = main_block(sample.view)
    vocabulary = sample.vocabulary(block)
    if sample.view == "name":  # handles are seldom repeated whole, so their n-grams may be all there is
        return Basis({block: vocabulary} if sample.corpora else {})
    if not len(vocabulary):
        return Basis()
    counts = topic_counts(sample.counts(vocabulary))
    topics = topics or int(np.clip(counts.shape[0] // _PROFILES_A_TOPIC, 2, _TOPICS))
    _check_memory(counts.shape[1], topics)
    fitted = as_topics(_engine(engine)(counts, topics), counts)
    return Basis({block: vocabulary}, {f"{sample.view}.topics": fitted})


def topic_counts(counts: csr_matrix) -> csr_matrix:
    leading = counts[:, :_TOPIC_TOKENS] if counts.shape[1] > _TOPIC_TOKENS else counts
    return leading if leading.getnnz(axis=1).all() else leading[leading.getnnz(axis=1) > 0]


def fit_other_blocks(sample: Sample, with_topics: Basis, profiles_of: ProfilesOf) -> Basis:
    """All else that training uses. `profiles_of` looks up followed accounts among the profiles."""
    view = sample.view
    if not with_topics.views:
        return Basis()
    others = token_blocks(view)[1:]
    vocabularies = dict(zip(others, in_threads(sample.vocabulary, others), strict=True))
    lengths = np.concatenate([corpus.lengths for corpus in sample.corpora])
    logs = np.log1p(lengths[lengths > 0] if lengths.any() else lengths)
    basis = Basis(
        {block: vocabulary for block, vocabulary in vocabularies.items() if len(vocabulary)},
        lengths={f"{view}.length": np.array([logs.mean(), max(logs.std(), 0.1)], np.float32)},
    )
    if view not in TOPIC_VIEWS:
        return basis
    vocabulary = with_topics.vocabularies[main_block(view)]
    counts = sample.counts(vocabulary)
    leading = topic_counts(counts)
    broad = int(np.clip(leading.shape[0] // (4 * _PROFILES_A_TOPIC), 2, _BROAD_TOPICS))
    basis |= Basis(topics={f"{view}.broad_topics": as_topics(fit_lda(leading, broad, seed=1), leading)})
    rows = int(np.searchsorted(counts.indptr, _LATENT_ENTRIES)) + 1
    latent = _leading_directions(weighted(counts[:rows], vocabulary)[:, :_TOPIC_TOKENS], _LATENT_DIMENSIONS)
    basis |= Basis(projections={f"{view}.latent": Projection(main_block(view), latent)})
    return basis | _neighbours(with_topics | basis, profiles_of) if view == "follows" else basis


def _neighbours(basis: Basis, profiles_of: ProfilesOf) -> Basis:
    """One step of propagation over the graph: an account stands for what it follows itself."""
    names = basis.vocabularies["follows.accounts"].names
    profiles = profiles_of(names[:_MOST_NEIGHBOURS]).filter(view_size("follows") > 0)
    if len(profiles) < _NEIGHBOUR_DIMENSIONS:
        return Basis()
    features = basis.features(profiles)
    described = np.hstack([features.blocks[block] for block in (*basis.topics, *basis.projections)])
    described -= described.mean(axis=0)
    columns = pl.Series(names).is_in(profiles["id"].implode()).arg_true().to_numpy()
    table = np.zeros((columns.max() + 1, min(_NEIGHBOUR_DIMENSIONS, described.shape[1])), np.float32)
    table[columns] = described @ _leading_directions(described, table.shape[1])
    members = np.zeros(len(names), np.float32)
    members[columns] = 1
    return Basis(
        members={NEIGHBOURS: members}, projections={"follows.their_follows": Projection(NEIGHBOURS, table)}
    )


def _leading_directions(matrix: csr_matrix | Table, most: int) -> Table:
    from sklearn.utils.extmath import randomized_svd

    directions = randomized_svd(matrix, min(most, *matrix.shape), n_iter=3, random_state=0)[2]
    return np.ascontiguousarray(directions.T, np.float32)


def _engine(name: str) -> Callable[[csr_matrix, int], Table]:
    if name == "gensim":
        from classifier.features.topics.gensim_bridge import fit_with_gensim

        return fit_with_gensim
    return fit_lda


def _check_memory(tokens: int, topics: int) -> None:
    import psutil

    needed, free = 3 * 4 * tokens * topics, psutil.virtual_memory().available
    if needed > free:
        raise ClassifierError(
            f"{topics:,} topics over {tokens:,} tokens need about {needed / 1e9:.1f} GB of memory, "
            f"and {free / 1e9:.1f} GB is free.",
            "Ask for fewer with --topics.",
        )
