"""The choices that a file cannot make for itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from classifier.files import PathLike

REJECTS_NAME = "rejected-rows.jsonl"

DateOrder = Literal["dmy", "mdy"]


@dataclass(frozen=True)
class ReadOptions:
    mapping: Mapping[str, str] = field(default_factory=dict)  # such as {"bio": "about"}
    edges: Sequence[PathLike] = ()  # edge lists, joined to the profiles
    reverse_edges: bool = False  # the second account of an edge follows the first
    skip_bad_rows: bool = False
    rejects: PathLike | None = None  # where skipped rows go; REJECTS_NAME if not given
    date_order: DateOrder | None = None  # how to read 01/02/2026
    encoding: str | None = None  # of text files, where recognising it goes wrong
