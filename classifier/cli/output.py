"""What the command line shows: results on stdout, progress and messages on stderr."""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from classifier.files import replacing_file
from classifier.progress import Advance, Listener

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

    from classifier.render.document import Document

Result = TypeVar("Result")
_PIPED_WIDTH = 200


def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    return Console(stderr=stderr, width=None if stream.isatty() else _PIPED_WIDTH)


def say(message: str, style: str = "") -> None:
    from classifier.render.writers.terminal import plain

    console(stderr=True).print(plain(message, style), soft_wrap=True)


def show(
    result: Result, describe: Callable[[Result], "Document"], as_json: bool = False, html: Path | None = None
) -> None:
    if html is not None:
        write_html(describe(result), html)
        say(f"Wrote {html}")
    if as_json:
        from classifier.render.writers.json import to_json

        sys.stdout.buffer.write(to_json(result).encode() + b"\n")
    else:
        from classifier.render.writers.terminal import write

        write(describe(result), console())


def write_html(document: "Document", path: Path) -> None:
    from classifier.render.writers.html import to_html

    with replacing_file(path) as scratch:
        scratch.write_text(to_html(document), encoding="utf-8")


def suggest_next(workspace: Path, *words: object) -> None:
    """End a command by naming the next one, ready to paste."""
    where = [] if workspace == Path() else ["-w", str(workspace)]
    say(f"Next: {shlex.join(['classifier', *map(str, words), *where])}", "dim")


class TerminalListener(Listener):
    """Progress bars on a terminal; one line a task anywhere else."""

    def __init__(self) -> None:
        self._bars: Progress | None = None

    def note(self, message: str) -> None:
        if self._bars is None:
            say(message)
        else:
            from classifier.render.writers.terminal import plain

            self._bars.console.print(plain(message), soft_wrap=True)

    def warn(self, message: str) -> None:
        self.note(f"Warning: {message}")

    @contextmanager
    def task(self, description: str, total: float | None) -> Iterator[Advance]:
        if not sys.stderr.isatty():
            say(f"{description}...")
            yield lambda amount: None
            return
        with self._showing_bars() as bars:
            task = bars.add_task(description, total=total)
            try:
                yield lambda amount: bars.advance(task, amount)
            finally:
                bars.remove_task(task)

    @contextmanager
    def _showing_bars(self) -> Iterator["Progress"]:
        from rich import progress as rich

        if self._bars is not None:
            yield self._bars
            return
        columns = (
            rich.TextColumn("{task.description}", markup=False),
            rich.BarColumn(),
            rich.TaskProgressColumn(),
            rich.TimeElapsedColumn(),
        )
        self._bars = rich.Progress(
            *columns, console=console(stderr=True), transient=True, redirect_stdout=False
        )
        try:
            with self._bars:
                yield self._bars
        finally:
            self._bars = None
