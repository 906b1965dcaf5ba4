"""Add profiles to the pool."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import polars as pl

from classifier.data.fields import source_key
from classifier.data.readers import Counts, Reading, ReadOptions, Sources, expand_sources
from classifier.data.readers.options import REJECTS_NAME
from classifier.errors import ClassifierError
from classifier.files import PathLike
from classifier.store.forgotten import Forgotten
from classifier.store.parts import FORMAT
from classifier.store.pool import Edge
from classifier.store.pool_writing import PoolWriter, changing
from classifier.store.workspace import Workspace


@dataclass(frozen=True)
class Ingested:
    """`read` = `kept` + `merged` + `rejected`. A row is one record about one profile, or one edge."""

    read: int
    kept: int  # new profiles
    merged: int  # into a profile that was already there
    rejected: int  # broken, or about a forgotten account
    profiles: int  # in the pool now
    changed: bool
    formats: dict[str, int]  # files of each
    repaired: int
    remarks: dict[str, int]
    rejects: str | None
    sample_edge: Edge | None


def ingest(
    sources: Sources = (),
    *,
    edges: Sources = (),
    options: ReadOptions | None = None,
    workspace: PathLike = ".",
) -> Ingested:
    """Add the profiles in files, folders or frames to the pool. A profile seen again is merged.

    `edges` are edge lists, joined to the profiles. `options` renames columns, skips bad rows and so on.
    If anything fails, the pool stays as it was.
    """
    space = Workspace(workspace)
    options = options or ReadOptions()
    options = replace(
        options,
        edges=[*expand_sources(options.edges), *expand_sources(edges)],
        rejects=options.rejects or space.root / REJECTS_NAME,
    )
    sources = expand_sources(sources)
    with space.writing():
        before = space.pool()
        stamp, last = _stamp(sources, options), before.manifest.last_ingest
        if stamp is not None and last.get("stamp") == stamp:
            counts = Counts(read=last["read"], merged=last["read"], formats=Counter(last["formats"]))
        else:
            with changing(before) as writer:
                reading = Reading(sources, options, into_pool=before.folder)
                counts = _add(reading, writer, Forgotten(space.private))
                if not counts.read > counts.rejected and not len(before):
                    raise _nothing_read(counts)
                writer.sources.update(map(source_key, _files(sources, options)))
                if not counts.rejected:
                    writer.last_ingest = {
                        "stamp": stamp,
                        "read": counts.read,
                        "formats": dict(counts.formats),
                    }
        pool = space.pool()
        facts = {**vars(counts), "formats": dict(counts.formats), "remarks": dict(counts.remarks)}
        return Ingested(
            **facts,
            profiles=len(pool),
            changed=pool.version != before.version,
            sample_edge=pool.sample_edge(),
        )


def _add(reading: Reading, writer: PoolWriter, forgotten: Forgotten) -> Counts:
    refused = 0

    def allowed() -> Iterator[pl.DataFrame]:
        nonlocal refused
        for chunk in reading:
            rest = forgotten.remove_from(chunk)
            refused += len(chunk) - len(rest)
            yield rest

    before = len(writer)
    merged = writer.add(allowed())
    counts = reading.counts
    if not counts.read:
        raise _nothing_read(counts)
    counts.kept, counts.merged, counts.rejected = (
        len(writer) - before,
        counts.merged + merged,
        counts.rejected + refused,
    )
    if refused:
        counts.remarks["profiles left out because they have been forgotten"] = refused
    if writer.corrected:
        counts.remarks["profiles with a field replaced by a newer version of the same file"] = (
            writer.corrected
        )
    if reading.erased:
        before, deleted = len(writer), pl.col("id").is_in(reading.erased)
        writer.rewrite(lambda part: part.remove(deleted) if part.select(deleted.any()).item() else part)
        if removed := before - len(writer):
            counts.remarks["profiles removed from the pool because their accounts were deleted"] = removed
    return counts


def _nothing_read(counts: Counts) -> ClassifierError:
    if counts.rejects:
        return ClassifierError("Every row was rejected.", f"The reasons are in {counts.rejects}.")
    reasons = " ".join(f"{remark.capitalize()}: {count:,}." for remark, count in counts.remarks.items())
    return ClassifierError("No profiles were found in what was given.", reasons or "Is it empty?")


def _files(sources: list[Sources], options: ReadOptions) -> list[Path]:
    """Without frames and pipes."""
    return [file for file in (*sources, *options.edges) if isinstance(file, Path) and file.is_file()]


def _stamp(sources: list[Sources], options: ReadOptions) -> str | None:
    """The same for the same untouched files and options. Merging those twice in a row changes nothing."""
    files = _files(sources, options)
    if len(files) < len(sources) + len(options.edges):
        return None
    states = [
        (str(file.resolve()), (stat := file.stat()).st_size, stat.st_mtime_ns, stat.st_ctime_ns)
        for file in files
    ]
    return hashlib.sha256(repr((FORMAT, states, asdict(options))).encode()).hexdigest()
