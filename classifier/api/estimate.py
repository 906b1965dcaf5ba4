"""The share of each class in the pool, with intervals that the random audit backs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from classifier.errors import ClassifierError
from classifier.files import PathLike
from classifier.inference.groups import SMALLEST_GROUP, group_by_field
from classifier.inference.shares.evidence import Evidence, Group, Share
from classifier.inference.shares.scores import score_out_of_fold
from classifier.labels.log.log import LabelLog
from classifier.naming.label_names import name_key
from classifier.profiles.pool import Pool
from classifier.workspace import Workspace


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
    overlap: int  # profiles that count in more than one group
    notes: list[str]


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
    With no audit, a field of the dump that supplies the labels is counted as it is.
    """
    space = Workspace(workspace)
    pool = Pool(space).require()
    with LabelLog(space) as log:
        if log.names() or log.field(label).classes:
            log.require(label)
        labels, audit = log.settled(label), log.audit(label, tolerance=1)
        classes = [*labels.classes, *log.unused_classes(label)]
    grouping = group_by_field(pool, by) if by else None
    if not (audit.count("class") or (labels.draws == "field").any()):
        raise _no_audit(labels.name)
    kept = _kept(classes, exclude)
    if audit.count("class"):
        evidence = plain = Evidence.of_audit(audit, classes, kept)
    else:
        evidence = plain = Evidence.of_field(pool.ids, labels, classes, kept)
    if not evidence.counted.any():
        raise ClassifierError("Every label is of an excluded class.", "Label more, or exclude less.")
    if use_model and evidence.suits_a_model:
        evidence = replace(plain, scored=score_out_of_fold(space, labels, plain.ids, len(classes)))
    whole = evidence.of_pool(len(pool))
    groups = () if grouping is None else tuple(evidence.of_groups(grouping))
    return Estimate(
        label=labels.name,
        profiles=len(pool),
        method=str(whole.method),
        shares=whole.shares,
        audit_only=plain.of_pool(len(pool)).shares if plain.random else (),
        audit=AuditCounts(
            labeled=audit.count("class"),
            cannot_tell=audit.count("cannot_tell"),
            skipped=audit.count("skip"),
            tied=audit.count("tie"),
            unanswered=audit.count(None),
            set_aside=audit.set_aside,
            owed=audit.owed,
        ),
        excluded=tuple(name for name, counted in zip(classes, kept, strict=True) if not counted),
        by=by,
        groups=groups,
        suppressed_groups=0 if grouping is None else len(grouping.sizes()) - len(groups),
        smallest_group=SMALLEST_GROUP,
        overlap=0 if grouping is None else grouping.overlap,
        notes=[] if grouping is None else grouping.notes,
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
