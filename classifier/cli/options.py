"""Options that several verbs share."""

from pathlib import Path
from typing import Annotated

import typer

WorkspaceOption = Annotated[Path, typer.Option("-w", "--workspace", metavar="DIR", help="The workspace.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
HtmlOption = Annotated[Path | None, typer.Option("--html", metavar="FILE", help="Also write an HTML page.")]
LabelOption = Annotated[str, typer.Option("--label", metavar="NAME", help="The label, such as gender.")]
OutputOption = Annotated[
    Path | None,
    typer.Option("-o", "--output", metavar="FILE", help="A .csv, .jsonl or .parquet file. Default: stdout."),
]
ModelLabelOption = Annotated[
    str | None, typer.Option("--label", metavar="NAME", help="Use the workspace's model for this label.")
]
ModelOption = Annotated[Path | None, typer.Option("--model", metavar="DIR", help="Use this model folder.")]
DaskOption = Annotated[
    str | None, typer.Option("--dask", metavar="ADDRESS", help="Run on this Dask scheduler's cluster.")
]

HERE = Path()


def require_one_model(label: str | None, model: Path | None) -> None:
    if (label is None) == (model is None):
        raise typer.BadParameter("Give either --label or --model.")
