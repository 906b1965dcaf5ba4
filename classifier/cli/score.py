from pathlib import Path
from typing import Annotated

import typer

from classifier.cli import options, reading
from classifier.cli.output import say, show, suggest_next


def command(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Files or folders; - is standard input.")
    ],
    label: options.ModelLabelOption = None,
    model: options.ModelOption = None,
    output: options.OutputOption = None,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, metavar="P", help="Leave the prediction empty below this.")
    ] = 0.0,
    out_of_fold: Annotated[
        bool,
        typer.Option(
            "--out-of-fold", help="Score each labeled profile by a model that did not see its label."
        ),
    ] = False,
    dask: options.DaskOption = None,
    mapping: reading.MapOption = None,
    edges: reading.EdgesOption = None,
    reverse_edges: reading.ReverseEdgesOption = False,
    skip_bad_rows: reading.SkipBadRowsOption = False,
    rejects: reading.RejectsOption = None,
    date_order: reading.DateOrderOption = None,
    encoding: reading.EncodingOption = None,
    workspace: options.WorkspaceOption = options.HERE,
    as_json: options.JsonOption = False,
) -> None:
    """Score profiles: one row each, in input order."""
    options.require_one_model(label, model)
    if as_json and output in (None, Path("-")):
        raise typer.BadParameter("--json prints a summary, so the rows need -o FILE.")
    from classifier.api.score import score
    from classifier.render.score import describe

    result = score(
        files,
        label=label,
        model=model,
        output=output or "-",
        min_confidence=min_confidence,
        out_of_fold=out_of_fold,
        options=reading.read_options(
            mapping, edges, reverse_edges, skip_bad_rows, rejects, date_order, encoding
        ),
        dask=dask,
        workspace=workspace,
    )
    summary = describe(result)
    say("\n".join([summary.title, *map(str, summary.parts)]))
    if as_json:
        show(result, describe, as_json)
    if model is None:
        suggest_next(workspace, "estimate", "--label", result.label)
    else:
        say(f"Next: read how often it errs in {model / 'README.md'}", "dim")
