"""Noticing that a dump is unlike the profiles that a model was trained on."""

from collections import Counter

import numpy as np
import polars as pl

from classifier.scoring.features import Features
from classifier.scoring.model import Model
from classifier.stats.intervals import share_of

_FEWER_HAVE_IT = 0.7  # of the share in training; one misread file of two falls below it
_FEWER_KNOWN = 0.5  # lower, since a vocabulary always knows its own pool best
_ASSUMED_KNOWN = 0.1  # for a format 1 model, which did not record it
_ACCOUNTS = "accounts. They may be handles where it learned ids, or from another platform."
_WORDS = "words. They may be in another language or script."


class CoverageCounter:
    """Adds up, for each view, how many profiles have it and how much of it the model knows."""

    def __init__(self) -> None:
        self._profiles = 0
        self._having: Counter[str] = Counter()
        self._known: dict[str, float] = {}

    def add(self, known: pl.DataFrame) -> None:
        """`known` has a column for each view, as `Features.known` has."""
        self._profiles += len(known)
        for column in known.fill_nan(None):
            self._having[column.name] += column.count()
            self._known[column.name] = self._known.get(column.name, 0.0) + float(column.sum())

    @property
    def coverage(self) -> dict[str, dict[str, float]]:
        return {
            view: {"having": self._having[view] / self._profiles, "known": known / max(self._having[view], 1)}
            for view, known in self._known.items()
        }

    def drift_from(self, model: Model) -> list[str]:
        """A warning for each view. A few odd profiles raise none, since chance can explain them."""
        found = []
        for view, now in self.coverage.items():
            then = model.facts.view_coverage.get(view) or _assumed(model, view)
            fix = f"If it is in another column, name that with --map {view}=COLUMN."
            having, known = now["having"], now["known"]
            if share_of(having, self._profiles).high < _FEWER_HAVE_IT * then["having"]:
                seen = (
                    f"{having:.0%} of its profiles have '{view}', against {then['having']:.0%} in training."
                )
            elif having and share_of(known, self._having[view]).high < _FEWER_KNOWN * then["known"]:
                tokens = _ACCOUNTS if view == "follows" else _WORDS
                seen = f"in '{view}', the model knows only {known:.0%} of the {tokens}"
            else:
                continue
            opening = "This dump is unlike the model's training data, so its scores may be far off:"
            found.append(f"{opening} {seen} {fix}")
        return found


def coverage_of(features: Features) -> dict[str, dict[str, float]]:
    counter = CoverageCounter()
    counter.add(pl.DataFrame(features.known))
    return counter.coverage


def _assumed(model: Model, view: str) -> dict[str, float]:
    sampled = max(each.sampled for block, each in model.basis.vocabularies.items() if block.startswith(view))
    return {"having": float(np.clip(sampled / max(model.facts.pool, 1), 0, 1)), "known": _ASSUMED_KNOWN}
