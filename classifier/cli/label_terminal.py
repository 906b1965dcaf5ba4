"""A labeling session in the terminal: one card a screen, one key an answer."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.box import HORIZONTALS
from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.text import Text

from classifier.data.answers_batch import Card
from classifier.errors import ClassifierError
from classifier.ops.label import Session, Standing
from classifier.render.label import answer_text, class_keys, quality_text, totals_text
from classifier.render.terminal import plain

_COMMANDS = "c cannot tell  s skip  u undo  b back  / search  + class by name  q quit"
_OUTCOMES = {"c": "cannot_tell", "s": "skip"}
_QUIT = ("q", "", "\x03", "\x04")


def run(session: Session, annotator: str, console: Console) -> None:
    card, notice = session.card(annotator), ""
    with console.screen(hide_cursor=False), _single_keys():
        while True:
            standing = session.standing(annotator)
            console.clear()
            screen = _screen(console, card, session.guess(card) if card else None, standing, notice)
            console.print(screen, width=_width(console))
            key = _read_key()
            if key in _QUIT:
                return
            try:
                card, notice = _press(key, session, annotator, card, standing, console)
            except ClassifierError as error:
                notice = str(error)


def _press(
    key: str, session: Session, annotator: str, card: Card | None, standing: Standing, console: Console
) -> tuple[Card | None, str]:
    """Do what a key asks. Returns the card to show next, and a line to show with it."""
    chosen, notice = dict(class_keys(standing.counts)).get(key), ""
    if key == "+" and (name := _read_line(console, "Class for this card, new or not: ")):
        session.add_class(name)
        chosen = name
    if card and (chosen or key in _OUTCOMES):
        session.answer(annotator, card.id, chosen, _OUTCOMES.get(key, "class"))
        notice = f"Saved: {chosen or _OUTCOMES[key].replace('_', ' ')}"
    elif key == "u":
        session.undo(annotator)
        notice = "Undone." if standing.recent else "There is nothing to undo."
    elif key == "/":
        notice = (
            f"{session.search(annotator, _read_line(console, 'Search for: '))} matching profiles come next."
        )
    elif key == "b":
        ids = [answer.id for answer in standing.recent]
        for answer in standing.recent[ids.index(card.id) + 1 if card and card.id in ids else 0 :]:
            return session.reopen(annotator, answer.id), f"You said: {answer_text(answer)}. Enter keeps it."
    return session.card(annotator), notice


def _width(console: Console) -> int:
    """Terminals disagree on how wide emoji and Indic scripts are, so lines stop short of the edge."""
    return min(max(console.width - 4, 10), 110)


def _screen(console: Console, card: Card | None, guess: str | None, standing: Standing, notice: str) -> Group:
    choices = [
        Text.assemble(
            (key or "+", "bold cyan"), " ", plain(name, "bold"), (f" {standing.counts[name]:,}  ", "dim")
        )
        for key, name in class_keys(standing.counts)
    ]
    head = plain(f"{standing.label}: {totals_text(standing)}")
    foot = Group(
        Columns(choices),
        Text(_COMMANDS, "dim"),
        plain(f"{quality_text(standing)} {standing.advice}", "dim"),
        plain(notice, "yellow"),
    )
    # A fixed height keeps the keys in one place, and a long bio from pushing the name off the screen.
    room = (
        console.height
        - len(console.render_lines(Group(head, foot), console.options.update_width(_width(console))))
        - 1
    )
    body = _card(card, guess) if card else Text("No profile is left to label.")
    return Group(
        head,
        Panel(body, HORIZONTALS, title=plain(card.id) if card else None, height=max(min(room, 24), 6)),
        foot,
    )


def _card(card: Card, guess: str | None) -> RenderableType:
    def line(heading: str, text: str) -> Text:
        return Text.assemble((f"{heading:<8}", "dim"), plain(" ".join(text.split())))

    lines = [
        Text.assemble(plain(card.name, "bold"), plain(f" @{card.handle}" if card.handle else "", "dim")),
        plain(" ".join(card.bio.split())) if card.bio else Text("No bio", "dim"),
        Text(),
    ]
    if guess:
        lines.append(line("Guess", guess))
    if card.follows:
        lines.append(line("Follows", f"{card.follow_count:,}: {', '.join(card.follows)}"))
    lines += [line("Topic", topic) for topic in card.topics]
    lines += [line("Post", post) for post in card.posts]
    return Group(*lines)


@contextmanager
def _single_keys() -> Iterator[None]:
    if sys.platform == "win32" or not sys.stdin.isatty():
        yield
        return
    import termios
    import tty

    saved = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSADRAIN, saved)


def _read_key() -> str:
    """One character. Arrow and function keys give none: their codes hold digits that would answer."""
    if sys.platform == "win32":
        import msvcrt

        key = msvcrt.getwch()
        return "\x1b" + msvcrt.getwch() if key in "\x00\xe0" else key
    import select

    def more() -> bool:
        return bool(select.select([sys.stdin], [], [], 0.02)[0])

    data = os.read(sys.stdin.fileno(), 1)
    if data == b"\x1b":
        while more() and (byte := os.read(sys.stdin.fileno(), 1)):
            data += byte
            if len(data) > 2 and byte >= b"@":
                break
    elif data >= b"\xc0":  # the first byte of a longer character says how long it is
        data += os.read(sys.stdin.fileno(), 1 + (data >= b"\xe0") + (data >= b"\xf0"))
    return data.decode(errors="replace")


def _read_line(console: Console, prompt: str) -> str:
    typed = ""
    while True:
        console.file.write("\r\x1b[K")
        console.print(plain(prompt + typed), end="")
        key = _read_key()
        if key in ("\r", "\n"):
            return typed.strip()
        if key in ("", "\x1b"):
            return ""
        if key in ("\x7f", "\b"):
            typed = typed[:-1]
        elif key.isprintable():
            typed += key
