"""What a share can rest on: people's answers for a random sample, or failing that a field of the dump."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from classifier.inference.groups import SMALLEST_GROUP, Grouping
from classifier.inference.shares.scores import Scored
from classifier.labels.labeled import Labels
from classifier.labels.log.audit import Audit
from classifier.stats.shares import FEWEST_FOR_SCORES, class_shares, counted_shares

WITH_MODEL, AUDIT_ALONE, FIELD_ALONE = "prediction-powered", "audit labels alone", "the dump's field alone"
FEWEST_IN_GROUP = 5  # with fewer labels, a group's share would give those people's labels away
_AMPLE_AUDIT = 20_000  # within 0.7 points with no model
_NOBODY = np.empty(0, np.intp)
_NO_CLASS, _UNKNOWN = -1, -2

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Share:
    class_: str
    share: float
    low: float
    high: float


@dataclass(frozen=True)
class Group:
    group: str
    profiles: int
    audit_labels: int
    shares: tuple[Share, ...]  # empty if there are too few labels
    method: str | None


@dataclass(frozen=True)
class Evidence:
    """Some profiles, each with a class, an answer that is no class, or nothing."""

    ids: pl.Series
    targets: NDArray[np.int64]
    classes: list[str]
    kept: NDArray[np.bool_]  # the classes that make up the denominator
    random: bool  # else the profiles are the whole pool, with the values of a field
    scored: Scored | None = None

    @classmethod
    def of_audit(cls, audit: Audit, classes: list[str], kept: NDArray[np.bool_]) -> "Evidence":
        numbers = pl.col("answer").replace_strict(classes, range(len(classes)), default=_NO_CLASS)
        targets = pl.when(pl.col("outcome").is_null()).then(_UNKNOWN).otherwise(numbers).cast(pl.Int64)
        return cls(
            audit.sample["id"], audit.sample.select(targets).to_series().to_numpy(), classes, kept, True
        )

    @classmethod
    def of_field(
        cls, ids: pl.Series, labels: Labels, classes: list[str], kept: NDArray[np.bool_]
    ) -> "Evidence":
        targets = ids.replace_strict(labels.id_column, pl.Series(labels.targets), default=_UNKNOWN).to_numpy()
        return cls(ids, targets, classes, kept, False)

    @cached_property
    def counted(self) -> NDArray[np.bool_]:
        return np.isin(self.targets, np.flatnonzero(self.kept))

    @property
    def suits_a_model(self) -> bool:
        common = np.bincount(self.targets[self.counted]) >= FEWEST_FOR_SCORES
        return self.random and common.sum() > 1 and len(self.ids) <= _AMPLE_AUDIT

    def of_pool(self, size: int) -> Group:
        surveyed = np.arange(len(self.scored.ids)) if self.scored else _NOBODY
        return self._group("", size, np.arange(len(self.ids)), surveyed)

    def of_groups(self, grouping: Grouping) -> Iterator[Group]:
        own, surveyed = grouping.rows_of(self.ids), grouping.rows_of(self.scored.ids) if self.scored else {}
        for name, size in grouping.sizes():
            if size < SMALLEST_GROUP:
                return
            rows = own.get(name, _NOBODY)
            if (labeled := int(self.counted[rows].sum())) < FEWEST_IN_GROUP:
                yield Group(name, size, labeled * self.random, (), None)
            else:
                yield self._group(name, size, rows, surveyed.get(name, _NOBODY))

    def _group(self, name: str, size: int, rows: Rows, surveyed: Rows) -> Group:
        answered = rows[self.targets[rows] != _UNKNOWN]
        targets, gaps = self.targets[answered], len(rows) - len(answered)
        if not self.random:
            return Group(name, size, 0, self._named(counted_shares(targets, self.kept, gaps)), FIELD_ALONE)
        scores = self.scored.within(answered, surveyed, size) if self.scored else None
        plain, sharpened = (class_shares(targets, self.kept, each, gaps) for each in (None, scores))
        method = AUDIT_ALONE if np.array_equal(plain, sharpened) else WITH_MODEL
        return Group(name, size, int(self.counted[rows].sum()), self._named(sharpened), method)

    def _named(self, table: NDArray[np.float64]) -> tuple[Share, ...]:
        names = (self.classes[one] for one in np.flatnonzero(self.kept))
        return tuple(Share(name, *row) for name, row in zip(names, table.tolist(), strict=True))
