from pathlib import Path
from typing import Annotated, Literal

import typer

from classifier.cli.graph_options import ThresholdOption, deliver
from classifier.cli.options import HERE, HtmlOption, JsonOption, OutputOption, WorkspaceOption
from classifier.cli.output import suggest_next


def command(
    pairs: Annotated[Path | None, typer.Argument(metavar="PAIRS.csv", help="Columns a and b.")] = None,
    hashtags_only: Annotated[bool, typer.Option("--hashtags-only", help="Use no edges as features.")] = False,
    graph: Annotated[
        Literal["follow", "mutual", "mention", "mutual-mention"],
        typer.Option(case_sensitive=False, help="What counts as a tie."),
    ] = "follow",
    threshold: ThresholdOption = 1,
    output: OutputOption = None,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
    html: HtmlOption = None,
) -> None:
    """Predict whether pairs of people are connected. With no pairs, test how well that works."""
    if output and not pairs:
        raise typer.BadParameter("-o writes the probabilities of pairs, so name a file of pairs.")
    from classifier.api.graph.ties import ties
    from classifier.render.graph.ties import describe
    from classifier.writing.rows import check_output

    check_output(output)
    result = ties(pairs, hashtags_only=hashtags_only, graph=graph, threshold=threshold, workspace=workspace)
    deliver(result, describe, result.pairs, output, as_json, html, has_study=pairs is None)
    suggest_next(workspace, "ties", *([] if pairs else ["PAIRS.csv", "-o", "ties.csv"]))
