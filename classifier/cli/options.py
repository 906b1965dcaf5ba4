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

HERE = Path()
