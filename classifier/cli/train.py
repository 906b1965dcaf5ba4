from pathlib import Path
from typing import Annotated, Literal

import typer

from classifier.cli import reading
from classifier.cli.options import HERE, JsonOption, LabelOption, WorkspaceOption
from classifier.cli.output import show, suggest_next


def command(
    label: LabelOption,
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Profiles to ingest first.")
    ] = None,
    labels: Annotated[
        Path | None, typer.Option("--labels", metavar="FILE", help="Labels to import first.")
    ] = None,
    learner: Annotated[Literal["sklearn", "vw"], typer.Option(help="vw makes a sparse model.")] = "sklearn",
    aggregate_only: Annotated[
        bool | None,
        typer.Option("--aggregate-only/--per-person", help="Whether the model may describe single people."),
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
    """Train a model for a label, and cross-validate it."""
    from classifier.api.train import train
    from classifier.render.train import describe

    options = reading.read_options(
        mapping, edges, reverse_edges, skip_bad_rows, rejects, date_order, encoding
    )
    result = train(
        files or (),
        label=label,
        labels=labels,
        learner=learner,
        aggregate_only=aggregate_only,
        options=options,
        workspace=workspace,
    )
    show(result, describe, as_json)
    if result.aggregate_only:
        suggest_next(workspace, "estimate", "--label", result.label)
    else:
        suggest_next(
            workspace, "score", files[0] if files else "FILE", "--label", result.label, "-o", "scores.csv"
        )
