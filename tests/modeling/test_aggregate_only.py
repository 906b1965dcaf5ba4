"""An aggregate-only label gives away no guess about a person, by any command or file."""

import json
import re
import shutil

import numpy as np
import polars as pl
import pytest

import classifier
from classifier import ClassifierError


@pytest.fixture(scope="module")
def congregation(tmp_path_factory):
    """People who follow and mention their own kind."""
    folder, random = tmp_path_factory.mktemp("congregation"), np.random.default_rng(0)
    minority = np.arange(600) % 4 == 0
    follows = [random.choice(np.flatnonzero(minority == own)[:40], 8, replace=False) for own in minority]
    people = pl.DataFrame(
        {
            "id": [f"9000{row:03}" for row in range(600)],
            "handle": [f"member{row}" for row in range(600)],
            "bio": [
                f"{'choir' if own else 'football'} with @member{row[0] % 8}"
                for own, row in zip(minority, follows, strict=True)
            ],
            "follows": [[f"9000{other:03}" for other in row] for row in follows],
            "religion": np.where(minority, "minority", "majority"),
        }
    )
    classifier.train(
        people.drop("religion"),
        label="religion",
        labels=people[:300].select("id", "religion"),
        workspace=folder,
    )
    return folder, people


def test_explain_names_words_and_no_account(command, congregation, tmp_path):
    result = command(
        "explain", "--label", "religion", "-n", 200, "--html", tmp_path / "page.html", cwd=congregation[0]
    )
    assert "choir" in result.out
    assert not re.search(r"member\d|9000\d{3}", result.out + (tmp_path / "page.html").read_text())


def test_the_folder_holds_no_weight_and_an_ordinary_card_says_that_it_does(congregation, trained):
    folder = congregation[0] / "models/religion"
    assert {path.name for path in folder.iterdir()} == {"README.md", "model.json", "intercept.npy"}
    assert "followed or mentioned account" in (trained / "models/role/README.md").read_text()


def test_a_test_file_must_hide_each_person_in_a_crowd(congregation):
    folder, people = congregation
    held = people[300:].select("id", "religion")
    with pytest.raises(ClassifierError, match="at least 50"):
        classifier.evaluate(label="religion", test=held[:1], workspace=folder)
    alone = pl.concat([held.filter(religion="majority"), held.filter(religion="minority")[:1]])
    assert classifier.evaluate(label="religion", test=alone, workspace=folder).confusion[1] == [0, 0]
    assert classifier.evaluate(label="religion", test=held, workspace=folder).quality.accuracy.low > 0.9


@pytest.mark.parametrize(
    "change",
    [
        lambda facts: facts.pop("aggregate_only"),
        lambda facts: facts.update(aggregate_only=None),
        lambda facts: facts.update(label="muslims"),
        lambda facts: facts.update(classes=["catholic", "protestant", "other"]),
    ],
)
def test_a_manifest_that_does_not_clearly_allow_it_gives_no_score(cli, trained, tmp_path, change):
    manifest = shutil.copytree(trained / "models/role", tmp_path / "model") / "model.json"
    change(facts := json.loads(manifest.read_text()))
    manifest.write_text(json.dumps(facts))
    assert not cli("score", trained / "dump.jsonl", "--model", "model", code=1).out


def test_profiles_that_are_alike_by_chance_are_no_near_duplicates(congregation):
    assert classifier.status(workspace=congregation[0]).labels[0].near_duplicates < 30


def test_two_test_files_cannot_be_subtracted(congregation):
    folder, people = congregation
    tables = [
        np.array(classifier.evaluate(label="religion", test=people[300:last], workspace=folder).confusion)
        for last in (500, 501, 502)
    ]
    assert min(np.abs(tables[1] - other).sum() for other in tables[::2]) > 1


def test_a_choice_restored_from_a_backup_stops_the_old_model(cli, workspace, tmp_path_factory):
    other = shutil.copytree(workspace, tmp_path_factory.mktemp("other"), dirs_exist_ok=True)
    classifier.train(label="role", aggregate_only=True, workspace=other)
    classifier.restore_labels(classifier.export_labels(workspace=other), workspace=workspace)
    assert "aggregate-only" in cli("score", "dump.jsonl", "--label", "role", code=1).err
