"""The workspace's basis: fitted once for a version of the pool, and shared by every label."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from classifier import progress
from classifier.data.corpus import VIEW_COLUMNS
from classifier.errors import ClassifierError
from classifier.files import replacing_folder
from classifier.learning.basis_fitting import (
    Sample,
    choose_sample,
    fit_other_blocks,
    fit_topics,
    require_tokens,
    view_size,
)
from classifier.scoring.basis import Basis
from classifier.scoring.basis_files import read_basis, write_basis
from classifier.scoring.folder import FolderReader, FolderWriter, read_manifest
from classifier.store.pool import Pool
from classifier.store.workspace import Workspace

_ROWS_AT_ONCE = 8192


def ensure_basis(space: Workspace) -> Basis:
    space.pool().require()
    basis = Basis()
    for view in VIEW_COLUMNS:
        basis |= _view_basis(space, view)
    return require_tokens(basis)


def _view_basis(space: Workspace, view: str) -> Basis:
    pool = space.pool()
    sample = pool_sample(pool, view)
    with_topics = ensure_topics(space, pool, sample)

    def fit() -> Basis:
        return fit_other_blocks(sample, with_topics, lambda ids: pool.take(ids, ["follows"]))

    if not with_topics.views:
        return with_topics
    stamp = {"pool": pool.version}
    return with_topics | _kept(space, space.derived / "features" / view, stamp, fit, f"Summarising {view}")


def ensure_topics(space: Workspace, pool: Pool, sample: Sample, **chosen: Any) -> Basis:
    """Settings that are not `chosen` now stay as they last were."""
    settings = topic_settings(space, sample.view) | {key: value for key, value in chosen.items() if value}
    return _kept(
        space,
        topics_folder(space, sample.view),
        {"pool": pool.version, "settings": settings},
        lambda: fit_topics(sample, settings.get("topics"), settings.get("engine", "native")),
        f"Learning from the pool's {sample.view}",
    )


def topics_folder(space: Workspace, view: str) -> Path:
    return space.derived / "topics" / view


def topic_settings(space: Workspace, view: str) -> dict[str, Any]:
    try:
        return read_manifest(topics_folder(space, view))["stamp"]["settings"]
    except ClassifierError:
        return {}


def pool_sample(pool: Pool, view: str) -> Sample:
    def read() -> Iterator[pl.DataFrame]:
        columns = VIEW_COLUMNS[view]
        sizes = np.concatenate(
            [part.select(view_size(view)).to_series().to_numpy() for part in pool.chunks(columns)]
        )
        chosen = np.sort(choose_sample(view, sizes))
        for start in range(0, len(chosen), _ROWS_AT_ONCE):
            yield pool.rows(chosen[start : start + _ROWS_AT_ONCE], columns)

    return Sample(view, read)


def store_basis(folder: Path, basis: Basis, stamp: dict[str, Any]) -> None:
    with replacing_folder(folder) as scratch:
        writer = FolderWriter(scratch)
        writer.finish({"stamp": stamp, "basis": write_basis(basis, writer)})


def _kept(
    space: Workspace, folder: Path, stamp: dict[str, Any], fit: Callable[[], Basis], doing: str
) -> Basis:
    if (basis := _stored(folder, stamp)) is not None:
        return basis
    with space.writing():
        if (basis := _stored(folder, stamp)) is None:
            if space.pool().version != stamp["pool"]:
                raise ClassifierError("Another command changed the pool meanwhile.", "Run this one again.")
            with progress.task(doing):
                basis = fit()
            store_basis(folder, basis, stamp)
    return basis


def _stored(folder: Path, stamp: dict[str, Any]) -> Basis | None:
    try:
        reader = FolderReader(folder)
        return read_basis(reader) if reader.manifest["stamp"] == stamp else None
    except ClassifierError:  # absent or damaged, and it can be made again
        return None
