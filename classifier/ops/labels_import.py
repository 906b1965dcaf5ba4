"""Answers from a file into the label log."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from classifier import progress
from classifier.data.answers import ANSWERED, CANNOT_TELL, LabelFile
from classifier.data.names import check_label, name_key
from classifier.data.readers.ids import DAMAGE_HINT
from classifier.errors import ClassifierError
from classifier.files import PathLike
from classifier.ops.labels_audit import own_sample, recognise_audit_cards
from classifier.ops.labels_backup import restore_setup
from classifier.ops.labels_merging import (
    Merge,
    merge_export,
    merge_file,
    merge_settled,
    of_the_field,
    peoples_rows,
)
from classifier.stats.agreement import Agreement, agreement
from classifier.store.audit import OwnSample
from classifier.store.forgotten import Forgotten
from classifier.store.imports import NewImport
from classifier.store.label_log import LabelLog
from classifier.store.pool import Pool
from classifier.store.votes import verdicts
from classifier.store.workspace import Workspace

_EXAMPLES = 10
_ROUNDED = r"^[0-9]{15}0+$"  # a spreadsheet keeps 15 digits


@dataclass(frozen=True)
class Listed:
    count: int
    examples: tuple[str, ...]

    @classmethod
    def of(cls, ids: pl.Series) -> "Listed":
        distinct = ids.unique(maintain_order=True)
        return cls(len(distinct), tuple(distinct.head(_EXAMPLES)))


@dataclass(frozen=True)
class Imported:
    label: str
    rows: int
    added: int  # answers that were not in the log
    blank: int  # rows with no answer
    missing: int  # of those, cells such as NA
    skipped: int
    cannot_tell: int
    rejected: int
    unreviewed: int  # kept, though the requester has yet to approve them
    changed: Listed  # the same annotator had answered otherwise
    conflicts: Listed  # ties among them
    ties: Listed
    unmatched: Listed
    probably_rounded: Listed
    classes: dict[str, int]  # from here on, of the whole log after the import
    labeled: int
    audit: int
    pending: int
    agreement: Agreement | None


@dataclass(frozen=True)
class Restored:
    labels: tuple[Imported, ...]


def import_labels(
    source: Any,
    *,
    label: str,
    workspace: PathLike = ".",
    audit: bool = False,
    annotator: str | None = None,
    classes: Sequence[str] = (),
    force: bool = False,
) -> Imported:
    """Record the answers in a file or frame: `id` and a column named like the label, or a crowd export.

    `audit` says that you drew these profiles at random from the whole pool, which is tested unless `force`.
    A batch from `next_labels` needs no such flag. An answer replaces the same annotator's earlier one, and
    different annotators vote; `annotator` names whoever filled in a file that does not say. `classes` are
    declared as such, even if they look like NA. Importing twice changes nothing.
    """
    check_label(label)
    space, file = Workspace(workspace), LabelFile(source, label)
    classes = [name for name in classes if name_key(name) not in ("", CANNOT_TELL)]
    with space.label_log() as log:
        rows = _read(log, file, label, annotator, classes)
        if not file.export and not rows["outcome"].is_in([*ANSWERED, "rejected"]).any():
            raise ClassifierError(
                f"{file.name} has no answers for '{label}'.", "Fill in that column, and save the file."
            )
        if file.export and len(file.export.labels) > 1:
            progress.note(f"{file.name} holds other labels too. To import them all, leave out --label.")
        with space.writing():
            rows = _without_forgotten(rows, space)
            _require_a_match(rows["id"], space.pool(), file.name)
            people = peoples_rows(log, label, rows, annotator, file.export is not None)
            sample = (
                own_sample(space, log, label, _drawn(file, label, people), file.name, force)
                if audit
                else None
            )
            with log.transaction():
                log.declare(label, classes)
                return _record(
                    space, log, log.imports().begin(_file_name(source)), file, label, rows, people, sample
                )


def restore_labels(source: Any, *, workspace: PathLike = ".", annotator: str | None = None) -> Restored:
    """Import every label of a file or frame from `export_labels`, all or nothing.

    Cells that were edited are corrections. `annotator` names whoever edited labels from a dump's field.
    """
    space, file = Workspace(workspace), LabelFile(source, "")
    if not file.export or not file.export.labels:
        raise ClassifierError(f"{file.name} does not say which labels it holds.", "Name one with --label.")
    with space.writing(), space.label_log() as log, log.transaction():
        read = {
            label: _without_forgotten(_read(log, file, label, annotator), space)
            for label in file.export.labels
        }
        _require_a_match(pl.concat(rows["id"] for rows in read.values()), space.pool(), file.name)
        entry, results = log.imports().begin(_file_name(source)), []
        for label, rows in read.items():
            log.declare(label)
            people = peoples_rows(log, label, rows, annotator, is_export=True)
            results.append(_record(space, log, entry, file, label, rows, people, None))
        return Restored(tuple(results))


def _read(
    log: LabelLog, file: LabelFile, label: str, annotator: str | None, classes: Sequence[str] = ()
) -> pl.DataFrame:
    setup = file.export and file.export.setup(label)
    known = [*classes, *(setup.classes if setup else ()), *log.own_classes(label).declared()]
    return file.answers(label, annotator, known)


def _file_name(source: Any) -> str:
    return "" if hasattr(source, "columns") else Path(source).name.encode(errors="replace").decode()


def _drawn(file: LabelFile, label: str, rows: pl.DataFrame) -> pl.DataFrame:
    """The rows that --audit speaks of. An export marks its own, and its setup restores them."""
    if not file.export or "audit" not in rows["draw"]:
        return rows
    return rows.clear() if file.export.setup(label) else rows.filter(draw="audit")


def _without_forgotten(rows: pl.DataFrame, space: Workspace) -> pl.DataFrame:
    forgotten = Forgotten(space.private).among(rows["id"])
    if len(forgotten):
        progress.note(f"Left out the answers for {len(forgotten):,} forgotten profiles.")
    return rows.filter(~pl.col("id").is_in(forgotten.implode()))


def _require_a_match(ids: pl.Series, pool: Pool, name: str) -> None:
    if len(pool) and len(ids) and not ids.is_in(pool.ids.implode()).any():
        raise ClassifierError(
            f"None of the ids in {name} matches a profile: it has {ids[0]}, and the pool has {pool.ids[0]}.",
            f"They look rounded by a spreadsheet. {DAMAGE_HINT}"
            if ids.str.contains(_ROUNDED).all()
            else "Ingest these profiles first, and check that the column holds ids and not handles.",
        )


def _record(
    space: Workspace,
    log: LabelLog,
    entry: NewImport,
    file: LabelFile,
    label: str,
    rows: pl.DataFrame,
    people: pl.DataFrame,
    sample: OwnSample | None,
) -> Imported:
    """`people` are the `rows` that do not just repeat the dump's field."""
    if sample:
        entry.add_sample(label, sample)
    if file.export and (setup := file.export.setup(label)):
        restore_setup(space, log, label, setup, entry)
    elif file.export:
        recognise_audit_cards(log, label, people)
    if rows.select(of_the_field(file.export is not None).any()).item():
        log.adopt_field(label)
    if file.export:
        merge = (merge_settled if file.export.is_settled else merge_export)(log, label, people)
    else:
        merge = merge_file(log, label, people, brings_sample=sample is not None)
    entry.replace(label, merge.replaced.iter_rows())
    entry.add(label, merge.answers)
    return _summary(log, label, rows, space.pool(), merge)


