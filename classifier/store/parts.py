"""The pool's files: Arrow parts that never change, and the manifest that lists them."""

import os
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson
import polars as pl

from classifier.errors import ClassifierError
from classifier.files import replacing_file

FORMAT = 1
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Part:
    name: str
    rows: int
    size: int


@dataclass(frozen=True)
class Manifest:
    version: str = "empty"
    parts: Sequence[Part] = ()
    last_ingest: dict[str, Any] = field(default_factory=dict)
    format: int = FORMAT


def damaged(path: Path) -> ClassifierError:
    return ClassifierError(
        f"The pool is damaged: {path} cannot be read.",
        f"Delete the folder {path.parent} and ingest your files again. Labels and models are kept.",
    )


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        stored = orjson.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise ClassifierError(
                f"The pool in {folder} was written by a newer version.", "Upgrade profile-classifier."
            )
        parts = [Part(Path(part["name"]).name, int(part["rows"]), part["size"]) for part in stored["parts"]]
        return Manifest(stored["version"], parts, dict(stored["last_ingest"]))
    except FileNotFoundError:
        return Manifest()
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(path) from error


def write_manifest(folder: Path, manifest: Manifest) -> None:
    with replacing_file(folder / MANIFEST) as scratch:
        scratch.write_bytes(orjson.dumps(manifest))


def write_part(folder: Path, profiles: pl.DataFrame) -> Part:
    # Uncompressed, so that single rows are read in place. The oldest layout copies each string, where
    # the newest shares buffers that may still hold the text of rows that were filtered out.
    data = profiles.rechunk().write_ipc(None, compat_level=pl.CompatLevel.oldest()).getbuffer()
    path = folder / f"{secrets.token_hex(8)}.arrow"
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    return Part(path.name, len(profiles), len(data))


def part_path(folder: Path, part: Part) -> Path:
    path = folder / part.name
    if path.exists() and path.stat().st_size == part.size:
        return path
    if part in read_manifest(folder).parts:
        raise damaged(path)
    raise ClassifierError("Another command changed the pool while this one read it.", "Run it again.")


def read_part(
    folder: Path, part: Part, columns: Sequence[str] | None = None, rows: pl.Series | None = None
) -> pl.DataFrame:
    """Touches only the bytes of the columns and rows asked for."""
    import pyarrow as pa

    path = part_path(folder, part)
    try:
        with pa.memory_map(str(path)) as file:
            table = pa.ipc.open_file(file).read_all()
        if columns is not None:
            table = table.select(columns)
        return pl.DataFrame(table if rows is None else table.take(rows.to_arrow()))
    except pa.ArrowException as error:
        raise damaged(path) from error


def sweep(folder: Path, spare: Sequence[Part] = ()) -> None:
    """Delete replaced parts and whatever a killed writer left. Needs the workspace's lock."""
    listed = {MANIFEST, *(part.name for part in (*read_manifest(folder).parts, *spare))}
    for path in folder.glob("*"):
        if path.name not in listed:
            path.unlink()
