from typing import Annotated, Literal

import typer

from classifier.cli.graph_options import IdsArgument, IdsOption, deliver, gather_ids
from classifier.cli.options import HERE, HtmlOption, JsonOption, OutputOption, WorkspaceOption
from classifier.cli.output import suggest_next

Method = Literal[
    "blend", "adamic-adar", "jaccard", "resource-allocation", "pagerank", "hits", "salsa", "cosine", "popular"
]


def command(
    ids: IdsArgument = None,
    ids_file: IdsOption = None,
    n: Annotated[int, typer.Option("-n", min=1, metavar="N", help="Suggestions for each person.")] = 10,
    method: Annotated[Method, typer.Option(case_sensitive=False, help="How to score accounts.")] = "blend",
    strangers: Annotated[
        bool, typer.Option("--strangers", help="Leave out the person's own followers.")
    ] = False,
    evaluate: Annotated[
        bool, typer.Option("--evaluate", help="Compare every method on hidden follows.")
    ] = False,
    output: OutputOption = None,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
    html: HtmlOption = None,
) -> None:
    """Suggest accounts for people to follow, each with a reason."""
    named = bool(ids or ids_file)
    if not named and (output or not evaluate):
        raise typer.BadParameter("Name a profile or a file of them with --ids, or pass only --evaluate.")
    from classifier.api.graph.suggest import suggest
    from classifier.render.graph.suggest import describe
    from classifier.writing.rows import check_output

    check_output(output)
    result = suggest(
        gather_ids(ids, ids_file),
        n=n,
        method=method,
        strangers=strangers,
        evaluate=evaluate,
        workspace=workspace,
    )
    deliver(result, describe, result.suggestions if named else None, output, as_json, html, evaluate)
    suggest_next(workspace, *(["ties"] if evaluate else ["suggest", "--evaluate"]))
