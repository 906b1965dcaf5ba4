"""Answers from a file into the label log."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from classifier import progress
from classifier.errors import ClassifierError
from classifier.files import PathLike
from classifier.labels.files.answers import ANSWERED, CANNOT_TELL, LabelFile
from classifier.labels.importing.backup import restore_setup
from classifier.labels.importing.merging import (
    Merge,
    merge_export,
    merge_file,
    merge_settled,
    of_the_field,
    peoples_rows,
)
from classifier.labels.importing.own_samples import own_sample, recognise_audit_cards
from classifier.labels.log.audit import OwnSample
from classifier.labels.log.log import LabelLog
from classifier.labels.log.votes import verdicts
from classifier.naming.label_names import check_label, name_key
from classifier.profiles.forgotten import Forgotten
from classifier.profiles.pool import Pool
from classifier.reading.layouts.ids import DAMAGE_HINT
from classifier.stats.agreement import Agreement, agreement
from classifier.workspace import Workspace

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
    with LabelLog(space) as log:
        importer = _Importer(space, log, file, annotator)
        rows = importer.read(label, classes)
        if not file.export and not rows["outcome"].is_in([*ANSWERED, "rejected"]).any():
            raise ClassifierError(
                f"{file.name} has no answers for '{label}'.", "Fill in that column, and save the file."
            )
        if file.export and len(file.export.labels) > 1:
            progress.note(f"{file.name} holds other labels too. To import them all, leave out --label.")
        with space.writing():
            rows = _without_forgotten(rows, space)
            _require_a_match(rows["id"], Pool(space), file.name)
            sample = (
                own_sample(space, log, label, importer.drawn(label, rows), file.name, force)
                if audit
                else None
            )
            with log.transaction():
                return importer.record(label, rows, classes, sample)


def restore_labels(source: Any, *, workspace: PathLike = ".", annotator: str | None = None) -> Restored:
    """Import every label of a file or frame from `export_labels`, all or nothing.

    Cells that were edited are corrections. `annotator` names whoever edited labels from a dump's field.
    """
    space, file = Workspace(workspace), LabelFile(source, "")
    if not file.export or not file.export.labels:
        raise ClassifierError(f"{file.name} does not say which labels it holds.", "Name one with --label.")
    with space.writing(), LabelLog(space) as log:
        importer = _Importer(space, log, file, annotator)
        read = {label: _without_forgotten(importer.read(label), space) for label in file.export.labels}
        _require_a_match(pl.concat(rows["id"] for rows in read.values()), Pool(space), file.name)
        with log.transaction():
            return Restored(tuple(importer.record(label, rows) for label, rows in read.items()))


class _Importer:
    """One file on its way into the log, a label at a time."""

    def __init__(self, space: Workspace, log: LabelLog, file: LabelFile, annotator: str | None) -> None:
        self._space, self._log, self._file, self._annotator = space, log, file, annotator
        self._entry = log.imports().begin(file.short_name)
        self._of_the_field = of_the_field(is_export=file.export is not None)

    def read(self, label: str, classes: Sequence[str] = ()) -> pl.DataFrame:
        setup = self._file.export and self._file.export.setup(label)
        known = [*classes, *(setup.classes if setup else ()), *self._log.own_classes(label).declared()]
        return self._file.answers(label, self._annotator, known)

    def drawn(self, label: str, rows: pl.DataFrame) -> pl.DataFrame:
        """The rows that --audit speaks of. An export marks its own, and its setup restores them."""
        export, rows = self._file.export, rows.filter(~self._of_the_field)
        if not export or "audit" not in rows["draw"]:
            return rows
        return rows.clear() if export.setup(label) else rows.filter(draw="audit")

    def record(
        self, label: str, rows: pl.DataFrame, classes: Sequence[str] = (), sample: OwnSample | None = None
    ) -> Imported:
        log, export = self._log, self._file.export
        had_field = log.field_classes(label)
        people = peoples_rows(log, label, rows, self._annotator, is_export=export is not None)
        log.declare(label, classes)
        if sample:
            self._entry.add_sample(label, sample)
        if export and (setup := export.setup(label)):
            restore_setup(self._space, log, label, setup, self._entry)
        elif export:
            recognise_audit_cards(log, label, people)
        if len(rows.filter(self._of_the_field)):
            log.adopt_field(label)
        if export:
            merge = (merge_settled if export.is_settled else merge_export)(log, label, people)
        else:
            merge = merge_file(log, label, people, brings_sample=sample is not None)
        self._entry.replace(label, merge.replaced.iter_rows())
        self._entry.add(label, merge.answers)
        if had_field or log.field_classes(label):
            log.say_what_the_field_does(label)
        return _summary(log, label, rows, Pool(self._space), merge)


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
