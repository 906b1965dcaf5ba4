"""Arrays and tables worked out from one version of the pool, kept as files that are mapped, not read."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from classifier import progress
from classifier.files import replacing_folder
from classifier.store.workspace import Workspace

# Part of the folder's name, so a cache of any other format is never read. Raise it with any change
# to what is stored, features included.
_FORMAT = 1

Parts = dict[str, Any]  # numpy arrays and polars frames, by name


class Cache:
    def __init__(self, workspace: Workspace, version: str) -> None:
        self._workspace = workspace
        self._version = version
        self._folder = workspace.derived / "graph" / f"{_FORMAT}-{version}"

    def get(self, name: str, build: Callable[[], Parts]) -> Parts:
        if (parts := _load(self._folder / name)) is not None:
            return parts
        parts = build()
        try:
            self._save(name, parts)
        except OSError as error:
            progress.note(f"Could not keep this work for next time: {error.strerror or error}.")
            return parts
        return _load(self._folder / name) or parts

    def _save(self, name: str, parts: Parts) -> None:
        with self._workspace.writing():
            if self._workspace.pool().version != self._version:
                return  # it may describe someone who has been forgotten since
            for other in self._folder.parent.glob("*"):
                if other != self._folder:
                    shutil.rmtree(other, ignore_errors=True)
            with replacing_folder(self._folder / name) as scratch:
                for key, part in parts.items():
                    if isinstance(part, pl.DataFrame):
                        part.write_ipc(scratch / f"{key}.arrow")
                    else:
                        np.save(scratch / f"{key}.npy", part, allow_pickle=False)
                (scratch / "contents").write_text(" ".join(file.name for file in scratch.iterdir()))


def _load(folder: Path) -> Parts | None:
    """None if it is missing or damaged."""
    try:
        files = [folder / name for name in (folder / "contents").read_text().split()]
        return {file.stem: _map(file) for file in files}
    except (OSError, ValueError, EOFError, pl.exceptions.PolarsError):
        return None


def _map(file: Path) -> Any:
    if file.suffix == ".npy":
        return np.asarray(np.load(file, mmap_mode="r"))
    return pl.scan_ipc(file, glob=False, hive_partitioning=False).collect()
