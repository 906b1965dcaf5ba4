from classifier.cli.options import HERE, JsonOption, WorkspaceOption
from classifier.cli.output import show, suggest_next


def command(workspace: WorkspaceOption = HERE, as_json: JsonOption = False) -> None:
    """Show what the workspace holds, and the next step."""
    from classifier.api.status import status
    from classifier.render.status import describe

    result = status(workspace=workspace)
    show(result, describe, as_json)
    suggest_next(workspace, *result.next)
