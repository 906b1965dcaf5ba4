"""Run the command, but die just before its n-th lasting change to the current folder.

Usage: killed_at_step.py N WORD...
"""

import os
import sqlite3
import sys
from pathlib import Path

from classifier.cli.app import main

KILLED = 137
steps_left = 0


def step():
    global steps_left
    steps_left -= 1
    if steps_left == 0:
        os._exit(KILLED)


def on_file_event(event, arguments):
    # Files in a folder that is being removed come with a descriptor, and are no steps of their own.
    if event in ("os.rename", "os.remove", "shutil.rmtree") and arguments[-1] in (None, -1):
        path = Path(arguments[0]).resolve()
        if path.is_relative_to(Path.cwd()) and path.exists():
            step()


def traced_connect(*arguments, connect=sqlite3.connect, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(lambda statement: statement in ("COMMIT", "VACUUM") and step())
    return connection


if __name__ == "__main__":
    steps_left = int(sys.argv.pop(1))
    sys.addaudithook(on_file_event)
    sqlite3.connect = traced_connect
    main()
