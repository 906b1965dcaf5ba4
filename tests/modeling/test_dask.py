import json
import subprocess
import sys
import time

import numpy as np
import polars as pl
import pytest
from distributed import Client
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import CountVectorizer

import classifier
from classifier.features.topics.lda import completion_halves, completion_likelihood
from classifier.invented.population import population


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers, each a process of its own on loopback."""
    card, processes = tmp_path / "scheduler.json", []

    def start(role, *words):
        shared = [
            "--host",
            "127.0.0.1",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
            "--scheduler-file",
            card,
        ]
        words = [sys.executable, "-m", "dask", role, *shared, *words]
        processes.append(subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0")
        address = json.loads(wait_for(lambda: card.exists() and card.read_text()))["address"]
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny")
        with Client(address) as client:
            client.wait_for_workers(2, timeout=120)
            yield address, client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_scores_are_the_local_ones_even_if_a_worker_dies(cli, cluster, workspace, people, scores):
    address, client, workers = cluster
    cli("score", "dump.jsonl", "--label", "role", "--dask", address, "-o", "one.parquet")
    assert pl.read_parquet(workspace / "one.parquet").equals(scores)

    (workspace / "shards").mkdir()
    for number, part in enumerate(people.iter_slices(25)):
        part.write_ndjson(workspace / f"shards/{number:02}.jsonl")
    words = ["score", "shards", "--label", "role", "--dask", address, "-o", "all.parquet"]
    with subprocess.Popen([sys.executable, "-m", "classifier", *words], cwd=workspace) as run:
        wait_for(lambda: len(list(workspace.glob(".all.parquet.parts/[0-9a-f]*"))) >= 5)
        workers[0].kill()
        assert len(list(workspace.glob(".all.parquet.parts/[0-9a-f]*"))) < 60
    assert run.returncode == 0 and len(client.nthreads()) == 1
    assert pl.read_parquet(workspace / "all.parquet").equals(scores)


def test_topics_are_as_good_as_local_ones(cli, cluster, tmp_path):
    follows = population(5000).select("id", "follows").drop_nulls().sample(fraction=1, shuffle=True, seed=0)
    classifier.ingest(follows[500:], workspace=tmp_path)
    tables, perplexities = [], []
    for words in ([], ["--dask", cluster[0]]):
        cli("topics", "--view", "follows", "--topics", 20, "--export", "out", *words)
        tokens = json.loads((tmp_path / "out/follows.tokens.json").read_text())
        counts = CountVectorizer(analyzer=list, vocabulary=tokens, dtype=np.float32).transform(
            follows["follows"][:500].to_list()
        )
        tables.append(np.load(tmp_path / "out/follows.npy").T.astype(np.float32, order="C"))
        perplexities.append(
            np.exp(-completion_likelihood(tables[-1], *completion_halves(csr_matrix(counts))))
        )
    assert not np.array_equal(*tables) and perplexities[1] < 1.02 * perplexities[0]
