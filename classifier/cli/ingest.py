from pathlib import Path
from typing import Annotated

import typer

from classifier.cli import reading
from classifier.cli.options import HERE, JsonOption, WorkspaceOption
from classifier.cli.output import show, suggest_next


def command(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE...", help="Files or folders; - is standard input.")
    ] = None,
    mapping: reading.MapOption = None,
    edges: reading.EdgesOption = None,
    reverse_edges: reading.ReverseEdgesOption = False,
    skip_bad_rows: reading.SkipBadRowsOption = False,
    rejects: reading.RejectsOption = None,
    date_order: reading.DateOrderOption = None,
    encoding: reading.EncodingOption = None,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Add profiles to the pool. A profile seen again is merged."""
    if not files and not edges:
        raise typer.BadParameter("Name a file of profiles, or an edge list with --edges.")
    from classifier.api.ingest import ingest
    from classifier.render.ingest import describe

    options = reading.read_options(
        mapping, edges, reverse_edges, skip_bad_rows, rejects, date_order, encoding
    )
    show(ingest(files or (), options=options, workspace=workspace), describe, as_json)
    suggest_next(workspace, "status")
