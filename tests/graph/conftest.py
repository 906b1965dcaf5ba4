import itertools
import json

import pytest

from classifier.api.ingest import ingest
from classifier.invented.population import population


@pytest.fixture(scope="session")
def people():
    return population(1000)


@pytest.fixture(scope="session")
def demo(tmp_path_factory, people):
    """A workspace of the invented population. Tests add only caches to it."""
    folder = tmp_path_factory.mktemp("graph-demo")
    ingest(people, workspace=folder)
    return folder


@pytest.fixture
def pool_of(tmp_path):
    """A new workspace from a frame or a list of profiles, and perhaps the text of an edge list."""
    numbers = itertools.count()

    def make(profiles, edges=None):
        folder = tmp_path / f"pool{next(numbers)}"
        folder.mkdir()
        if isinstance(profiles, list):
            (folder / "dump.jsonl").write_text("".join(json.dumps(row) + "\n" for row in profiles))
            profiles = folder / "dump.jsonl"
        if edges:
            (folder / "edges.csv").write_text(edges)
        ingest(profiles, edges=[folder / "edges.csv"] if edges else [], workspace=folder)
        return folder

    return make


@pytest.fixture
def fans(pool_of):
    """A bipartite pool: each fan follows five of the eight bands of one genre."""
    return pool_of(
        [
            {"id": f"{genre}-fan{number}", "follows": [f"{genre}{band}" for band in bands]}
            for genre in ("folk", "punk", "soul")
            for number, bands in enumerate(itertools.combinations(range(8), 5))
        ]
        + [{"id": "both", "follows": [f"{genre}{band}" for genre in ("folk", "punk") for band in range(5)]}]
    )
