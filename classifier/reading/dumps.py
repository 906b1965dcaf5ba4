"""One file or frame of profiles, whatever its format, as batches of profile records."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

import polars as pl

from classifier.profiles.column_names import Names
from classifier.reading.formats.columnar import memory_frames
from classifier.reading.formats.containers import BATCH_BYTES, Container
from classifier.reading.formats.json_lines import json_line_frames
from classifier.reading.formats.lines import LineBatch
from classifier.reading.formats.records import Numbered, line_records, record_frames, unwrapped
from classifier.reading.formats.sources import Source
from classifier.reading.layouts.headers import find_header
from classifier.reading.layouts.layout import Layout
from classifier.reading.ledger import LINE, RowLedger
from classifier.reading.options import ReadOptions
from classifier.reading.platforms import own_records, recognise
from classifier.reading.platforms.platform import Context, Platform
from classifier.reading.staging import DETAIL, EVENT, KEY

Item = TypeVar("Item")
_SAMPLED_RECORDS = 20


class Dump:
    """`format` and `scattered` are known once the first batch has been read."""

    def __init__(
        self, source: Any, wanted: Collection[str], ledger: RowLedger, looking: bool = False
    ) -> None:
        self._source = source
        self._wanted = wanted
        self._ledger = ledger
        self._looking = looking
        self._names = Names(ledger.options.mapping)
        self._name = source if isinstance(source, Source) else "The frame"
        self._platform: Platform | None = None
        self._kind = "data frame"
        self.layout = Layout(self._names, wanted, self._name, ledger)

    @property
    def scattered(self) -> bool:
        return self._platform.scattered if self._platform else self.layout.one_post_a_row

    @property
    def format(self) -> str:
        if self._platform:
            return self._platform.name
        if {"idstr", "screenname"} <= self.layout.seen:
            return "X v1.1 users"
        return "m3inference input" if {"screenname", "imgpath"} <= self.layout.seen else self._kind

    def batches(self) -> Iterator[pl.DataFrame]:
        for rows in self._tables():
            batch = self.layout.profiles(
                rows, [name for name in (EVENT, KEY) if self._platform and name in rows.columns]
            )
            details = (batch[EVENT] == DETAIL).sum() if EVENT in batch.columns else 0
            self._ledger.counts.read += len(batch) - int(details)
            if len(batch):
                yield batch

    def _tables(self) -> Iterator[pl.DataFrame]:
        if not isinstance(self._source, Source):
            return memory_frames(self._source, self._names, BATCH_BYTES, self._name, self._ledger)
        container = Container(self._source, self._ledger, self._looking)
        self._kind = container.kind
        if container.kind == "JSON":
            head, records = _peek(container.records(), _SAMPLED_RECORDS)
            self._platform = recognise(record for _, record in head)
            return self._records(records)
        if container.kind == "JSON Lines":
            return self._json_lines(container.batches())
        needed = partial(self._names.needed, wanted=self._wanted)
        frames = container.tables(partial(find_header, self._names.known), choose=needed)
        return frames if container.kind == "Parquet" else self._grid(frames)

    def _grid(self, frames: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        header = list(islice(frames, 1))
        self._platform = recognise(dict.fromkeys(frame.columns) for frame in header)
        if self._platform:
            rows = chain.from_iterable(frame.iter_rows(named=True) for frame in frames)
            return self._records((row.pop(LINE), row) for row in rows)
        # The first rows decide what the columns mean. A header with none is still checked.
        first, frames = _peek(filter(len, frames), 1)
        return frames if first else iter(header)

    def _json_lines(self, batches: Iterator[LineBatch]) -> Iterator[pl.DataFrame]:
        first, batches = _peek(batches, 1)
        starts = (LineBatch.of(1, b"".join(batch.first_lines(_SAMPLED_RECORDS))) for batch in first)
        sample = list(line_records(starts, "", RowLedger(ReadOptions(skip_bad_rows=True))))
        self._platform = recognise(record for _, record in sample)
        if self._platform or list(unwrapped(sample[:1])) != sample[:1]:
            return self._records(line_records(batches, self._name, self._ledger))
        return json_line_frames(batches, self._names, self._wanted, self._name, self._ledger)

    def _records(self, records: Iterable[Numbered]) -> Iterator[pl.DataFrame]:
        if self._platform:
            records = own_records(self._platform, records, Context(self._source, self._ledger))
        else:
            records = unwrapped(records)
        return record_frames(records, self._names, self._name, self._ledger)


def _peek(items: Iterator[Item], count: int) -> tuple[list[Item], Iterator[Item]]:
    head = list(islice(items, count))
    return head, chain(head, items)