def _summary(log: LabelLog, label: str, rows: pl.DataFrame, pool: Pool, merge: Merge) -> Imported:
    outcomes = dict(rows["outcome"].value_counts().iter_rows())
    these = verdicts(log.answers(label)).join(rows, on="id", how="semi", maintain_order="left")
    unmatched = rows.filter(~pl.col("id").is_in(pool.ids.implode()), pl.col("outcome").is_in(ANSWERED))["id"]
    settled = log.settled(label)
    return Imported(
        label=settled.name,
        rows=len(rows),
        added=merge.added,
        blank=sum(outcomes.get(outcome, 0) for outcome in ("blank", "missing", "pending")),
        missing=outcomes.get("missing", 0),
        skipped=outcomes.get("skip", 0),
        cannot_tell=outcomes.get("cannot_tell", 0),
        rejected=outcomes.get("rejected", 0),
        unreviewed=int(rows["unreviewed"].sum()),
        changed=Listed.of(merge.changed),
        conflicts=Listed.of(these.filter("disputed")["id"]),
        ties=Listed.of(these.filter(outcome="tie")["id"]),
        unmatched=Listed.of(unmatched),
        probably_rounded=Listed.of(unmatched.filter(unmatched.str.contains(_ROUNDED))),
        classes=settled.counts(),
        labeled=len(settled),
        audit=int((settled.draws == "audit").sum()),
        pending=len(log.handouts(label).pending()),
        agreement=agreement(log.answers(label)),
    )
