"""The tables of the label log. `PRAGMA user_version` counts the migrations that a file has had."""

import sqlite3
from pathlib import Path

from classifier.errors import ClassifierError

_FIRST = (
    """CREATE TABLE labels (
        key TEXT PRIMARY KEY,      -- the name, case-folded
        name TEXT NOT NULL,        -- as first spelled
        aggregate_only INTEGER     -- null until someone chooses
    )""",
    """CREATE TABLE classes (
        label TEXT NOT NULL REFERENCES labels,
        key TEXT NOT NULL,
        name TEXT NOT NULL,
        PRIMARY KEY (label, key)
    )""",
    """CREATE TABLE answers (
        number INTEGER PRIMARY KEY,
        label TEXT NOT NULL REFERENCES labels,
        profile TEXT NOT NULL,
        annotator TEXT NOT NULL,
        outcome TEXT NOT NULL CHECK (outcome IN ('class', 'skip', 'cannot_tell')),
        class TEXT CHECK ((class IS NOT NULL) = (outcome = 'class')),
        draw TEXT NOT NULL CHECK (draw IN ('imported', 'active', 'audit')),
        source TEXT NOT NULL CHECK (source IN ('session', 'file', 'field')),
        given TEXT NOT NULL,
        withdrawn TEXT             -- when it was undone or replaced
    )""",
    "CREATE INDEX answers_by_profile ON answers (label, profile, annotator)",
    "CREATE INDEX answers_by_class ON answers (label, withdrawn, outcome, class)",
    "CREATE INDEX session_answers ON answers (label, annotator) WHERE source = 'session'",
    """CREATE TABLE handouts (
        label TEXT NOT NULL REFERENCES labels,
        profile TEXT NOT NULL,
        annotator TEXT NOT NULL,   -- empty for a batch written to a file
        draw TEXT NOT NULL CHECK (draw IN ('active', 'audit')),
        handed TEXT NOT NULL,
        expires TEXT,              -- null while a batch is out
        PRIMARY KEY (label, profile, annotator)
    )""",
    """CREATE TABLE samples (      -- random samples that the user drew
        number INTEGER PRIMARY KEY,
        label TEXT NOT NULL REFERENCES labels,
        pool_size INTEGER NOT NULL,
        last_profile TEXT,         -- where the pool ended then
        given TEXT NOT NULL
    )""",
    """CREATE TABLE sample_members (
        sample INTEGER NOT NULL REFERENCES samples,
        profile TEXT NOT NULL,
        PRIMARY KEY (sample, profile)
    )""",
)

MIGRATIONS: tuple[tuple[str, ...], ...] = (_FIRST,)


def stored_version(connection: sqlite3.Connection, path: Path) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise ClassifierError(
            f"{path} has format version {version}, and this release reads up to {len(MIGRATIONS)}.",
            "Upgrade profile-classifier.",
        )
    if version == 0 and connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise ClassifierError(f"{path} is some other program's database.", "Choose another folder with -w.")
    return version


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    if stored_version(connection, path) == len(MIGRATIONS):
        return
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        # Asked again under the lock, since another process may have got here first.
        for migration in MIGRATIONS[stored_version(connection, path) :]:
            for statement in migration:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
