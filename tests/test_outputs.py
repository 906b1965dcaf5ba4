"""No command destroys what it did not make."""

import hashlib
import shutil
from pathlib import Path

import polars as pl
import pytest

import classifier
from classifier import ClassifierError, ReadOptions


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    ids = [f"u{row}" for row in range(80)]
    people = pl.DataFrame(
        {"id": ids, "bio": ["purr and nap", "bark and run"] * 40, "kind": ["cat", "dog"] * 40}
    )
    people.drop("kind").write_csv(folder / "dump.csv")
    pl.DataFrame({"source": ids, "target": ids[1:] + ids[:1]}).write_csv(folder / "edges.csv")
    (folder / "ids.txt").write_text("u1\n")
    classifier.ingest(folder / "dump.csv", edges=[folder / "edges.csv"], workspace=folder)
    classifier.train(label="kind", labels=people[:40].select("id", "kind"), workspace=folder)
    shutil.copy(folder / "labels.db", folder / "labels.bak")
    shutil.copy(Path(__file__).parent / "fixtures/crowd/mturk_reject_column.csv", folder / "mturk.csv")
    (folder / "lists").mkdir()
    (folder / "lists/e.csv").write_text("source,target\nx,y\n")
    (folder / "mapped.csv").write_text("member,about\nu1,purr\nu2,bark\n")
    (folder / "topics.csv").write_text("id,topic\nu1,art\n")
    return folder


@pytest.fixture
def here(study, tmp_path):
    """A copy, so that no path is the one that was ingested."""
    return shutil.copytree(study, tmp_path, dirs_exist_ok=True)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: hashlib.sha256(path.read_bytes()).digest() for path in files}


@pytest.mark.parametrize(
    "words",
    [
        "explain --label kind --html labels.db",
        "estimate --label kind --html .classifier/pool/manifest.json",
        "evaluate --label kind --html models/kind/README.md",
        "topics --html dump.csv",
        "labels next --label kind -o dump.csv",
        "labels next --label kind --format labelstudio -o models/kind/model.json",
        "labels export -o ./models/../dump.csv",
        "ingest edges.csv --skip-bad-rows --rejects edges.csv",
        "score dump.csv --label kind --edges edges.csv -o edges.csv",
        "score dump.csv --label kind --skip-bad-rows --rejects out.csv -o out.csv",
        "score dump.csv --label kind -o edges.csv",
        "score dump.csv --label kind --edges lists -o lists/e.csv",
        "labels next --label age -o mapped.csv",
        "labels next --label age -o topics.csv",
        "labels next --label kind -o mturk.csv",
        "explain --label kind --html labels.bak",
        "suggest u1 -o both.csv --html both.csv",
        "suggest --ids ids.txt -o ids.txt",
        "evaluate --label kind --test ids.txt --html ids.txt",
    ],
)
def test_an_output_never_replaces_an_input_a_dump_or_the_workspace(cli, here, words):
    before = contents(here)
    assert "overwritten" in cli(*words.split(), code=1).err
    assert contents(here) == before


def test_the_guard_sees_through_links_and_holds_in_python(study, here):
    (here / "link.csv").symlink_to(here / "dump.csv")
    bad_rows = ReadOptions(skip_bad_rows=True, rejects=here / "edges.csv")
    for call in (
        lambda: classifier.score(study / "dump.csv", label="kind", output=here / "link.csv", workspace=here),
        lambda: classifier.next_labels(label="kind", output=here / "dump.csv", workspace=here),
        lambda: classifier.export_labels(output=study / "edges.csv", workspace=study),
        lambda: classifier.ingest(edges=[here / "edges.csv"], options=bad_rows, workspace=here),
    ):
        with pytest.raises(ClassifierError, match="overwritten"):
            call()


