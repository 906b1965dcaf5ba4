"""The session in a real terminal."""

import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")
WORDS = ["label", "--label", "job", "--classes", "yes,no", "--annotator", "ada"]


@pytest.fixture
def terminal(space, add_profiles):
    import pexpect

    add_profiles(["odd"], bio=["zebras \x1b]0;owned\x07 [bold]loud[/bold]" + " on and on" * 190])
    child = pexpect.spawn(
        sys.executable, ["-m", "classifier", *WORDS], cwd=space, encoding="utf-8", timeout=60
    )
    yield child
    child.close(force=True)


def press(terminal, *steps):
    for keys, reply in steps:
        terminal.send(keys)
        terminal.expect_exact(reply)
        assert "\x1b]0;" not in terminal.before


def test_every_key_and_then_a_kill(terminal, space, log_in):
    terminal.expect_exact("q quit")
    press(
        terminal,
        ("1", "Saved: yes"),
        ("\x1b[1;2A" + "s", "Saved: skip"),  # the digits in an arrow key's code are no answers
        ("u", "Undone: skip"),
        ("c", "Saved: cannot tell"),
        ("b", "You said: cannot tell"),
        ("s", "Kept: cannot tell"),
        ("b", "You said: cannot tell"),
        ("b", "You said: yes"),
        ("/nosuchword\r", "No free profile"),
        ("+other\r", "Saved: other"),
        ("u", "The answer is yes again"),
        ("-other\r", "Removed the class other"),
        ("2", "Saved: no"),
        ("/zebras\r", "[bold]loud[/bold]"),
        ("", "more lines do not fit"),
        ("+émigrx\x7fé\r", "Saved: émigré"),
    )
    terminal.kill(9)
    said = log_in(space).said("ada")
    assert [answer for _, answer in said] == ["cannot_tell", "no", "émigré"]
    assert said[-1][0] == "odd"


def test_stray_keys_answer_nothing(terminal, space, log_in):
    terminal.send("2")  # while the cards are being prepared
    terminal.expect_exact("q quit")
    press(
        terminal,
        ("\x1b[27;2;13~", ""),
        ("1" * 20, "held down"),
        ("1su2", "Saved: yes"),
        ("q", "Labels for job"),
    )
    assert [answer for _, answer in log_in(space).said("ada")] == ["yes"]


def test_piped_keys_all_count(cli, space, log_in):
    cli(*WORDS, stdin=b"112")
    assert [answer for _, answer in log_in(space).said("ada")] == ["yes", "yes", "no"]
