"""The `classifier` command: its verbs, and the one place where errors become exit codes."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module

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
            app.add_typer(command, name=verb)
        else:
            app.command(verb)(command)
    return app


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
