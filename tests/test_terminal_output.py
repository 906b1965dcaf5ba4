"""Rows written to a terminal are shown, and never obeyed."""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import classifier

pty = pytest.importorskip("pty")

CODES = "\x1b]0;title\x07\x1b[2J\x9b31m\u202e"
MODEL = Path(__file__).parents[1] / "models/demo"


def on_terminal(*words, cwd):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "classifier", *map(str, words)]
    with subprocess.Popen(command, cwd=cwd, stdout=terminal, stderr=subprocess.DEVNULL) as process:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):  # how Linux says that the other end has closed
            while piece := os.read(screen, 4096):
                shown += piece
    os.close(screen)
    assert process.returncode == 0
    return shown.decode()


@pytest.fixture
def folder(tmp_path):
    rows = [{"id": f"{number}{CODES}seen", "bio": f"student {CODES}seen"} for number in range(3)]
    (tmp_path / "dump.jsonl").write_text("\n".join(map(json.dumps, rows)))
    classifier.ingest(tmp_path / "dump.jsonl", workspace=tmp_path)
    answer = pl.DataFrame({"id": [rows[0]["id"]], "job": [f"{CODES}seen"]})
    classifier.import_labels(answer, label="job", classes=answer["job"].to_list(), workspace=tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "words",
    [
        ("labels", "next", "--label", "job", "--audit"),
        ("labels", "export"),
        ("labels", "export", "--json"),
        ("score", "dump.jsonl", "--model", MODEL),
    ],
)
def test_escape_codes_never_reach_a_terminal(folder, words):
    shown = on_terminal(*words, cwd=folder)
    assert "seen" in shown
    assert not set(shown) & set("\x1b\x07\x9b\u202e")


def test_a_pipe_gets_the_text_as_it_is(cli, folder):
    assert CODES in cli("labels", "export").out
    assert CODES in cli("labels", "export", "--json").json["answers"][0]["job"]
