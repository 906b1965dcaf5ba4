"""The `classifier` command: its verbs, and the one place where errors become exit codes."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any

import typer

from classifier import progress
from classifier.cli.output import TerminalListener, say
from classifier.errors import ClassifierError

# Each verb is a module here with a `command`: a function, or a Typer of sub-commands.
_VERBS = (
    *("demo", "ingest", "status", "forget", "topics"),
    *("label", "labels", "simulate"),
    *("train", "evaluate", "score", "explain", "estimate"),
    *("interests", "suggest", "ties", "growth"),
)
_OUTPUTS = ("output", "html", "rejects")  # a verb's other paths are its inputs


def build() -> typer.Typer:
    app = typer.Typer(
        name="classifier",
        help="Classify social profiles from few labels, offline. Start with `classifier demo`.",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for verb in _VERBS:
        command = import_module(f"classifier.cli.{verb}").command
        if isinstance(command, typer.Typer):
            group = typer.Typer(help=command.info.help, no_args_is_help=True)
            for each in command.registered_commands:
                assert each.callback is not None
                group.command(each.name)(_guarded(each.callback))
            app.add_typer(group, name=verb)
        else:
            app.command(verb)(_guarded(command))
    return app


def _guarded(command: Callable[..., None]) -> Callable[..., None]:
    """Only here are all of a command's files known: its Python function never hears of --html."""

    @wraps(command)
    def run(**given: Any) -> None:
        if outputs := [given[name] for name in _OUTPUTS if given.get(name)]:
            from classifier.safeguards.outputs import guard_outputs
            from classifier.workspace import Workspace

            others = [value for name, value in given.items() if name not in _OUTPUTS]
            each = chain.from_iterable(value if isinstance(value, list) else [value] for value in others)
            # A folder of inputs stands for its files, which the verb's own function checks.
            guard_outputs(
                Workspace(given["workspace"]), outputs, (one for one in each if isinstance(one, Path))
            )
        command(**given)

    return run


def main() -> None:
    # Importing the numerical libraries makes a million lasting objects, which are not worth scanning.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # an emoji must not crash a legacy console
            stream.reconfigure(errors="replace")
    try:
        with progress.listening(TerminalListener()):
            build()(prog_name="classifier")
    except ClassifierError as error:
        _fail(error.message, error.hint)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except MemoryError:
        _fail("Out of memory.", "Close other programs, or work on part of the data.")


def _fail(message: str, hint: str = "") -> None:
    say(f"Error: {message}", "red")
    if hint:
        say(hint)
    sys.exit(1)
