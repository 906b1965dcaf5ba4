"""Answers from a file into the label log."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from classifier import progress
from classifier.data.answers import read_answers, source_name
from classifier.data.names import check_label, name_key
from classifier.data.readers.ids import DAMAGE_HINT
from classifier.errors import ClassifierError
from classifier.files import PathLike
from classifier.stats.agreement import Agreement, agreement
from classifier.store.forgotten import Forgotten
from classifier.store.label_log import LabelLog
from classifier.store.pool import Pool
from classifier.store.votes import verdicts
from classifier.store.workspace import Workspace

_EXAMPLES = 10
_ROUNDED = r"^[0-9]{15}0+$"  # a spreadsheet keeps 15 digits
_WHOSE = ("id", "annotator")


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
    blank: int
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


def import_labels(
    source: Any,
    *,
    label: str,
    workspace: PathLike = ".",
    audit: bool = False,
    annotator: str | None = None,
) -> Imported:
    """Record the answers in a file or frame: `id` and a column named like the label, or a crowd export.

    `audit` says that you drew these profiles at random from the whole pool. A batch from `next_labels`
    needs no such flag. An answer replaces the same annotator's earlier one, and different annotators
    vote; `annotator` names whoever filled in a file that does not say. Importing twice changes nothing.
    """
    check_label(label)
    space = Workspace(workspace)
    rows = read_answers(source, label, annotator)
    if (rows["outcome"] == "blank").all():
        raise ClassifierError(
            f"{source_name(source)} has no answers for '{label}'.", "Fill in that column, and save the file."
        )
    with space.writing(), space.label_log() as log:
        pool = space.pool().require() if audit else space.pool()
        rows = _without_forgotten(rows, space)
        _require_a_match(rows["id"], pool, source_name(source))
        with log.transaction():
            random = audit and _adopt_sample(log, label, rows["id"], pool)
            return _record(log, label, rows, pool, "audit" if random else "imported", "file")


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


def _adopt_sample(log: LabelLog, label: str, ids: pl.Series, pool: Pool) -> bool:
    """Make the user's own sample part of the audit, unless it is plainly a batch that the model picked."""
    handouts = log.handouts(label)
    new = ids.filter(ids.is_in(pool.ids.implode()) & ~ids.is_in(handouts.asked_by_audit().implode())).unique()
    if new.is_empty():
        return True
    picked = handouts.draws().filter(draw="active")["id"]
    overlap, by_chance = new.is_in(picked.implode()).sum(), len(new) * len(picked) / len(pool)
    if overlap == len(new) or overlap > by_chance + 4 * by_chance**0.5 + 2:
        progress.note(
            f"{overlap:,} of these profiles were picked by the model, so they are no random sample. "
            "They count for training only. `labels next --audit` draws one."
        )
        return False
    log.declare(label)
    handouts.add_own_sample(new, pool.ids)
    return True


def _record(log: LabelLog, label: str, rows: pl.DataFrame, pool: Pool, draw: str, source: str) -> Imported:
    given = _with_skips(log, label, rows).filter(~pl.col("outcome").is_in(["blank", "rejected"]))
    spellings = given["answer"].drop_nulls().unique(maintain_order=True)
    log.declare(label)
    first_spelling = {name_key(name): name for name in [*spellings.reverse(), *log.classes(label)]}
    given = given.with_columns(
        pl.col("answer").replace({name: first_spelling[name_key(name)] for name in spellings})
    )
    before = _ballots(log.answers(label))
    differing = _ballots(given).join(before, on=[*_WHOSE, "ballot"], how="anti")
    rejected = rows.filter(outcome="rejected").join(given, on=_WHOSE, how="anti")
    replaced = before.join(pl.concat([differing.select(_WHOSE), rejected.select(_WHOSE)]), _WHOSE, how="semi")
    fresh = given.join(differing, on=_WHOSE, how="semi", maintain_order="left")
    handed = log.handouts(label).draws()
    fresh = fresh.join(handed, on="id", how="left", maintain_order="left")
    log.withdraw(label, replaced.select(_WHOSE).iter_rows())
    log.add(
        label, fresh.select(*_WHOSE, "outcome", "answer", pl.col("draw").fill_null(draw)).iter_rows(), source
    )
    return _summary(log, label, rows, pool, len(fresh), replaced.filter(pl.col("ballot") != "skip")["id"])


def _with_skips(log: LabelLog, label: str, rows: pl.DataFrame) -> pl.DataFrame:
    """An empty cell that someone worked past is a skip. In a sheet mostly empty, it is still to do."""
    filled = (rows["outcome"] != "blank").arg_true()
    if filled.is_empty() or len(filled) < (filled[-1] + 1) / 2:
        return rows
    asked = pl.concat([log.handouts(label).pending()["id"], log.handouts(label).asked_by_audit()])
    passed = (
        (pl.col("outcome") == "blank")
        & (pl.int_range(pl.len()) < filled[-1])
        & pl.col("id").is_in(asked.implode())
        & ~pl.col("id").is_in(log.answers(label)["id"].implode())
    )
    return rows.with_columns(outcome=pl.when(passed).then(pl.lit("skip")).otherwise("outcome"))


def _ballots(answers: pl.DataFrame) -> pl.DataFrame:
    """What each annotator said of each profile. Repeated rows in a file are several votes."""
    said = pl.concat_str("outcome", "answer", ignore_nulls=True)
    return answers.group_by(_WHOSE, maintain_order=True).agg(ballot=said.sort().str.join("\n"))


def _summary(
    log: LabelLog, label: str, rows: pl.DataFrame, pool: Pool, added: int, changed: pl.Series
) -> Imported:
    outcomes = dict(rows["outcome"].value_counts().iter_rows())
    these = verdicts(log.answers(label)).join(rows, on="id", how="semi", maintain_order="left")
    unmatched = rows.filter(~pl.col("id").is_in(pool.ids.implode()), pl.col("outcome") != "blank")["id"]
    settled = log.settled(label)
    return Imported(
        label=settled.name,
        rows=len(rows),
        added=added,
        blank=outcomes.get("blank", 0),
        skipped=outcomes.get("skip", 0),
        cannot_tell=outcomes.get("cannot_tell", 0),
        rejected=outcomes.get("rejected", 0),
        unreviewed=int(rows["unreviewed"].sum()),
        changed=Listed.of(changed),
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
