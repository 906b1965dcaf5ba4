"""Writers that are killed, run out of disk or meet each other leave a workspace that opens whole."""

import random
import resource
import shutil
import subprocess
import sys
import time

import pytest

import classifier

WRITERS = {
    "train": "train --label role",
    "topics": "topics --view bio --topics 7",
    "import": "labels import test.csv --label other",
    "next": "labels next --label role -n 20 -o batch.csv",
    "score": "score dump.jsonl --label role -o out.csv",
}


def start(name, workspace, **options):
    words = [sys.executable, "-m", "classifier", *WRITERS[name].split()]
    return subprocess.Popen(
        words, cwd=workspace, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options
    )


@pytest.fixture(autouse=True)
def other_labels(workspace, people):
    people[400:].select("id", other="role").write_csv(workspace / "test.csv")


def assert_whole(workspace, people, scores):
    counts = {each.name: each.labeled for each in classifier.status(workspace=workspace).labels}
    assert counts["role"] == 400 and counts.get("other", 0) in (0, 1100)
    found = classifier.score(people, label="role", workspace=workspace).rows
    assert (found["prediction"] == scores["prediction"]).mean() > 0.9
    assert classifier.topics(view="bio", workspace=workspace).views["bio"].topics


@pytest.mark.parametrize("name", WRITERS)
def test_a_kill_at_any_moment(name, trained, workspace, people, scores):
    rehearsal = shutil.copytree(workspace, workspace.with_name(f"rehearsal-{name}"))
    began = time.monotonic()
    with start(name, rehearsal) as run:
        assert run.wait() == 0
    length, chance = time.monotonic() - began, random.Random(0)
    for _ in range(3):
        with start(name, workspace) as run:
            time.sleep(length * chance.uniform(0.5, 1))
            run.kill()
        assert_whole(workspace, people, scores)


@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk(name, workspace, people, scores):
    with start(
        name, workspace, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
    ) as run:
        said = run.communicate()[1].decode()
    assert run.returncode == 1 and "Error: " in said and "Traceback" not in said, said
    assert_whole(workspace, people, scores)


def test_all_at_once(workspace, people, scores):
    for run in [start(name, workspace) for name in WRITERS]:
        said = run.communicate()[1].decode()
        assert run.returncode == 0 or "Run it again" in said, said
    assert_whole(workspace, people, scores)
