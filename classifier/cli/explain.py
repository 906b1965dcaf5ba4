from functools import partial
from typing import Annotated

import typer

from classifier.cli import options
from classifier.cli.output import show, suggest_next


def command(
    id_: Annotated[str | None, typer.Argument(metavar="[ID]", help="A profile of the pool.")] = None,
    label: options.ModelLabelOption = None,
    model: options.ModelOption = None,
    top: Annotated[int, typer.Option("-n", min=1, metavar="N", help="How many to show.")] = 15,
    workspace: options.WorkspaceOption = options.HERE,
    as_json: options.JsonOption = False,
    html: options.HtmlOption = None,
) -> None:
    """Show what moved one profile's score or, with no id, the most telling signs overall."""
    options.require_one_model(label, model)
    from classifier.api.explain import explain
    from classifier.render.explain import describe

    result = explain(id_, label=label, model=model, top=top, workspace=workspace)
    show(result, partial(describe, top=top), as_json, html)
    if label:
        suggest_next(workspace, "evaluate", "--label", result.label)
