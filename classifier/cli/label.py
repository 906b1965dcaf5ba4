"""classifier label"""

import contextlib
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from classifier.cli.options import HERE, JsonOption, LabelOption, WorkspaceOption
from classifier.cli.output import console, say, show, suggest_next

if TYPE_CHECKING:
    from classifier.labels.sessions.session import Session


class Strategy(StrEnum):
    balanced = "balanced"
    margin = "margin"
    entropy = "entropy"
    ranked = "ranked"
    committee = "committee"
    diverse = "diverse"
    random = "random"


StrategyOption = Annotated[Strategy, typer.Option(help="How profiles are picked.")]


def command(
    label: LabelOption,
    classes: Annotated[
        str, typer.Option(metavar="A,B", help="The classes, added to any already known.")
    ] = "",
    web: Annotated[bool, typer.Option("--web", help="Label in the browser.")] = False,
    audit: Annotated[bool, typer.Option("--audit", help="Show random audit cards only.")] = False,
    audit_share: Annotated[
        float, typer.Option(min=0, max=1, metavar="SHARE", help="Of audit cards otherwise.")
    ] = 0.25,
    annotator: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: your login name. The page asks.")
    ] = None,
    overlap: Annotated[
        float, typer.Option(min=0, max=1, metavar="SHARE", help="Of cards that someone else has answered.")
    ] = 0.0,
    strategy: StrategyOption = Strategy.balanced,
    show_guess: Annotated[bool, typer.Option("--show-guess", help="Show the model's guess.")] = False,
    host: Annotated[str, typer.Option(metavar="NAME", help="Where the page is served.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 is any free one.")] = 0,
    workspace: WorkspaceOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Label profiles in the terminal or the browser. Every answer is saved at once."""
    from classifier.api import label as op
    from classifier.cli import label_terminal
    from classifier.render.label import describe

    name = op.annotator_name(annotator)
    with op.label(
        label=label,
        classes=classes.split(","),
        audit_share=1 if audit else audit_share,
        strategy=strategy.value,
        overlap=overlap,
        show_guess=show_guess,
        workspace=workspace,
    ) as session:
        with contextlib.suppress(KeyboardInterrupt):
            if web:
                _serve(session, annotator or "", host, port)
            else:
                label_terminal.run(session, name, console(stderr=as_json))
        show(session.standing(name), describe, as_json)
    suggest_next(workspace, "estimate" if audit else "train", "--label", session.label)


def _serve(session: "Session", annotator: str, host: str, port: int) -> None:
    from classifier.web.server import Server

    server = Server(session, annotator, host, port)
    if not server.is_private:
        say(
            "Anyone on this network who has the address can read these profiles. It is not encrypted.",
            "yellow",
        )
    say(f"Open {server.url}")
    say("Press Ctrl-C to stop.")
    server.run()
