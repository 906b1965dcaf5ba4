"""What the graph verbs share: how people are named, and where rows and reports go."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from classifier.cli.output import say, show

if TYPE_CHECKING:
    from polars import DataFrame

    from classifier.render.document import Document

Result = TypeVar("Result")

IdsArgument = Annotated[list[str] | None, typer.Argument(metavar="ID...", help="Ids or handles.")]
IdsOption = Annotated[Path | None, typer.Option("--ids", metavar="FILE", help="A file of ids, one a line.")]
ThresholdOption = Annotated[
    int,
    typer.Option(min=1, metavar="N", help="The fewest mentions, or least follow weight, that make an edge."),
]


def gather_ids(ids: list[str] | None, file: Path | None) -> list[str]:
    from classifier.reading.tables import read_values

    return [*(ids or []), *(read_values(file) if file else [])]


def deliver(
    result: Result,
    describe: Callable[[Result], "Document"],
    rows: "DataFrame | None",
    output: Path | None,
    as_json: bool,
    html: Path | None,
    has_study: bool,
) -> None:
    """Rows go to `output`, or as CSV into a pipe. A terminal gets them in the report instead."""
    from classifier.writing.rows import write_rows

    to_file = output is not None and str(output) != "-"
    piped = not (to_file or as_json) and (output is not None or not sys.stdout.isatty())
    if rows is None or not (to_file or piped):
        show(result, describe, as_json, html)
        return
    write_rows([rows], output)
    if to_file:
        say(f"Wrote {len(rows):,} rows to {output}")
    if has_study or as_json or html:
        with redirect_stdout(sys.stderr if piped else sys.stdout):
            show(result, describe, as_json, html)
