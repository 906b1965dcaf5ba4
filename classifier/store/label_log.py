"""Every answer ever given: who gave it, when, and how the profile was drawn."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from classifier.data.labels import Labels
from classifier.data.names import check_label, is_sensitive, name_key, tidy
from classifier.errors import ClassifierError
from classifier.store.audit import TOLERATED_GAPS, Audit, answered_head, audit_order
from classifier.store.database import Database, now
from classifier.store.handouts import Handouts
from classifier.store.session_answers import SessionAnswers
from classifier.store.votes import verdicts
from classifier.store.workspace import Workspace

MAX_CLASSES = 100
_ANSWER_COLUMNS = ("id", "annotator", "outcome", "answer", "draw", "source", "given")


class LabelLog:
    def __init__(self, path: Path) -> None:
        self._database = Database(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def transaction(self) -> AbstractContextManager[None]:
        return self._database.transaction()

    def handouts(self, label: str) -> Handouts:
        return Handouts(self._database, label)

    def sessions(self, label: str) -> SessionAnswers:
        return SessionAnswers(self._database, label)

    def names(self) -> list[str]:
        return [name for (name,) in self._database.rows("SELECT name FROM labels ORDER BY rowid")]

    def spelling(self, label: str) -> str:
        rows = self._database.rows("SELECT name FROM labels WHERE key = ?", name_key(label))
        return rows[0][0] if rows else tidy(label)

    def require(self, label: str) -> str:
        """The label's spelling, or an error that lists the labels there are."""
        names = self.names()
        if self.spelling(label) not in names:
            raise ClassifierError(
                f"This workspace has no label '{label}'.",
                f"It has: {', '.join(names)}." if names else "Start with `classifier label`.",
            )
        return self.spelling(label)

    def classes(self, label: str) -> list[str]:
        """Every class named so far, used or not, in the order first seen."""
        rows = self._database.rows("SELECT name FROM classes WHERE label = ? ORDER BY rowid", name_key(label))
        return [name for (name,) in rows]

    def unused_classes(self, label: str) -> list[str]:
        """Those that were named and never chosen. A typing error that was corrected is not among them."""
        rows = self._database.rows(
            """SELECT name FROM classes WHERE label = ?1
            AND key NOT IN (SELECT class FROM answers WHERE label = ?1 AND class IS NOT NULL)
            ORDER BY rowid""",
            name_key(label),
        )
        return [name for (name,) in rows]

    def declare(self, label: str, classes: Iterable[str] = ()) -> None:
        check_label(label)
        key = name_key(label)
        with self.transaction():
            self._database.write("INSERT OR IGNORE INTO labels VALUES (?, ?, NULL)", key, tidy(label))
            self._database.write_each(
                "INSERT OR IGNORE INTO classes VALUES (?, ?, ?)",
                ((key, name_key(name), tidy(name)) for name in classes),
            )
            if (count := len(self.classes(label))) > MAX_CLASSES:
                raise ClassifierError(
                    f"'{label}' would have {count:,} classes, and the limit is {MAX_CLASSES}.",
                    "Check that the column holds classes, not free text or numbers.",
                )

    def aggregate_only(self, label: str) -> bool:
        rows = self._database.rows(
            "SELECT aggregate_only FROM labels WHERE key = ? AND aggregate_only IS NOT NULL", name_key(label)
        )
        return bool(rows[0][0]) if rows else is_sensitive(label)

    def set_aggregate_only(self, label: str, value: bool) -> None:
        with self.transaction():
            self.declare(label)
            self._database.write("UPDATE labels SET aggregate_only = ? WHERE key = ?", value, name_key(label))

    def add(self, label: str, answers: Iterable[tuple[str, str, str, str | None, str]], source: str) -> None:
        """Each answer is (id, annotator, outcome, class, draw). Its class must have been declared."""
        key, given = name_key(label), now()
        self._database.write_each(
            "INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
            (
                (key, id_, annotator, outcome, answer and name_key(answer), draw, source, given)
                for id_, annotator, outcome, answer, draw in answers
            ),
        )

    def withdraw(self, label: str, whose: Iterable[tuple[str, str]]) -> None:
        """Take back the answers of each (id, annotator). They stay in the log, marked."""
        key, withdrawn = name_key(label), now()
        self._database.write_each(
            """UPDATE answers SET withdrawn = ?
            WHERE label = ? AND profile = ? AND annotator = ? AND withdrawn IS NULL""",
            ((withdrawn, key, id_, annotator) for id_, annotator in whose),
        )

    def answers(self, label: str) -> pl.DataFrame:
        """The answers that stand, oldest first."""
        rows = self._database.rows(
            """SELECT profile, annotator, outcome, classes.name, draw, source, given FROM answers
            LEFT JOIN classes ON classes.label = answers.label AND classes.key = answers.class
            WHERE answers.label = ? AND withdrawn IS NULL ORDER BY number""",
            name_key(label),
        )
        return pl.DataFrame(rows, schema=dict.fromkeys(_ANSWER_COLUMNS, pl.String), orient="row")

    def verdicts(self, label: str) -> pl.DataFrame:
        return verdicts(self.answers(label))

    def audit_order(self, label: str) -> pl.DataFrame:
        return audit_order(
            Workspace(self._database.path.parent).pool().ids, self.handouts(label).own_samples()
        )

    def audit(self, label: str, tolerance: float = TOLERATED_GAPS) -> Audit:
        """The random sample of the pool as it is now."""
        asked = self.handouts(label).asked_by_audit()
        return answered_head(self.audit_order(label), self.verdicts(label), asked, tolerance)

    def settled(self, label: str, order: pl.DataFrame | None = None) -> Labels:
        """One class a profile, by majority. The draw is "audit" for exactly the valid random sample.

        Pass the audit's `order` if it is at hand.
        """
        judged, asked = self.verdicts(label), self.handouts(label).asked_by_audit()
        order = self.audit_order(label) if order is None else order
        random = answered_head(order, judged, asked, TOLERATED_GAPS).sample["id"]
        decided = judged.filter(outcome="class")
        draw = (
            pl.when(pl.col("id").is_in(random.implode()))
            .then(pl.lit("audit"))
            .otherwise(pl.col("draw").replace("audit", "active"))
        )
        classes = sorted(decided["answer"].unique(), key=name_key)
        return Labels(
            name=self.spelling(label),
            classes=tuple(classes),
            ids=decided["id"].to_numpy().astype(object),
            targets=decided["answer"].cast(pl.Enum(classes)).to_physical().to_numpy().astype(np.int64),
            draws=decided.select(draw).to_series().to_numpy().astype(str),
        )

    def forget(self, ids: Iterable[str]) -> int:
        """Erase these profiles from every table. Returns the number of answers erased."""
        if not self._database.path.exists():
            return 0
        rows = [(id_,) for id_ in ids]
        forgotten = "IN (SELECT profile FROM temp.forgotten)"
        with self.transaction():
            self._database.rows("CREATE TEMP TABLE forgotten (profile TEXT)")
            self._database.write_each("INSERT INTO temp.forgotten VALUES (?)", rows)
            erased = self._database.write(f"DELETE FROM answers WHERE profile {forgotten}")
            for table in ("handouts", "sample_members"):
                self._database.write(f"DELETE FROM {table} WHERE profile {forgotten}")
            self._database.write(f"UPDATE samples SET last_profile = NULL WHERE last_profile {forgotten}")
            self._database.rows("DROP TABLE temp.forgotten")
        self._database.rows("VACUUM")  # inner index pages can keep a deleted key
        return erased
