"""The share of each class in the pool, with intervals that the random audit backs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from classifier import progress
from classifier.data.labels import Labels
from classifier.data.names import name_key
from classifier.errors import ClassifierError
from classifier.files import PathLike
from classifier.ops.estimate_groups import SMALLEST_GROUP, groups_of
from classifier.ops.estimate_scores import CrossFit, Scored
from classifier.ops.label_cards import spread_over
from classifier.ops.label_picker import basis_if_any, lesson_from
from classifier.stats.shares import FEWEST_FOR_SCORES, Scores, class_shares
from classifier.store.audit import Audit
from classifier.store.workspace import Workspace

FEWEST_IN_GROUP = 5  # with fewer audit labels, a group's share would give those people's labels away
_AMPLE_AUDIT = 20_000  # within 0.7 points with no model
_SURVEYED, _CHUNK = 100_000, 10_000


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
    shares: tuple[Share, ...]  # empty if there are too few audit labels


@dataclass(frozen=True)
class AuditCounts:
    labeled: int
    cannot_tell: int
    skipped: int
    tied: int
    unanswered: int  # inside the sample; the intervals allow for any class there
    set_aside: int  # answered, but beyond too many unanswered ones
    owed: int  # the answers that would bring every audit label into use


@dataclass(frozen=True)
class Estimate:
    label: str
    profiles: int
    method: str
    shares: tuple[Share, ...]
    audit_only: tuple[Share, ...]  # the same without the model, for comparison
    audit: AuditCounts
    excluded: tuple[str, ...]
    by: str | None
    groups: tuple[Group, ...]
    suppressed_groups: int
    smallest_group: int


def estimate(
    *,
    label: str,
    by: str | None = None,
    exclude: Sequence[str] = (),
    use_model: bool = True,
    workspace: PathLike = ".",
) -> Estimate:
    """Each class's share of the profiles whose class a person can tell, with a 95% interval.

    `by` names a field to break the shares down by. Classes in `exclude` leave the denominator.
    Models are fitted here, around the audit labels, so none needs to have been trained.
    """
    space = Workspace(workspace)
    pool = space.pool().require()
    with space.label_log() as log:
        if log.names():
            log.require(label)
        labels, audit = log.settled(label), log.audit(label, tolerance=1)
        classes = [*labels.classes, *log.unused_classes(label)]
    answered = audit.sample.drop_nulls("outcome")
    targets = answered["answer"].replace_strict(
        classes, range(len(classes)), default=-1, return_dtype=pl.Int64
    )
    if not (targets >= 0).any():
        raise _no_audit(labels.name)
    sample = _Sample(classes, _kept(classes, exclude), targets.to_numpy())
    if not sample.counted.any():
        raise ClassifierError("Every audit label is of an excluded class.", "Label more, or exclude less.")
    membership = groups_of(pool, by) if by else None
    surveyed = spread_over(pool, _SURVEYED)
    scored = _score(space, labels, sample, answered["id"], surveyed) if use_model else None

    everyone = np.ones(len(answered), bool)
    scores = scored.within(everyone, np.ones(len(surveyed), bool), len(pool)) if scored else None
    shares = sample.shares(everyone, scores, audit.count(None))
    plain = sample.shares(everyone, None, audit.count(None))
    groups = [] if membership is None else _groups(membership, audit, sample, scored, surveyed)
    return Estimate(
        label=labels.name,
        profiles=len(pool),
        method="audit labels alone" if shares == plain else "prediction-powered",
        shares=shares,
        audit_only=plain,
        audit=AuditCounts(
            labeled=audit.count("class"),
            cannot_tell=audit.count("cannot_tell"),
            skipped=audit.count("skip"),
            tied=audit.count("tie"),
            unanswered=audit.count(None),
            set_aside=audit.set_aside,
            owed=audit.owed,
        ),
        excluded=tuple(name for name, kept in zip(classes, sample.kept, strict=True) if not kept),
        by=by,
        groups=tuple(groups),
        suppressed_groups=0 if membership is None else membership["group"].n_unique() - len(groups),
        smallest_group=SMALLEST_GROUP,
    )


@dataclass(frozen=True)
class _Sample:
    classes: list[str]
    kept: NDArray[np.bool_]
    targets: NDArray[np.int64]  # -1 where the answer was no class

    @property
    def counted(self) -> NDArray[np.bool_]:
        return np.isin(self.targets, np.flatnonzero(self.kept))

    def shares(self, rows: NDArray[np.bool_], scores: Scores | None, gaps: int) -> tuple[Share, ...]:
        table = class_shares(self.targets[rows], self.kept, scores, gaps).tolist()
        return tuple(
            Share(self.classes[one], *row) for one, row in zip(np.flatnonzero(self.kept), table, strict=True)
        )


def _no_audit(label: str) -> ClassifierError:
    return ClassifierError(
        f"'{label}' has no random audit labels. Counting predictions is biased, and so are picked labels.",
        f"Label a random sample with `classifier label --label {label} --audit` or `classifier labels next "
        f"--label {label} --audit -n 200 -o audit.csv`. If you drew yours at random, import it with --audit.",
    )


def _kept(classes: list[str], exclude: Sequence[str]) -> NDArray[np.bool_]:
    keys = [name_key(name) for name in classes]
    for name in exclude:
        if name_key(name) not in keys:
            raise ClassifierError(f"There is no class '{name}'.", f"The classes are: {', '.join(classes)}.")
    return ~np.isin(keys, [name_key(name) for name in exclude])


def _score(
    space: Workspace, labels: Labels, sample: _Sample, ids: pl.Series, surveyed: NDArray
) -> Scored | None:
    common = np.bincount(sample.targets[sample.counted]) >= FEWEST_FOR_SCORES
    if common.sum() < 2 or len(ids) > _AMPLE_AUDIT:
        return None
    if (basis := basis_if_any(space)) is None:
        return None
    pool = space.pool()
    with progress.task("Scoring the pool, out of fold"):
        lesson = lesson_from(labels, pool, basis)
        rows = ids.replace_strict(lesson.labels.ids.tolist(), range(len(lesson.labels)), default=-1)
        fitted = CrossFit.of(lesson.known, rows.to_numpy(), len(sample.classes))
        basis = basis.for_scoring()
        chunks = np.split(surveyed, range(_CHUNK, len(surveyed), _CHUNK))
        return Scored(
            fitted.folds,
            fitted.score([basis.features(pool.take(ids))]),
            fitted.score(basis.features(pool.rows(positions, basis.columns)) for positions in chunks),
        )


def _groups(
    membership: pl.DataFrame, audit: Audit, sample: _Sample, scored: Scored | None, surveyed: NDArray
) -> list[Group]:
    drawn = audit.sample.join(membership, on="id", how="left", maintain_order="left")
    answered, gaps = (drawn.filter(pl.col("outcome").is_null() == gap)["group"] for gap in (False, True))
    in_survey, sizes = membership["group"].gather(surveyed), membership["group"].value_counts()
    groups = []
    for name, size in (
        sizes.filter(pl.col("count") >= SMALLEST_GROUP)
        .sort("count", "group", descending=[True, False])
        .rows()
    ):
        rows = (answered == name).to_numpy()
        shares: tuple[Share, ...] = ()
        labeled = int(sample.counted[rows].sum())
        if labeled >= FEWEST_IN_GROUP:
            scores = scored.within(rows, (in_survey == name).to_numpy(), size) if scored else None
            shares = sample.shares(rows, scores, int((gaps == name).sum()))
        groups.append(Group(name, size, labeled, shares))
    return groups
