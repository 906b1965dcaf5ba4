"""Accuracy for each label spent, beside both peers: AUC with two classes, accuracy with more.

python scripts/benchmark_accuracy.py DATA [--sets crowdflower rare-tokens] [--methods ours vw]
"""

import argparse
import gzip
import json
import time
import warnings
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import contrary_tasks
import numpy as np
import peers
import polars as pl
from numpy.typing import NDArray

import classifier
from classifier.stats.measures import auc
from classifier.stats.metrics import HeldOut, measure

PUBLIC = ("crowdflower", "deezer", "github")
Method = Callable[[slice], tuple[float, dict[str, float]]]


class Bench:
    def __init__(self, folder: Path, scratch: Path) -> None:
        self.dump, self.scratch = folder / "profiles.jsonl.gz", scratch
        self.train, self.test = (
            pl.read_csv(folder / f"{part}.csv", infer_schema=False) for part in ("train", "test")
        )
        self.classes = np.unique(self.train[:, 1])
        self.known, self.truth = (
            np.searchsorted(self.classes, part[:, 1]) for part in (self.train, self.test)
        )
        with gzip.open(self.dump) as file:
            self.pool = [json.loads(line) for line in file]
        row_of = {profile["id"]: row for row, profile in enumerate(self.pool)}
        self.train_rows, self.test_rows = (
            [row_of[id_] for id_ in part["id"]] for part in (self.train, self.test)
        )

    def figure(self, probabilities: NDArray) -> float:
        if len(self.classes) == 2:
            return auc(probabilities, self.truth)
        return float((probabilities.argmax(axis=1) == self.truth).mean())

    def ours(self, rows: slice, learner: str = "sklearn") -> tuple[float, dict[str, float]]:
        label = f"{learner}-{rows.start}-{rows.stop}"
        labels = self.train[rows].rename({self.train.columns[1]: label})
        start = time.perf_counter()
        trained = classifier.train(
            self.dump, label=label, labels=labels, learner=learner, workspace=self.scratch
        )
        seconds = time.perf_counter() - start
        scores = classifier.score(self.dump, label=label, workspace=self.scratch).rows[self.test_rows]
        columns = [
            pl.col(f"p_{name}") if name in trained.classes else pl.lit(0.0).alias(name)
            for name in self.classes
        ]
        probabilities = scores.select(columns).to_numpy()
        quality = measure(
            HeldOut(
                self.classes.tolist(), probabilities, self.truth, self.truth >= 0, np.arange(len(self.truth))
            )
        )
        return self.figure(probabilities), {
            "accuracy": quality.accuracy.value,
            "calibration error": quality.calibration_error.value,
            "token weights": trained.token_weights,
            "seconds": seconds,
        }

    def vw(self, rows: slice) -> tuple[float, dict[str, float]]:
        return self.ours(rows, "vw")

    @cached_property
    def _tf_idf(self) -> NDArray:
        return peers.tf_idf(self.pool)

    def tfidf(self, rows: slice) -> tuple[float, dict[str, float]]:
        predict = peers.fit_logistic(self._tf_idf[self.train_rows[rows]], self.known[rows])
        probabilities = np.zeros((len(self.truth), len(self.classes)))
        probabilities[:, np.unique(self.known[rows])] = predict(self._tf_idf[self.test_rows])
        return self.figure(probabilities), {}

    @cached_property
    def _topics(self) -> list[str]:
        return peers.topic_features(self.pool, peers.fit_topics(self.pool))

    def plain(self, rows: slice) -> tuple[float, dict[str, float]]:
        """The best of three L1 values, chosen on the test labels, which flatters it."""
        labeled, targets = self.train_rows[rows], self.known[rows]
        columns = peers.best_tokens([self.pool[row] for row in labeled], targets)
        lines, figures = peers.examples(self.pool, self._topics, columns), []
        for l1 in (5, 20, 60):
            model = peers.fit_vw([lines[row] for row in labeled], targets, l1, self.scratch)
            found = np.array([model.predict(lines[row]) for row in self.test_rows])
            model.finish()
            two = len(self.classes) == 2
            figures.append(
                self.figure(np.c_[1 - found, found] if two else np.eye(len(self.classes))[found - 1])
            )
        return max(figures), {}


def report(name: str, method: Method) -> None:
    for budget in (200, 1000, None):
        draws = [slice(budget * at, budget * (at + 1)) for at in range(3)] if budget else [slice(None)]
        figures, extras = zip(*map(method, draws), strict=True)
        more = ", ".join(f"{key} {np.mean([each[key] for each in extras]):.6g}" for key in extras[0])
        print(f"{name:14}{method.__name__:7}{budget or 'all':>5}  {np.mean(figures):.3f}  {more}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public sets; see scripts/README.md")
    parser.add_argument("--sets", nargs="+", default=[*PUBLIC, *contrary_tasks.TASKS])
    parser.add_argument("--methods", nargs="+", default=["ours", "vw", "tfidf", "plain"])
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for name in arguments.sets:
        with TemporaryDirectory() as scratch:
            made = name in contrary_tasks.TASKS
            folder = contrary_tasks.write(name, Path(scratch) / name) if made else arguments.data / name
            bench = Bench(folder, Path(scratch))
            for method in arguments.methods:
                report(name, getattr(bench, method))


if __name__ == "__main__":
    main()