def test_answers_are_safe_until_they_are_imported(cli, here):
    cli("labels", "next", "--label", "kind", "-n", 5, "-o", "batch.csv")
    cli("labels", "next", "--label", "kind", "-n", 5, "-o", "batch.csv")
    pl.read_csv(here / "batch.csv").with_columns(kind=pl.lit("cat"), notes=pl.lit("easy")).write_csv(
        here / "batch.csv"
    )
    (here / "typed.csv").write_text("id,kind\nu79,dog\n")
    for words in (
        "labels next --label age -o batch.csv",
        "labels export -o batch.csv",
        "suggest u1 -o typed.csv",
    ):
        assert "not been imported" in cli(*words.split(), code=1).err
    cli("ingest", "dump.csv", "-w", "other")
    assert (
        "not been imported"
        in cli("labels", "next", "--label", "age", "-o", "batch.csv", "-w", "other", code=1).err
    )
    cli("labels", "import", "batch.csv", "--label", "kind")
    cli("labels", "next", "--label", "age", "-n", 5, "-o", "batch.csv")


def test_a_backup_can_be_refreshed_after_a_correction_or_an_erasure(cli, here):
    cli("labels", "export", "-o", "backup.csv")
    classifier.import_labels(pl.DataFrame({"id": ["u0"], "kind": ["dog"]}), label="kind", workspace=here)
    classifier.forget("u3", workspace=here)
    cli("labels", "export", "-o", "backup.csv")
    assert "u3" not in pl.read_csv(here / "backup.csv")["id"]


@pytest.mark.parametrize(
    "words",
    [
        "score dump.csv --label kind -o out.csv",
        "suggest u1 -o out.jsonl --html out.html",
        "labels next --label kind -n 2 -o out.jsonl",
        "labels export -o out.parquet",
        "suggest u1 -o out.csv",
        "labels next --label kind -n 2 --format mturk -o out.csv",
        "labels next --label kind -n 2 --format labelstudio -o out.json",
    ],
)
def test_an_earlier_result_is_replaced(cli, here, words):
    cli(*words.split())
    written = {path: path.stat().st_mtime_ns for path in here.glob("out.*") if path.suffix != ".xml"}
    cli(*words.split())
    assert written and all(path.stat().st_mtime_ns > time for path, time in written.items())


def test_a_folder_that_is_not_our_model_is_neither_replaced_nor_judged(cli, here):
    shutil.rmtree(here / "models/kind")
    for folder, name in (("kind", "thesis.docx"), ("keras", "model.json")):
        (here / "models" / folder).mkdir()
        (here / "models" / folder / name).write_text('{"layers": []}')
    before = contents(here / "models")
    assert "not a model that this tool made" in cli("train", "--label", "kind", code=1).err
    assert cli("status", "--json").json["models"] == []
    cli("forget", "u1")
    assert contents(here / "models") == before


@pytest.mark.parametrize("damaged", [False, True])
def test_files_beside_a_model_outlive_training_and_erasure(cli, here, damaged):
    (here / "models/kind/plots").mkdir()
    for name in ("notes.txt", "vectors.npy", "plots/curve.png"):
        (here / "models/kind" / name).write_text(name)
    if damaged:
        (here / "models/kind/model.json").write_text("{")
    cli("train", "--label", "kind")
    cli("forget", "u1")
    assert all(
        (here / "models/kind" / name).read_text() == name
        for name in ("notes.txt", "vectors.npy", "plots/curve.png")
    )


def test_an_edited_row_of_a_fields_export_is_an_answer(cli, tmp_path):
    classifier.ingest(
        pl.DataFrame({"id": ["a", "b"], "bio": "hi", "kind": ["cat", "cannot tell"]}), workspace=tmp_path
    )
    for _ in range(2):
        cli("labels", "export", "--label", "kind", "-o", "all.csv")
    pl.read_csv(tmp_path / "all.csv").with_columns(kind=pl.lit("dog")).write_csv(tmp_path / "all.csv")
    assert "not been imported" in cli("labels", "export", "--label", "kind", "-o", "all.csv", code=1).err
