"""The answers of one label, as a labeling session needs them."""

from classifier.data.names import name_key
from classifier.store.database import Database


class SessionAnswers:
    def __init__(self, database: Database, label: str) -> None:
        self._database = database
        self._label = name_key(label)

    def tally(self) -> dict[tuple[str, str | None], int]:
        """How many standing answers there are of each outcome and class key."""
        rows = self._database.rows(
            """SELECT outcome, class, count(*) FROM answers WHERE label = ? AND withdrawn IS NULL
            GROUP BY outcome, class""",
            self._label,
        )
        return {(outcome, key): count for outcome, key, count in rows}

    def history(self, annotator: str) -> list[tuple[str, str, str | None]]:
        """The id, outcome and class key of what someone answered in sessions, oldest first."""
        return self._database.rows(
            """SELECT profile, outcome, class FROM answers
            WHERE label = ? AND annotator = ? AND source = 'session' AND withdrawn IS NULL ORDER BY number""",
            self._label,
            annotator,
        )

    def answered_by_others(self, annotator: str) -> list[str]:
        """Profiles that got a class in someone else's session, oldest first."""
        rows = self._database.rows(
            """SELECT profile FROM answers WHERE label = ? AND source = 'session'
            AND withdrawn IS NULL GROUP BY profile
            HAVING count(*) = 1 AND min(annotator) != ? AND min(outcome) = 'class' ORDER BY min(number)""",
            self._label,
            annotator,
        )
        return [id_ for (id_,) in rows]
