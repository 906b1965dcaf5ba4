"""Add profiles to the pool."""

from dataclasses import dataclass

from classifier.data.readers import ReadOptions, Sources, read_profiles
from classifier.files import PathLike
from classifier.store.pool_writing import changing
from classifier.store.workspace import Workspace


@dataclass(frozen=True)
class Ingested:
    read: int
    kept: int
    merged: int
    profiles: int


def ingest(
    sources: Sources = (), *, options: ReadOptions | None = None, workspace: PathLike = "."
) -> Ingested:
    """Add the profiles in files, folders or frames to the pool. A profile seen again is merged."""
    space = Workspace(workspace)
    with space.writing(), changing(space.pool()) as pool:
        before = len(pool)
        merged = pool.add(read_profiles(sources, options or ReadOptions()))
    return Ingested(len(pool) - before + merged, len(pool) - before, merged, len(pool))
