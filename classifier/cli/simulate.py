"""classifier simulate"""

from typing import Annotated

import typer

from classifier.cli.label import Strategy
from classifier.cli.options import HERE, HtmlOption, JsonOption, LabelOption, WorkspaceOption
from classifier.cli.output import show, suggest_next


def command(
    label: LabelOption,
    strategy: Annotated[
        list[Strategy] | None, typer.Option(help="Repeat for several. Default: balanced and margin.")
    ] = None,
    budget: Annotated[int, typer.Option(min=2, metavar="N", help="The most labels to ask for.")] = 500,
    repeats: Annotated[int, typer.Option(min=1, metavar="N", help="Runs to average.")] = 3,
    seed: Annotated[int, typer.Option(min=0, max=2**31, metavar="N", help="Of the random splits.")] = 0,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
    html: HtmlOption = None,
) -> None:
    """Replay labeling on known labels, and compare strategies with random."""
    from classifier.api.simulate import STRATEGIES_SHOWN, simulate
    from classifier.render.simulate import describe

    names = [one.value for one in strategy] if strategy else STRATEGIES_SHOWN
    result = simulate(
        label=label, strategies=names, budget=budget, repeats=repeats, seed=seed, workspace=workspace
    )
    show(result, describe, as_json, html)
    suggest_next(workspace, "label", "--label", result.label)
