"""The unlabeled profiles that one view's features are learned from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, vstack

from classifier.features.tokens.corpus import TOKEN_BLOCKS, Corpus, corpus_of, view_text
from classifier.features.tokens.vocabulary import Vocabulary, build_vocabulary
from classifier.kernels import in_threads

_MOST_PROFILES = 200_000
_MOST_SIZE = {"follows": 20_000_000}  # in follows; text is measured in bytes
_MOST_TEXT = 100_000_000


def view_size(view: str) -> pl.Expr:
    size = pl.col("follows").list.len() if view == "follows" else view_text(view).str.len_bytes()
    return size.fill_null(0)


def choose_sample(view: str, sizes: NDArray[np.integer]) -> NDArray[np.intp]:
    """Profiles that have the view, in random order, as many as bounded time and memory allow."""
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(sizes))[:_MOST_PROFILES]
    before = np.cumsum(sizes[chosen], dtype=np.int64) - sizes[chosen]
    return chosen[before < _MOST_SIZE.get(view, _MOST_TEXT)]


@dataclass
class Sample:
    view: str
    read: Callable[[], Iterable[pl.DataFrame]]
    look_up: Callable[[list[str]], pl.DataFrame]  # the follows of these accounts, in order, where known
    _counted: tuple[Vocabulary, csr_matrix] | None = None

    @cached_property
    def corpora(self) -> list[Corpus]:
        return list(in_threads(partial(corpus_of, view=self.view), self.read()))

    def vocabulary(self, block: str) -> Vocabulary:
        kind = TOKEN_BLOCKS[block]
        return build_vocabulary(kind, [corpus.packed(kind) for corpus in self.corpora])

    def counts(self, vocabulary: Vocabulary) -> csr_matrix:
        """In random order. The last are kept, since several kinds of block are fitted to the same."""
        if self._counted is None or self._counted[0] is not vocabulary:
            counts = vstack(list(in_threads(vocabulary.count, (corpus.tokens for corpus in self.corpora))))
            self._counted = vocabulary, counts[np.random.default_rng(0).permutation(counts.shape[0])]
        return self._counted[1]
