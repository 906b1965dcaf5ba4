from pathlib import Path
from typing import Annotated

import typer

from classifier.cli.options import HERE, HtmlOption, JsonOption, LabelOption, WorkspaceOption
from classifier.cli.output import show, suggest_next


def command(
    label: LabelOption,
    test: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Test the model on held-out labels.")
    ] = None,
    by: Annotated[str | None, typer.Option(metavar="FIELD", help="Also slice by this field.")] = None,
    ablation: Annotated[
        bool, typer.Option("--ablation", help="Measure what each kind of feature adds.")
    ] = False,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
    html: HtmlOption = None,
) -> None:
    """Measure how well a label is guessed, with intervals."""
    from classifier.api.evaluate import evaluate
    from classifier.render.evaluate import describe

    result = evaluate(label=label, test=test, by=by, ablation=ablation, workspace=workspace)
    show(result, describe, as_json, html)
    keep_labeling = result.learning_curve and result.learning_curve.more_labels_help is not False
    suggest_next(workspace, "label" if keep_labeling else "estimate", "--label", result.label)
