"""From what the user names to streams of decompressed bytes."""

import bz2
import io
import lzma
import os
import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import IO, Any

import polars as pl

from classifier.data.readers.options import REJECTS_NAME
from classifier.errors import ClassifierError

Sources = Any  # a path, "-", a polars or pandas frame, or a sequence of them

_DATA_SUFFIXES = {".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".parquet", ".xlsx", ".zip"}
_PACKED_SUFFIXES = {".gz", ".zst", ".bz2", ".xz"}
_MAGIC = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd", b"BZh9": "bzip2", b"\xfd7zXZ": "xz"}
_MAGIC |= {b"BZh%d1AY" % level: "bzip2" for level in range(1, 9)}
_MAGIC[b"\x50\x2a\x4d\x18"] = "zstd"  # a skippable frame, as pzstd writes first
_PIECE = 1 << 20


class BrokenArchiveError(Exception):
    """The rest of a compressed file cannot be read."""


def is_frame(source: object) -> bool:
    return isinstance(source, pl.DataFrame | pl.LazyFrame) or hasattr(source, "iloc")


def expand_sources(sources: Sources) -> list[Any]:
    """The single files (as paths, or "-") and frames, with each folder's files in order of name."""
    if is_frame(sources):
        return [sources]
    if not isinstance(sources, str | os.PathLike):
        if isinstance(sources, bytes | dict) or not isinstance(sources, Iterable):
            raise ClassifierError("Profiles must be given as paths or as polars or pandas frames.")
        return [single for source in sources for single in expand_sources(source)]
    if str(sources) == "-":
        return ["-"]
    path = Path(sources)
    if not path.exists():
        raise ClassifierError(f"{path} does not exist.", "Check its name and folder.")
    if not path.is_dir():
        return [path]
    files = sorted(
        file for file in path.rglob("*") if _is_data(file.relative_to(path).parts) and file.is_file()
    )
    if not files:
        suffixes = ", ".join(sorted(_DATA_SUFFIXES))
        raise ClassifierError(f"The folder {path} has no data files.", f"Their names end in {suffixes}.")
    return files


def _is_data(parts: Sequence[str]) -> bool:
    hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in parts)
    suffix = PurePosixPath(parts[-1]).suffix.lower()
    return not hidden and parts[-1] != REJECTS_NAME and suffix in _DATA_SUFFIXES | _PACKED_SUFFIXES


class Source:
    """A file, a member of a zip file or a pipe. It can be opened for a look and then for reading."""

    def __init__(self, path: Path | str, member: zipfile.ZipInfo | None = None) -> None:
        self.path = Path(path)
        self.member = member
        self._stdin = path == "-"
        self.is_pipe = self._stdin or not self.path.is_file()
        self.size = 0 if self.is_pipe else member.file_size if member else self.path.stat().st_size
        self.position = 0
        self._pipe: _Replay | None = None

    def __str__(self) -> str:
        name = "standard input" if self._stdin else str(self.path)
        return f"{name}/{self.member.filename}" if self.member else name

    def members(self) -> list["Source"]:
        """Itself, or the data files in it if it is a zip file."""
        if self.is_pipe or self.path.suffix.lower() != ".zip":
            return [self]
        try:
            with zipfile.ZipFile(self.path) as archive:
                files = [info for info in archive.infolist() if not info.is_dir()]
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise ClassifierError(f"{self} is cut short or damaged.", "Download or copy it again.") from error
        data = [info for info in files if len(files) == 1 or _is_data(info.filename.split("/"))]
        return [Source(self.path, info) for info in sorted(data, key=lambda info: info.filename)]

    @contextmanager
    def open(self, looking: bool = False) -> Iterator[IO[bytes]]:
        """The stored bytes. A pipe will give again what it gave while `looking`."""
        with ExitStack() as stack:
            if self.is_pipe:
                self._pipe = self._pipe or _Replay(sys.stdin.buffer if self._stdin else self.path.open("rb"))
                yield io.BufferedReader(self._pipe.rewound(looking))
            elif self.member:
                archive = stack.enter_context(zipfile.ZipFile(self.path))
                try:
                    file = stack.enter_context(archive.open(self.member))
                except (RuntimeError, ValueError, zipfile.BadZipFile) as error:
                    raise ClassifierError(f"{self} cannot be unpacked.", "Unpack it yourself.") from error
                yield file
            else:
                yield stack.enter_context(self.path.open("rb"))

    def pieces(self, looking: bool = False) -> Iterator[bytes]:
        """The decompressed bytes, up to the point of any damage."""
        with self.open(looking) as stored:
            errors: tuple[type[Exception], ...] = (EOFError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)
            try:
                start = stored.peek(8)  # type: ignore[attr-defined]
                packing = next((name for magic, name in _MAGIC.items() if start.startswith(magic)), None)
                pieces: Iterator[bytes] = iter(partial(stored.read, _PIECE), b"")
                if packing:
                    pieces, error_type = _unpacking(packing, stored)
                    errors = (*errors, OSError, error_type)
                for piece in pieces:
                    self.position = 0 if self.is_pipe else stored.tell()
                    yield piece
            except errors as error:
                raise BrokenArchiveError from error


def _unpacking(packing: str, stored: IO[bytes]) -> tuple[Iterator[bytes], type[Exception]]:
    """The pieces, and the library's own error."""
    if packing == "gzip":
        from isal import igzip_lib

        return _gunzip(stored), igzip_lib.IsalError  # type: ignore[return-value]
    error: type[Exception] = OSError
    if packing == "zstd":
        long_range = {zstd().DecompressionParameter.window_log_max: 31}  # as public dumps are packed
        stream, error = zstd().ZstdFile(stored, options=long_range), zstd().ZstdError
    else:
        stream = bz2.BZ2File(stored) if packing == "bzip2" else lzma.LZMAFile(stored)  # noqa: SIM115
    return iter(partial(stream.read1, _PIECE), b""), error


def zstd() -> Any:
    return import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")


def _gunzip(stored: IO[bytes]) -> Iterator[bytes]:
    """isal's own file class would drop the last piece of a file that is cut short."""
    from isal import igzip_lib

    data = b""
    while data := data.lstrip(b"\0") or stored.read(_PIECE).lstrip(b"\0"):
        member = igzip_lib.IgzipDecompressor(flag=igzip_lib.DECOMP_GZIP)
        yield member.decompress(data, _PIECE)
        while not member.eof:
            data = stored.read(_PIECE) if member.needs_input else b""
            if member.needs_input and not data:
                raise EOFError
            yield member.decompress(data, _PIECE)
        data = member.unused_data


class _Replay(io.RawIOBase):
    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe
        self._seen = io.BytesIO()
        self._keeping = False

    def rewound(self, keeping: bool) -> "_Replay":
        self._seen.seek(0)
        self._keeping = keeping
        return self

    def readable(self) -> bool:
        return True

    def close(self) -> None:
        """Stays open for the next reader."""

    def readinto(self, buffer: Any) -> int:
        data = self._seen.read(len(buffer))
        if not data:
            data = self._pipe.read(len(buffer))
            if self._keeping:
                self._seen.write(data)
        buffer[: len(data)] = data
        return len(data)
