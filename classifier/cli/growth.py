from pathlib import Path
from typing import Annotated, Literal

import typer

from classifier.cli.graph_options import ThresholdOption, deliver
from classifier.cli.options import HERE, HtmlOption, JsonOption, OutputOption, WorkspaceOption
from classifier.cli.output import suggest_next


def command(
    early: Annotated[int, typer.Option(min=2, metavar="K", help="Predict from the first K adopters.")] = 10,
    tags: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Tags to predict, one a line. Default: those too young to judge."),
    ] = None,
    horizon: Annotated[
        float | None, typer.Option(metavar="DAYS", help="Time allowed to reach 2K. Default: from the data.")
    ] = None,
    graph: Annotated[
        Literal["follow", "mention"], typer.Option(case_sensitive=False, help="What links the adopters.")
    ] = "follow",
    threshold: ThresholdOption = 1,
    output: OutputOption = None,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
    html: HtmlOption = None,
) -> None:
    """Predict which hashtags will double their adopters, and test how well that works."""
    from classifier.api.graph.growth import growth
    from classifier.reading.tables import read_values
    from classifier.render.graph.growth import describe
    from classifier.writing.rows import check_output

    check_output(output)
    listed = read_values(tags) if tags else None
    result = growth(
        listed, early=early, horizon=horizon, graph=graph, threshold=threshold, workspace=workspace
    )
    deliver(result, describe, result.tags, output, as_json, html, has_study=True)
    for tag in result.tags.filter(outcome="open").top_k(1, by="probability")["tag"]:
        suggest_next(workspace, "interests", "--hashtag", tag)
