from pathlib import Path
from typing import Annotated, Literal

import typer

from classifier.cli.options import HERE, DaskOption, HtmlOption, JsonOption, WorkspaceOption
from classifier.cli.output import show, suggest_next


def command(
    view: Annotated[
        Literal["bio", "posts", "follows"] | None, typer.Option(help="Default: all of them.")
    ] = None,
    count: Annotated[
        int | None,
        typer.Option("--topics", min=2, metavar="K", help="Default: 100, or fewer in a small pool."),
    ] = None,
    engine: Annotated[Literal["native", "gensim"] | None, typer.Option(help="Default: native.")] = None,
    coherence: Annotated[
        bool, typer.Option("--coherence", help="Also measure each topic's coherence.")
    ] = False,
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the topics as .npy and JSON.")
    ] = None,
    dask: DaskOption = None,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
    html: HtmlOption = None,
) -> None:
    """Fit and show the pool's topics. --topics and --engine are remembered."""
    from classifier.api.topics import topics
    from classifier.render.topics import describe

    result = topics(
        view=view,
        topics=count,
        engine=engine,
        coherence=coherence,
        export=export,
        dask=dask,
        workspace=workspace,
    )
    show(result, describe, as_json, html)
    suggest_next(workspace, "label", "--label", "NAME", "--classes", "a,b")
