from typing import Annotated, Literal

import typer

from classifier.cli.graph_options import IdsArgument, IdsOption, gather_ids
from classifier.cli.options import HERE, HtmlOption, JsonOption, WorkspaceOption
from classifier.cli.output import show, suggest_next


def command(
    ids: IdsArgument = None,
    ids_file: IdsOption = None,
    hashtag: Annotated[str | None, typer.Option(metavar="TAG", help="Map everyone who used this.")] = None,
    method: Annotated[
        Literal["affinity", "louvain", "leiden", "walktrap", "girvan-newman"],
        typer.Option(case_sensitive=False, help="How to find groups."),
    ] = "affinity",
    overlap: Annotated[bool, typer.Option("--overlap", help="Let an account be in several groups.")] = False,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
    html: HtmlOption = None,
) -> None:
    """Map the interests of a person or an audience, from the accounts they follow."""
    if not (ids or ids_file or hashtag):
        raise typer.BadParameter("Name a profile, a file of them with --ids, or a --hashtag.")
    from classifier.api.graph.interests import interests
    from classifier.render.graph.interests import describe

    asked = gather_ids(ids, ids_file)
    result = interests(asked, hashtag=hashtag, method=method, overlap=overlap, workspace=workspace)
    show(result, describe, as_json, html)
    for found in [found for found in result.maps if found.groups][:1]:
        suggest_next(workspace, "suggest", found.id)
