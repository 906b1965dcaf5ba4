"""Writers that are killed, run out of disk or meet each other leave a workspace that opens whole."""

import resource
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

import classifier
from classifier.profiles.pool import Pool
from classifier.workspace import Workspace

KILLER, KILLED = Path(__file__).with_name("killed_at_step.py"), 137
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


def killed_copies(words, workspace):
    """For each rename, removal and commit of the command, a copy of the workspace killed just before it."""
    for step in count(1):
        copy = shutil.copytree(workspace, workspace.with_name(f"{workspace.name}-{step}"))
        done = subprocess.run([sys.executable, KILLER, str(step), *words], cwd=copy, capture_output=True)
        if done.returncode != KILLED:
            assert done.returncode == 0 and step > 1, done.stderr
            return
        yield copy


@pytest.mark.parametrize("name", WRITERS)
def test_a_kill_before_each_write(name, workspace, people, scores):
    for killed in killed_copies(WRITERS[name].split(), workspace):
        assert_whole(killed, people, scores)


def test_a_killed_ingest_leaves_the_old_pool_or_the_new(workspace, people):
    old = Pool(Workspace(workspace)).scan().collect()
    people.select("id", bio="name").write_csv(workspace / "later.csv")
    pools = [Pool(Workspace(killed)) for killed in killed_copies(["ingest", "later.csv"], workspace)]
    classifier.ingest(workspace / "later.csv", workspace=workspace)
    new = Pool(Workspace(workspace)).scan().collect()
    states = [(pool.scan().collect().equals(old), pool.scan().collect().equals(new)) for pool in pools]
    assert set(states) == {(True, False), (False, True)}


def test_a_killed_forget_ends_the_same_when_run_again(workspace, people):
    def kept(folder):
        models = {file.name: file.read_bytes() for file in folder.glob("models/*/*")}
        stores = [folder / "labels.db", *folder.glob(".classifier/**/*"), *folder.glob("models/**/*")]
        traces = [
            file for file in stores if file.is_file() and person["handle"].encode() in file.read_bytes()
        ]
        state = classifier.status(workspace=folder)
        return models, traces, state.profiles, state.forgotten, state.labels[0].labeled

    person = people[:400].drop_nulls().row(0, named=True)
    copies = list(killed_copies(["forget", person["id"]], workspace))
    for folder in (workspace, *copies):
        classifier.forget(person["id"], workspace=folder)
        assert kept(folder) == (kept(workspace)[0], [], 1499, 1, 399)
    assert len(copies) >= 7


@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk(name, workspace, people, scores):
    with start(
        name, workspace, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
    ) as run:
        said = run.communicate()[1].decode()
    code, message = (0, "Could not keep") if name == "topics" else (1, "Error: ")  # topics are only a cache
    assert run.returncode == code and message in said and "Traceback" not in said, said
    assert_whole(workspace, people, scores)


def test_all_at_once(workspace, people, scores):
    for run in [start(name, workspace) for name in WRITERS]:
        said = run.communicate()[1].decode()
        assert run.returncode == 0 or "Run it again" in said, said
    assert_whole(workspace, people, scores)
