from pathlib import Path
from typing import Annotated

import typer

from classifier.cli.options import HERE, JsonOption, WorkspaceOption
from classifier.cli.output import show, suggest_next
from classifier.errors import ClassifierError


def command(
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="ID...", help="Account ids, @handles, or X compliance files."),
    ] = None,
    ids_file: Annotated[
        Path | None,
        typer.Option("--ids", metavar="FILE", help="One id a line, or a table with an id column."),
    ] = None,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Erase people from the pool, labels, topics and models, for good."""
    if not ids and ids_file is None:
        raise typer.BadParameter("Name the ids to erase, or an X compliance file.")
    from classifier.api.forget import forget
    from classifier.render.forget import describe, some_of

    result = forget(ids or (), ids_file=ids_file, workspace=workspace)
    show(result, describe, as_json)
    if result.not_found:
        raise ClassifierError(
            f"Nobody in this workspace matches {some_of(result.not_found)}",
            "Check the spelling and the workspace. An id is still kept out of later ingests.",
        )
    suggest_next(
        workspace, *(["train", "--label", result.stale_models[0]] if result.stale_models else ["status"])
    )
