"""Reading many sources as one run of profiles, streamed where possible and staged where not."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from classifier import progress
from classifier.errors import ClassifierError
from classifier.profiles.column_names import mapped_roles, plain
from classifier.profiles.forgotten import AccountStatus
from classifier.profiles.schema import profile_columns
from classifier.reading.dumps import Dump
from classifier.reading.formats.containers import BATCH_BYTES, Container
from classifier.reading.formats.sources import Source, Sources, expand_sources, is_frame
from classifier.reading.layouts.edges import edge_profiles
from classifier.reading.ledger import Counts, RowLedger, describe_formats, describe_remarks
from classifier.reading.options import ReadOptions
from classifier.reading.staging import Staging

_ADVICE = "To go on without such rows, add --skip-bad-rows."
_CHUNK_ROWS = 50_000
_VIEWS = ("bio", "posts", "follows")


class Reading:
    """Iterate once for frames of profiles in input order. Afterwards `counts` says what was read.

    `task` names the progress bar. With `into_pool`, repeated ids may be left for the pool to merge,
    staging uses that folder, and nothing is said: the caller reports `counts`. Otherwise an id that first
    repeats far into the sources gives two rows, unless `merged` has them staged in any case.
    """

    def __init__(
        self,
        sources: Sources,
        options: ReadOptions | None = None,
        columns: Collection[str] | None = None,
        *,
        task: str = "Reading",
        into_pool: Path | None = None,
        merged: bool = False,
    ) -> None:
        self._options = options or ReadOptions()
        self._mapping = mapped_roles(self._options.mapping)
        self._dumps = _opened(sources)
        self._edges = _opened(self._options.edges)
        self._columns = profile_columns(columns)
        self._task = task
        self._pool = into_pool
        self._merged = merged
        self._each_has_mapping = True
        self.lacking: dict[str, str] = {}  # by view, a source whose first rows have none; set by `streamed`
        self.counts = Counts()
        self.statuses: dict[str, AccountStatus] = {}  # complete once the first chunk has been read
        if sum(str(source) == "standard input" for source in self._files) > 1:
            raise ClassifierError("Standard input can be read only once.", "Name files for the others.")

    @property
    def _files(self) -> list[Source]:
        return [source for source in (*self._dumps, *self._edges) if isinstance(source, Source)]

    @property
    def shardable(self) -> bool:
        """Whether each source is a file that gives the same rows when read alone."""
        only_files = len(self._files) == len(self._dumps) and not self.has_pipe
        return only_files and self.streamed and self._each_has_mapping

    @property
    def has_pipe(self) -> bool:
        return any(file.is_pipe for file in self._files)

    @cached_property
    def streamed(self) -> bool:
        """Whether every profile has one record, judged by each source's format and first rows."""
        if self._edges or self._merged:
            return False
        ids, views = [], set()
        for source in self._dumps:
            dump = Dump(source, _VIEWS, RowLedger(replace(self._options, skip_bad_rows=True)), looking=True)
            for batch in dump.batches():
                ids.append(batch["id"].hash())
                views.add(present := frozenset(view for view in _VIEWS if batch[view].count()))
                if isinstance(source, Source) and len(self._dumps) > 1:
                    self.lacking |= dict.fromkeys(set(_VIEWS) - present, str(source))
                if isinstance(source, Source):
                    break
            self._each_has_mapping &= set(map(plain, self._mapping.values())) <= dump.layout.seen
            if dump.scattered:
                return False
        if self._pool is not None or not ids:
            return True
        # Files that hold different things, such as bios and follows, may be about the same people.
        alike = len(views) == 1 or len(self._dumps) == 1
        return alike and not pl.concat(ids).is_duplicated().any()

    def __iter__(self) -> Iterator[pl.DataFrame]:
        streamed = self.streamed
        sizes = [source.size for source in self._files]
        total = sum(sizes) if sizes and not self.has_pipe else None
        with ExitStack() as stack:
            ledger = RowLedger(self._options, stack, _ADVICE)
            self.counts = ledger.counts
            advance = stack.enter_context(progress.task(self._task, total))
            staging = Staging(self.counts, self._pool)
            self.statuses = staging.statuses
            batches = self._batches(ledger, advance)
            for chunk in _even(
                batch.select(self._columns) for batch in (batches if streamed else staging.merged(batches))
            ):
                self.counts.kept += len(chunk)
                yield chunk
        if self._pool is None:
            counts = self.counts
            progress.note(f"Read as {describe_formats(counts.formats)}. Rows: {counts.read:,}.")
            for sentence in describe_remarks(counts.remarks, counts.repaired, counts.rejects):
                progress.note(sentence)

    def _batches(self, ledger: RowLedger, advance: progress.Advance) -> Iterator[pl.DataFrame]:
        seen: set[str] = set()
        for source in self._dumps:
            dump = Dump(source, self._columns, ledger)
            yield from _advancing(dump.batches(), source, advance)
            ledger.counts.formats[dump.format] += 1
            seen |= dump.layout.seen
        for role, column in self._mapping.items():
            if plain(column) not in seen:
                raise ClassifierError(
                    f"No column is called {column!r}.", f"Check --map {role}={column}: it is FIELD=COLUMN."
                )
        for source in self._edges:
            if not isinstance(source, Source):
                raise ClassifierError("Edges must be given as files.", "Or put lists in a `follows` column.")
            yield from _advancing(edge_profiles(Container(source, ledger)), source, advance)
            ledger.counts.formats["edge list"] += 1


def read_profiles(
    sources: Sources,
    options: ReadOptions | None = None,
    columns: Collection[str] | None = None,
    *,
    task: str = "Reading",
) -> Iterator[pl.DataFrame]:
    """Bounded chunks of profiles in input order, with `id` and the `columns` asked for, or all."""
    return iter(Reading(sources, options, columns, task=task))


def holds_profiles(path: Path) -> bool:
    """Whether the first rows of a file read as profiles with a bio, posts or follows."""
    with suppress(ClassifierError):
        for source in Source(path).members():
            dump = Dump(source, _VIEWS, RowLedger(ReadOptions(skip_bad_rows=True)), looking=True)
            for batch in dump.batches():
                return any(batch[view].count() for view in _VIEWS)
    return False


def _opened(sources: Sources) -> list[Any]:
    singles = expand_sources(sources)
    return [
        part for single in singles for part in ([single] if is_frame(single) else Source(single).members())
    ]


def _advancing(
    batches: Iterable[pl.DataFrame], source: Any, advance: progress.Advance
) -> Iterator[pl.DataFrame]:
    if not isinstance(source, Source):
        yield from batches
        return
    done = source.position = 0
    for batch in batches:
        yield batch
        advance(source.position - done)
        done = source.position
    advance(source.size - done)


def _even(batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Small batches joined and long ones cut, so that each chunk is worth a step and none is huge."""
    held: list[pl.DataFrame] = []
    size = rows = 0
    for batch in batches:
        held.append(batch)
        size, rows = size + int(batch.estimated_size()), rows + len(batch)
        if size > BATCH_BYTES // 2 or rows >= _CHUNK_ROWS:
            pieces = -(-rows // _CHUNK_ROWS)
            yield from pl.concat(held).rechunk().iter_slices(-(-rows // pieces))
            held, size, rows = [], 0, 0
    if rows:
        yield pl.concat(held).rechunk()
