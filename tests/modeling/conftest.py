import shutil

import pytest

import classifier
from classifier.data.demo import population
from classifier.data.fields import latest_value


@pytest.fixture(scope="session")
def people():
    frame = population(1500, seed=7)
    extras = map(latest_value, ("role", "region"))
    return frame.select("id", "handle", "name", "bio", "posts", "follows", *extras).sample(
        fraction=1, shuffle=True, seed=0
    )


@pytest.fixture(scope="session")
def trained(tmp_path_factory, people, command):
    """A workspace after the README's first command. Tests that change it use `workspace`."""
    folder = tmp_path_factory.mktemp("trained")
    people.drop("role").write_ndjson(folder / "dump.jsonl")
    people[:400].select("id", "role").write_csv(folder / "train.csv")
    people[400:].select("id", "role").write_csv(folder / "test.csv")
    result = command("train", "--label", "role", "dump.jsonl", "--labels", "train.csv", "--json", cwd=folder)
    (folder / "train.json").write_text(result.out)
    return folder


@pytest.fixture
def workspace(trained, tmp_path):
    return shutil.copytree(trained, tmp_path, dirs_exist_ok=True)


@pytest.fixture(scope="session")
def scores(trained):
    return classifier.score(trained / "dump.jsonl", label="role", workspace=trained).rows
