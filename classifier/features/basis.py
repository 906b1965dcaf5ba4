"""What the unlabeled pool taught: all that turns a profile into features, for any label."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from classifier.features.kernels import tf_idf
from classifier.features.matrices import NEIGHBOURS, Features, Matrix, Projection, joined
from classifier.features.tokens.corpus import VIEW_COLUMNS, columns_of, corpus_of, main_block, view_of
from classifier.features.tokens.vocabulary import Vocabulary
from classifier.features.topics.table import Topics, leading_tokens, topic_shares
from classifier.kernels import in_threads

LENGTH_FEATURES = ("length", "unusual length", "missing")
_ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class Basis:
    """Each mapping is keyed by the block of features that its values make."""

    vocabularies: dict[str, Vocabulary] = field(default_factory=dict)
    topics: dict[str, Topics] = field(default_factory=dict)
    lengths: dict[str, NDArray[np.float32]] = field(default_factory=dict)  # mean and spread of log length
    members: dict[str, NDArray[np.float32]] = field(default_factory=dict)  # 1 for accounts with a profile
    projections: dict[str, Projection] = field(default_factory=dict)

    def __or__(self, other: "Basis") -> "Basis":
        return Basis(**{part: {**mine, **vars(other)[part]} for part, mine in self._parts().items()})

    def _parts(self) -> dict[str, dict]:
        return {part: getattr(self, part) for part in self.__dataclass_fields__}

    @property
    def views(self) -> list[str]:
        return [view for view in VIEW_COLUMNS if main_block(view) in self.vocabularies]

    @property
    def columns(self) -> list[str]:
        return columns_of(self.views)

    @property
    def widths(self) -> dict[str, int]:
        sized = self.vocabularies | self.topics | self.members
        return {block: len(part) for block, part in sized.items()} | dict.fromkeys(
            self.lengths, len(LENGTH_FEATURES)
        )

    def restricted(self, blocks: Collection[str]) -> "Basis":
        """Only what `blocks` need."""
        needed = {*blocks, *(main_block(view_of(block)) for block in blocks)}
        return Basis(
            **{
                part: {block: value for block, value in values.items() if block in needed}
                for part, values in self._parts().items()
            }
        )

    def for_scoring(self) -> "Basis":
        """Without the projections, the slowest blocks: trained weights have them folded in."""
        return replace(self, projections={})

    def features(self, profiles: pl.DataFrame) -> Features:
        if len(profiles) <= _ROWS_AT_ONCE:
            return self.chunk_features(profiles)
        return joined(list(in_threads(self.chunk_features, profiles.iter_slices(_ROWS_AT_ONCE))))

    def chunk_features(self, profiles: pl.DataFrame) -> Features:
        blocks: dict[str, Matrix] = {}
        known = {}
        for view in self.views:
            corpus = corpus_of(profiles, view)
            counts = {}
            for block in _of_view(self.vocabularies, view):
                vocabulary = self.vocabularies[block]
                counts[block] = vocabulary.count(corpus.packed(vocabulary.kind))
                blocks[block] = weighted(counts[block], vocabulary)
            main = counts[main_block(view)]
            known[view] = _known_share(counts.get("name.grams", main), corpus.lengths)
            for block in _of_view(self.topics, view):
                blocks[block] = self.topics[block].features(main)
            for block in _of_view(self.lengths, view):
                blocks[block] = _length_features(corpus.lengths, *self.lengths[block])
        if NEIGHBOURS in self.members:
            blocks[NEIGHBOURS] = _among_members(blocks["follows.accounts"], self.members[NEIGHBOURS])
        for block, projection in self.projections.items():
            blocks[block] = projection.apply(blocks[projection.source])
        return Features(blocks, known, self.projections)

    @cached_property
    def topic_tokens(self) -> dict[str, list[list[str]]]:
        """The leading tokens of every topic, by block."""
        return {
            block: [
                [
                    name
                    for token in row
                    if (name := self.vocabularies[main_block(view_of(block))].names[token])
                ]
                for row in leading_tokens(topics, 4)
            ]
            for block, topics in self.topics.items()
        }

    def leading_topics(self, profiles: pl.DataFrame) -> list[list[str]]:
        """For each profile, the main topic of its bio and that of its posts, in words."""
        found: list[list[str]] = [[] for _ in range(len(profiles))]
        for view in ("bio", "posts"):
            if (block := f"{view}.topics") in self.topics:
                counts = self.vocabularies[main_block(view)].count(corpus_of(profiles, view).tokens)
                for names, shares in zip(found, topic_shares(self.topics[block].table, counts), strict=True):
                    if shares.any():
                        names.append(", ".join(self.topic_tokens[block][shares.argmax()]))
        return found


def weighted(counts: csr_matrix, vocabulary: Vocabulary) -> csr_matrix:
    values = tf_idf(counts.indptr, counts.indices, counts.data, vocabulary.idf)
    return csr_matrix((values, counts.indices, counts.indptr), shape=counts.shape)


def _of_view(blocks: Iterable[str], view: str) -> list[str]:
    return [block for block in blocks if view_of(block) == view]


def _known_share(counts: csr_matrix, lengths: NDArray[np.int64]) -> NDArray[np.float32]:
    """NaN for a profile without the view. A name counts by its letter sequences, so any few make it whole."""
    found = counts @ np.ones(counts.shape[1], np.float32)
    return np.where(lengths > 0, np.minimum(found / np.maximum(lengths, 1), 1), np.nan).astype(np.float32)


def _length_features(lengths: NDArray[np.int64], mean: float, spread: float) -> NDArray[np.float32]:
    present = lengths > 0
    standard = np.clip((np.log1p(lengths) - mean) / spread, -3, 3) * present
    return np.column_stack([standard, (standard**2 - 1) / 2 * present, ~present]).astype(np.float32)


def _among_members(accounts: csr_matrix, members: NDArray[np.float32]) -> csr_matrix:
    """Weights that average over the followed accounts which have a profile of their own."""
    totals = np.repeat(np.maximum(accounts @ members, np.float32(1e-9)), np.diff(accounts.indptr))
    values = accounts.data * members[accounts.indices] / totals
    return csr_matrix((values, accounts.indices, accounts.indptr), shape=accounts.shape)
