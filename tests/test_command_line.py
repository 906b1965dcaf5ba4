import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
SCORE = [sys.executable, "-m", "classifier", "score", "--model", ROOT / "models/demo"]


def test_help_loads_no_numerical_library(cli):
    imported = cli("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "typer" in imported and "numpy" not in imported and "polars" not in imported


def test_shell_completion(cli):
    asking = {"_CLASSIFIER_COMPLETE": "complete_bash", "COMP_WORDS": "classifier e", "COMP_CWORD": "1"}
    assert cli(env=os.environ | asking).out.split() == ["evaluate", "explain", "estimate"]


def test_a_closed_pipe_is_no_error(tmp_path):
    (tmp_path / "dump.jsonl").write_text(
        "".join(f'{{"id": {row}, "bio": "student"}}\n' for row in range(50_000))
    )
    with subprocess.Popen(
        [*SCORE, tmp_path / "dump.jsonl"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        assert run.stdout.readline().startswith(b"id,prediction")
        run.stdout.close()
        assert b"Error" not in run.stderr.read()


def test_ctrl_c_is_clean_and_leaves_the_earlier_output(tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    with subprocess.Popen(
        [*SCORE, "-", "-o", tmp_path / "out.csv"], stdin=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        run.stdin.write("".join(f'{{"id": {row}, "bio": "student"}}\n' for row in range(400_000)).encode())
        run.stdin.flush()
        run.send_signal(signal.SIGINT)
        assert b"Traceback" not in run.communicate()[1]
    assert run.returncode == 130
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_scoring_memory_is_flat(tmp_path):
    peak = "import resource, subprocess, sys; subprocess.check_call(sys.argv[1:]); "
    peak += "print(resource.getrusage(-1).ru_maxrss)"
    follows, peaks = list(range(10**15, 10**15 + 90)), []
    for rows in (10_000, 100_000, 400_000):  # the first compiles the kernels
        with (tmp_path / "dump.jsonl").open("w") as file:
            file.writelines(f'{{"id": {row}, "follows": {follows}}}\n' for row in range(rows))
        words = [sys.executable, "-c", peak, *SCORE, tmp_path / "dump.jsonl", "-o", tmp_path / "out.csv"]
        peaks.append(int(subprocess.run(words, check=True, capture_output=True).stdout))
    assert peaks[2] < 1.35 * peaks[1]
