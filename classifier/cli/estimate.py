"""classifier estimate"""

from typing import Annotated

import typer

from classifier.cli.options import HERE, HtmlOption, JsonOption, LabelOption, WorkspaceOption
from classifier.cli.output import show, suggest_next


def command(
    label: LabelOption,
    by: Annotated[str | None, typer.Option(metavar="FIELD", help="Also give shares by this field.")] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="CLASS", help="Leave a class out of the denominator.")
    ] = None,
    no_model: Annotated[bool, typer.Option("--no-model", help="Use the audit labels alone.")] = False,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
    html: HtmlOption = None,
) -> None:
    """Estimate each class's share of the pool, with a 95% interval."""
    from classifier.api.estimate import estimate
    from classifier.render.estimate import describe

    result = estimate(label=label, by=by, exclude=exclude or (), use_model=not no_model, workspace=workspace)
    show(result, describe, as_json, html)
    more = result.audit.owed or 100
    suggest_next(
        workspace, "labels", "next", "--label", result.label, "--audit", "-n", more, "-o", "audit.csv"
    )
