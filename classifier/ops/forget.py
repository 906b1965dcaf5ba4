"""Erase people from a workspace."""

import os
import re
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from classifier.data.readers.ids import DAMAGE_HINT, DAMAGED, damage_message, tidy_ids
from classifier.data.readers.options import REJECTS_NAME
from classifier.data.readers.tables import LINE, exact_ids, read_table, read_values
from classifier.errors import ClassifierError
from classifier.files import PathLike
from classifier.store.forgotten import Forgotten, without
from classifier.store.model_folders import model_folders, tidy_models
from classifier.store.parts import sweep
from classifier.store.pool_writing import changing
from classifier.store.workspace import Workspace

_FILE_NAME = r"(?i)\.(jsonl?|ndjson|csv|tsv|txt|xlsx|parquet|gz|zst)$"


@dataclass(frozen=True)
class Erased:
    ids: int
    profiles: int
    follows: int  # of these accounts, in other profiles' lists
    answers: int
    not_in_pool: list[str]  # neither profiles nor followed; still kept from being ingested
    stale_models: list[str]


def forget(
    ids: PathLike | Iterable[PathLike | int] = (),
    *,
    ids_file: PathLike | None = None,
    workspace: PathLike = ".",
) -> Erased:
    """Remove accounts from the pool, follow lists, labels, topics and models, and keep them out.

    Each of `ids` is an id, or the path of an X compliance file or a list of ids. `ids_file` may also be
    any table with an id column. This cannot be undone. If it is interrupted, run it again.
    """
    space = Workspace(workspace)
    asked = _resolve([ids] if isinstance(ids, str | int | os.PathLike) else ids, ids_file)
    if not (space.private.is_dir() or (space.root / "labels.db").exists() or model_folders(space)):
        raise ClassifierError(f"{space.root.resolve()} is not a workspace.", "Name the workspace with -w.")
    found: set[str] = set()

    def among(values: pl.Series) -> pl.Series:
        hits = values.filter(values.is_in(asked.implode())).unique()
        found.update(hits)
        return hits

    def erase(profiles: pl.DataFrame) -> pl.DataFrame:
        rest = without(profiles, among)
        others = profiles.filter(~pl.col("id").is_in(asked.implode()))
        follows.append(int(others["follows"].list.len().sum()) - int(rest["follows"].list.len().sum()))
        return rest

    follows: list[int] = []
    with space.writing():
        Forgotten(space.private).add(asked)
        if space.derived.exists():
            shutil.rmtree(space.derived)
        for leftover in (*space.root.glob(f".partial-*-{REJECTS_NAME}"), space.root / REJECTS_NAME):
            leftover.unlink(missing_ok=True)
        with space.label_log() as log:
            answers = log.forget(asked.to_list())
        pool = space.pool()
        # Models first: their profiles say which tokens to blank, and a second run must still find them.
        stale, failures = _erase_from_models(space, asked.to_list(), pool.take(asked))
        with changing(pool) as writer:
            writer.rewrite(erase)
        sweep(pool.folder)
    if failures:
        raise ClassifierError(
            f"The accounts were erased from everything except these models. {' '.join(failures)}",
            "Delete those folders, or train them again.",
        )
    unknown = [id_ for id_ in asked if id_ not in found]
    return Erased(len(asked), len(pool) - len(writer), sum(follows), answers, unknown, stale)


def _erase_from_models(
    space: Workspace, ids: list[str], profiles: pl.DataFrame
) -> tuple[list[str], list[str]]:
    """The labels of stale models, and what went wrong with any that cannot be loaded."""
    tidy_models(space)
    stale, failures = [], []
    for folder in model_folders(space):
        from classifier.scoring.erasure import erase_from_model
        from classifier.scoring.folder import read_manifest

        try:
            erase_from_model(folder, ids, profiles)
            if (manifest := read_manifest(folder))["stale"]:
                stale.append(manifest["label"])
        except ClassifierError as error:
            failures.append(f"{folder}: {error.message}")
    return stale, failures


def _resolve(given: Iterable[PathLike | int], ids_file: PathLike | None) -> pl.Series:
    ids = read_values(ids_file) if ids_file is not None else []
    for item in given:
        text = str(item)
        is_file = not text.isdigit() and os.path.isfile(text)  # noqa: PTH113  (an id may be too long for a path)
        if is_file or isinstance(item, os.PathLike) or re.search(_FILE_NAME, text):
            ids += _listed(Path(text))
        elif text == "-":
            ids += read_values(text)
        else:
            ids.append(text.encode(errors="replace").decode())
    tidy = pl.select(tidy_ids(pl.lit(pl.Series(ids, dtype=pl.String)))).to_series().drop_nulls()
    for damaged in tidy.filter(tidy.str.contains(DAMAGED)):
        raise ClassifierError(f"Nothing was erased: {damage_message(damaged)}.", DAMAGE_HINT)
    if tidy.is_empty():
        raise ClassifierError("No ids were given.", "Name ids, or an X compliance file that lists some.")
    return tidy.unique(maintain_order=True)


def _listed(path: Path) -> list[str]:
    table = read_table(path)
    if {"id", "action"} <= set(table.columns):
        deletions = table.filter(action="delete")
        return exact_ids(deletions["id"], deletions[LINE], path).to_list()
    if table.width > 2:  # a dump or a label file, named by a slip, would erase everyone in it
        raise ClassifierError(
            f"{path} is neither an X compliance file nor a plain list of ids.",
            f"To erase everyone in it, give --ids {path}.",
        )
    return read_values(path)
