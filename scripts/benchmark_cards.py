"""How long the next card takes in a session on a large invented pool, while the model refits.

A card's time covers saving the answer, leasing and building the next card, and the counts. The peer is
a session that refits and ranks 20,000 candidates before each card.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
import polars as pl

from classifier.data.demo import population
from classifier.learning.queries import DEFAULT_STRATEGY
from classifier.ops.ingest import ingest
from classifier.ops.label import label
from classifier.ops.label_picker import Picker, lesson_from, taken_ids
from classifier.ops.pool_basis import ensure_basis
from classifier.store.workspace import Workspace

ORIGINALS = 10_000


def waiting_for_a_refit(space: Workspace) -> float:
    pool, basis = space.pool(), ensure_basis(space)
    with space.label_log() as log:
        taken = taken_ids(log, "job")
        picker, labels = Picker(pool, basis, taken), log.settled("job")
    started = time.perf_counter()
    picker.pick(DEFAULT_STRATEGY, lesson_from(labels, pool, basis).known, taken, 1)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path, help="a workspace, kept between runs")
    parser.add_argument("--profiles", type=int, default=1_000_000)
    parser.add_argument("--cards", type=int, default=300)
    parser.add_argument("--pause", type=float, default=0.2, help="seconds spent reading each card")
    options = parser.parse_args()

    space, people = Workspace(options.scratch), population(ORIGINALS)
    truth = {id_: json.loads(fields)["role"] for id_, fields in people.select("id", "fields").rows()}
    if not len(space.pool()):
        copies = (
            people.with_columns(pl.col("id") + f"-{copy}") for copy in range(1, options.profiles // ORIGINALS)
        )
        ingest([people, *copies], workspace=space.root)

    waits = []
    with label(label="job", classes=sorted(set(truth.values())), workspace=space.root) as session:
        card = session.card("bench")
        while card and len(waits) < options.cards:
            time.sleep(options.pause)
            started = time.perf_counter()
            session.answer("bench", card.id, truth[card.id.split("-")[0]])
            card = session.card("bench")
            session.standing("bench")
            waits.append(1000 * (time.perf_counter() - started))
    median, slow, slowest = np.percentile(waits, [50, 99, 100])
    peer = 1000 * waiting_for_a_refit(space)
    print(f"{len(space.pool()):,} profiles, {len(waits)} cards")
    print(f"next card: median {median:.0f} ms, 99th percentile {slow:.0f} ms, slowest {slowest:.0f} ms")
    print(f"refitting before each card: {peer:.0f} ms, {peer / median:.0f} times the median")


if __name__ == "__main__":
    main()
