"""classifier labels"""

from pathlib import Path
from typing import Annotated

import typer

from classifier.cli.options import HERE, JsonOption, LabelOption, WorkspaceOption
from classifier.cli.output import show, suggest_next

command = typer.Typer(help="Label in batches: a spreadsheet or a crowd.", no_args_is_help=True)


@command.command("import")
def import_(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A table with id and the label, or a crowd export.")
    ],
    label: LabelOption,
    audit: Annotated[
        bool, typer.Option("--audit", help="You drew these at random from the whole pool.")
    ] = False,
    annotator: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who answered, if the file does not say.")
    ] = None,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Read answers from a table, Mechanical Turk or Label Studio."""
    from classifier.ops.labels import import_labels
    from classifier.render.labels import describe

    result = import_labels(file, label=label, workspace=workspace, audit=audit, annotator=annotator)
    show(result, describe, as_json)
    suggest_next(workspace, "estimate" if audit else "train", "--label", result.label)
