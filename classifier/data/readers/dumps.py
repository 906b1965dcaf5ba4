"""One file or frame of profiles, whatever its format, as batches of profile records."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from typing import Any

import polars as pl

from classifier.data.readers.columnar import memory_frames, parquet_frames
from classifier.data.readers.containers import BLOCK_BYTES, Container, open_container
from classifier.data.readers.delimited import delimited_frames
from classifier.data.readers.json_lines import json_line_frames
from classifier.data.readers.layout import Layout
from classifier.data.readers.names import Names
from classifier.data.readers.options import ReadOptions
from classifier.data.readers.platforms import own_records, recognise
from classifier.data.readers.platforms.platform import Context, Platform
from classifier.data.readers.records import Numbered, line_records, record_frames, unwrapped
from classifier.data.readers.sources import Source
from classifier.data.readers.staging import DETAIL, EVENT, KEY
from classifier.data.readers.tally import LINE, Tally
from classifier.data.readers.text import Block
from classifier.data.readers.workbooks import workbook_frames

_SAMPLED_RECORDS = 20


class Dump:
    """`format` and `scattered` are known once the first batch has been read."""

    def __init__(self, source: Any, wanted: Collection[str], tally: Tally, looking: bool = False) -> None:
        self._source = source
        self._wanted = wanted
        self._tally = tally
        self._looking = looking
        self._names = Names(tally.options.mapping)
        self._name = source if isinstance(source, Source) else "The frame"
        self._platform: Platform | None = None
        self._kind = "data frame"
        self.layout = Layout(self._names, wanted, self._name, tally)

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
            self._tally.counts.read += len(batch) - int(details)
            if len(batch):
                yield batch

    def _tables(self) -> Iterator[pl.DataFrame]:
        if not isinstance(self._source, Source):
            yield from memory_frames(self._source, self._names, BLOCK_BYTES, self._name, self._tally)
            return
        container = open_container(self._source, self._tally, self._looking)
        self._kind = container.kind
        if container.kind == "Parquet":
            with container.seekable() as file:
                for frame in parquet_frames(file, self._needed, container.block_bytes, self._name):
                    self._source.position = max(self._source.position, min(file.tell(), self._source.size))
                    yield frame
        elif container.kind == "workbook":
            with container.seekable() as file:
                yield from self._table(workbook_frames(file, self._names.known, self._name, self._tally))
        elif container.kind == "CSV":
            yield from self._table(
                delimited_frames(container.blocks(), self._names.known, self._name, self._tally)
            )
        else:
            yield from self._json(container)

    def _needed(self, columns: list[str]) -> list[str]:
        return self._names.needed(columns, self._wanted)

    def _table(self, frames: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        for header in islice(frames, 1):
            self._platform = recognise([dict.fromkeys(header.columns)])
            if self._platform:
                rows = chain.from_iterable(frame.iter_rows(named=True) for frame in frames)
                yield from self._records((row.pop(LINE), row) for row in rows)
            else:
                empty = True
                for frame in filter(len, frames):
                    empty = False
                    yield frame
                if empty:
                    yield header

    def _json(self, container: Container) -> Iterator[pl.DataFrame]:
        if container.kind == "JSON":
            records = container.records()
            head = list(islice(records, _SAMPLED_RECORDS))
            self._platform = recognise(record for _, record in head)
            yield from self._records(chain(head, records))
            return
        blocks = container.blocks()
        held = list(islice(blocks, 1))
        sample = _sample(held)
        self._platform = recognise(record for _, record in sample)
        blocks = chain((held.pop() for _ in range(len(held))), blocks)
        if self._platform or list(unwrapped(sample[:1])) != sample[:1]:
            yield from self._records(container.records(blocks))
        else:
            yield from json_line_frames(blocks, self._names, self._wanted, self._name, self._tally)

    def _records(self, records: Iterable[Numbered]) -> Iterator[pl.DataFrame]:
        if self._platform:
            records = own_records(self._platform, records, Context(self._source, self._tally))
        else:
            records = unwrapped(records)
        return record_frames(records, self._names, self._name, self._tally)


def _sample(blocks: list[Block]) -> list[Numbered]:
    starts = (block._replace(data=_first_lines(block.data)) for block in blocks)
    return list(line_records(starts, "", Tally(ReadOptions(skip_bad_rows=True))))


def _first_lines(data: bytes) -> bytes:
    end = 0
    for _ in range(_SAMPLED_RECORDS):
        end = data.find(b"\n", end) + 1 or len(data)
    return data[:end]
