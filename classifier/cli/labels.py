"""classifier labels"""

import csv
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from classifier.cli.label import Strategy, StrategyOption
from classifier.cli.options import HERE, JsonOption, LabelOption, OutputOption, WorkspaceOption
from classifier.cli.output import say, show, suggest_next

command = typer.Typer(help="Label in batches: a spreadsheet or a crowd.", no_args_is_help=True)


@command.command("import")
def import_(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A table with id and the label, or a crowd export.")
    ],
    label: Annotated[
        str | None, typer.Option(metavar="NAME", help="The label. Leave it out to restore a whole export.")
    ] = None,
    audit: Annotated[
        bool, typer.Option("--audit", help="You drew these at random from the whole pool.")
    ] = False,
    annotator: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who answered, if the file does not say.")
    ] = None,
    classes: Annotated[str, typer.Option(metavar="A,B", help="Declare classes, such as one named NA.")] = "",
    force: Annotated[
        bool, typer.Option("--force", help="With --audit: skip the test of randomness.")
    ] = False,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Read answers from a table, Mechanical Turk, Label Studio or `labels export`."""
    from classifier.api.labels.importing import import_labels, restore_labels
    from classifier.render.labels import describe, describe_restored

    if label is None:
        if audit or classes:
            raise typer.BadParameter("--audit and --classes need --label.")
        show(restore_labels(file, workspace=workspace, annotator=annotator), describe_restored, as_json)
        suggest_next(workspace, "status")
        return
    result = import_labels(
        file,
        label=label,
        workspace=workspace,
        audit=audit,
        annotator=annotator,
        classes=next(csv.reader([classes])),
        force=force,
    )
    show(result, describe, as_json)
    suggest_next(workspace, "estimate" if audit else "train", "--label", result.label)


@command.command()
def withdraw(
    which: Annotated[
        str | None,
        typer.Argument(metavar="[FILE]", help="An import's file name or number. Default: the latest."),
    ] = None,
    label: Annotated[str | None, typer.Option(metavar="NAME", help="Only imports of this label.")] = None,
    list_: Annotated[bool, typer.Option("--list", help="List the imports, and withdraw nothing.")] = False,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Take back an import. The answers that it replaced stand again."""
    from classifier.api.labels.withdraw import list_imports, withdraw_labels
    from classifier.render.labels import describe_imports, describe_withdrawn

    if list_:
        show({"imports": list_imports(label=label, workspace=workspace)}, describe_imports, as_json)
        return
    show(withdraw_labels(which, label=label, workspace=workspace), describe_withdrawn, as_json)
    suggest_next(workspace, "status")


class Format(StrEnum):
    csv = "csv"
    mturk = "mturk"
    labelstudio = "labelstudio"


@command.command("next")
def next_(
    label: LabelOption,
    count: Annotated[int, typer.Option("-n", "--count", min=1, metavar="N", help="How many profiles.")] = 100,
    output: OutputOption = None,
    format: Annotated[Format, typer.Option(help="Who the batch is for.")] = Format.csv,
    audit: Annotated[bool, typer.Option("--audit", help="Draw at random, for `estimate`.")] = False,
    strategy: StrategyOption = Strategy.balanced,
    search: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Profiles with these words, to seed a rare class.")
    ] = None,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Write the next profiles to label, and remember them as pending."""
    from classifier.api.labels.batches import next_labels
    from classifier.render.writers.json import to_json

    batch = next_labels(
        label=label,
        count=count,
        output=output or (None if as_json else "-"),
        format=format.value,
        audit=audit,
        strategy=strategy.value,
        search=search,
        workspace=workspace,
    )
    if as_json:
        typer.echo(to_json(batch).encode())
    where = f" Wrote {' and '.join(batch.files)}." if output else ""
    say(f"Chose {len(batch.ids):,} profiles ({batch.chosen_by}); {batch.pending:,} are pending.{where}")
    if format is Format.csv:
        say(f"Fill in the column '{batch.label}' with a class, or with 'cannot tell'.")
    suggest_next(
        workspace,
        "labels",
        "import",
        output if output and format is Format.csv else "FILE",
        "--label",
        batch.label,
    )


@command.command()
def release(label: LabelOption, workspace: WorkspaceOption = HERE) -> None:
    """Let pending profiles be handed out again."""
    from classifier.api.labels.batches import release_labels

    say(f"Released {release_labels(label=label, workspace=workspace):,} profiles.")
    suggest_next(workspace, "labels", "next", "--label", label)


@command.command()
def field(
    label: LabelOption,
    off: Annotated[bool, typer.Option("--off", help="Stop using the field.")] = False,
    workspace: WorkspaceOption = HERE,
) -> None:
    """Use the dump's field of this name as labels, under people's answers."""
    from classifier.api.labels.field import use_field

    say(f"Labels that now come from the field: {use_field(label=label, use=not off, workspace=workspace):,}.")
    suggest_next(workspace, "train", "--label", label)


@command.command()
def export(
    label: Annotated[str | None, typer.Option(metavar="NAME", help="Default: every label.")] = None,
    output: OutputOption = None,
    settled: Annotated[bool, typer.Option("--settled", help="One row a profile, by majority.")] = False,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Write every answer, with who gave it, when and why. It is a full backup of the labels."""
    from classifier.api.labels.export import export_labels
    from classifier.render.writers.json import to_json

    output_or_stdout = output or (None if as_json else "-")
    table = export_labels(label=label, output=output_or_stdout, settled=settled, workspace=workspace)
    if as_json:
        typer.echo(to_json({"answers": table}).encode())
    if output:
        say(f"Wrote {len(table):,} rows to {output}")
