import json
import os
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from classifier.profiles import spill
from classifier.reading import Reading, ReadOptions, dumps, staging
from classifier.reading import stream as reading
from classifier.reading.formats import containers, json_lines

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"


@pytest.fixture
def formats():
    return FORMATS


@pytest.fixture
def people():
    return json.loads((FORMATS / "expected.json").read_text(encoding="utf-8"))["accounts"]


@pytest.fixture(scope="session")
def read():
    """Profiles as dicts, with posts as their texts and fields decoded. Checks that the counts add up."""

    def read(sources, **options):
        run = Reading(sources, ReadOptions(**options))
        chunks = list(run)
        rows = pl.concat(chunks).to_dicts() if chunks else []
        assert run.counts.read == len(rows) + run.counts.merged + run.counts.rejected
        for row in rows:
            row["times"] = row["posts"] and [
                post["time"] and post["time"].isoformat() for post in row["posts"]
            ]
            row["posts"] = row["posts"] and [post["text"] for post in row["posts"]]
            row["fields"] = {entry["name"]: entry["value"] for entry in row["fields"] or ()}
        read.counts = run.counts
        return rows

    return read


@pytest.fixture
def save(tmp_path):
    """Write text, bytes, or records as JSON Lines."""

    def save(name, content, encoding="utf-8"):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def tiny_blocks(monkeypatch):
    """Makes a small file take the paths of a huge one: many blocks, chunks and spills."""
    for module in (containers, dumps, reading, staging):
        monkeypatch.setattr(module, "BATCH_BYTES", 2_000)
    monkeypatch.setattr("classifier.reading.formats.decompression._PART", 700)
    monkeypatch.setattr(containers, "_HEAD_BYTES", 700)
    monkeypatch.setattr(json_lines, "_SMALL_BATCH", 500)
    monkeypatch.setattr(staging, "_BINS", 5)
    monkeypatch.setattr(spill, "_BUFFER_BYTES", 4_000)


@pytest.fixture
def peak_memory(tmp_path):
    """Run the command; give its messages and its peak memory in MB."""
    if sys.platform != "linux":
        pytest.skip("reads Linux's account of memory")
    code = (
        "import atexit, re, classifier.cli.app as app;"
        "atexit.register(lambda: print(re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1]));"
        "app.main()"
    )

    def run(*words):
        done = subprocess.run(
            [sys.executable, "-c", code, *words],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            env=os.environ | {"CLASSIFIER_THREADS": "2", "POLARS_MAX_THREADS": "2"},
        )
        return done.stderr, int(done.stdout.split()[-1]) >> 10

    return run
