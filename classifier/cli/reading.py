"""Options of the verbs that read profile files."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from classifier.reading import ReadOptions

MapOption = Annotated[
    list[str] | None,
    typer.Option("--map", metavar="FIELD=COLUMN", help="Read a field from this column, as in bio=about."),
]
EdgesOption = Annotated[
    list[Path] | None,
    typer.Option("--edges", metavar="FILE", help="An edge list: on each line, the first follows the second."),
]
ReverseEdgesOption = Annotated[
    bool, typer.Option("--reverse-edges", help="In edge lists, the second account follows the first.")
]
SkipBadRowsOption = Annotated[
    bool, typer.Option("--skip-bad-rows", help="Go on past broken rows, and save them to a file.")
]
RejectsOption = Annotated[
    Path | None,
    typer.Option("--rejects", metavar="FILE", help="Where to save them. Default: rejected-rows.jsonl."),
]
DateOrderOption = Annotated[
    Literal["dmy", "mdy"] | None, typer.Option("--date-order", help="How to read a date like 01/02/2026.")
]
EncodingOption = Annotated[
    str | None, typer.Option("--encoding", metavar="NAME", help="Of text files. Default: recognised.")
]


def read_options(
    mapping: list[str] | None = None,
    edges: list[Path] | None = None,
    reverse_edges: bool = False,
    skip_bad_rows: bool = False,
    rejects: Path | None = None,
    date_order: Literal["dmy", "mdy"] | None = None,
    encoding: str | None = None,
) -> "ReadOptions":
    from classifier.reading import ReadOptions

    columns = {}
    for pair in mapping or ():
        field, _, column = (part.strip() for part in pair.partition("="))
        if not field or not column:
            raise typer.BadParameter(f"{pair!r} is not like bio=about.", param_hint="--map")
        columns[field] = column
    return ReadOptions(
        columns, tuple(edges or ()), reverse_edges, skip_bad_rows, rejects, date_order, encoding
    )
