"""Invent a dump for speed benchmarks: about 1.8 kB a profile, with 90 heavy-tailed follows, a bio and a post.

python scripts/workload.py dump.jsonl 1000000
"""

import argparse
import gzip
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

LABEL = "group"
_ACCOUNTS, _WORDS, _INTERESTS = 150_000, 40_000, 120
_FIRST_ID = 10**17


class Items:
    """Accounts or words with Zipf popularity, each belonging to one interest."""

    def __init__(self, names: pl.Series, random: np.random.Generator) -> None:
        interest = random.integers(_INTERESTS, size=len(names))
        order = np.argsort(interest, kind="stable")
        self._names = names.gather(order)
        self._mass = np.r_[0, np.cumsum(1 / (order + 10.0))]
        self._edges = self._mass[np.searchsorted(interest[order], np.arange(_INTERESTS + 1))]

    def draw(self, interests: NDArray, sizes: NDArray, random: np.random.Generator) -> pl.Series:
        rows = np.repeat(np.arange(len(sizes)), sizes)
        chosen = interests[rows, np.minimum(random.geometric(0.45, len(rows)), interests.shape[1]) - 1]
        general = random.random(len(rows)) < 0.3
        low = np.where(general, 0, self._edges[chosen])
        high = np.where(general, self._mass[-1], self._edges[chosen + 1])
        items = np.searchsorted(self._mass, random.uniform(low, high), side="right") - 1
        frame = pl.DataFrame({"row": rows, "item": self._names.gather(items)})
        return frame.group_by("row", maintain_order=True).agg(pl.col("item").unique(maintain_order=True))[
            "item"
        ]


def profiles(count: int, follows: int = 90, seed: int = 0) -> Iterator[pl.DataFrame]:
    """The first accounts are profiles too. Each seed is another sample of the same population."""
    world, random = np.random.default_rng(0), np.random.default_rng([1, seed])
    digits = np.unique((10 ** world.uniform(9, 18.9, _ACCOUNTS)).astype(np.int64))
    account_ids = pl.Series(world.permutation(digits)).cast(pl.String)
    syllables = [first + second for first in "bcdfghjklmnprstvwz" for second in "aeiou"]
    spellings = ["".join(world.choice(syllables, world.integers(2, 5))) for _ in range(_WORDS)]
    marked = [
        ("#" + word, word + " 🌱", word.title() + ",", word)[min(rank % 40, 3)]
        for rank, word in enumerate(spellings)
    ]
    accounts, words = Items(account_ids, world), Items(pl.Series(marked), world)
    leaning, popularity = world.normal(size=_INTERESTS), 1 / np.arange(5, _INTERESTS + 5) ** 0.7
    step = max(1, 2_000_000 // max(follows, 90))
    for start in range(0, count, step):
        size = min(step, count - start)
        interests = random.choice(_INTERESTS, (size, 5), p=popularity / popularity.sum())
        numbers = pl.int_range(start, start + size, eager=True)
        known = account_ids.gather(numbers.clip(upper_bound=len(account_ids) - 1))
        chosen = leaning[interests] @ [1.5, 0.8, 0.4, 0.2, 0.1] + random.logistic(size=size) > 0
        frame = pl.DataFrame(
            {
                "id": known.zip_with(numbers < len(account_ids), (numbers + _FIRST_ID).cast(pl.String)),
                "handle": words.draw(interests, np.ones(size, int), random).list.first().str.extract(r"(\w+)")
                + numbers.cast(pl.String),
                "bio": words.draw(interests, np.full(size, 12), random).list.join(" "),
                "post": words.draw(interests, np.full(size, 16), random).list.join(" "),
                LABEL: np.where(chosen, "a", "b"),
            }
        )
        if follows:
            sizes = np.maximum(random.lognormal(np.log(follows * 1.12) - 0.32, 0.8, size), 1).astype(int)
            frame = frame.with_columns(
                posts=pl.concat_list("post"), follows=accounts.draw(interests, sizes, random)
            )
        yield frame.drop("post")


def write(path: Path, count: int, follows: int = 90, seed: int = 0) -> Path:
    """By suffix: .jsonl, .gz, .csv or .parquet. The first 1,000 labels go to `labels_of(path)`."""
    if path.exists():
        return path
    next(profiles(count, follows, seed)).head(1000).select("id", LABEL).write_csv(labels_of(path))
    frames = (frame.drop(LABEL) for frame in profiles(count, follows, seed))
    if path.suffix == ".parquet":
        pl.concat(frames).write_parquet(path, row_group_size=50_000)
        return path
    with gzip.open(path, "wb", compresslevel=3) if path.suffix == ".gz" else path.open("wb") as file:
        for number, frame in enumerate(frames):
            if path.suffix == ".csv":
                flat = frame.with_columns(pl.col(pl.List(pl.String)).list.join(" "))
                file.write(flat.write_csv(include_header=number == 0).encode())
            else:
                file.write(frame.write_ndjson().encode())
    return path


def labels_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.labels.csv")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("count", type=int)
    parser.add_argument("--follows", type=int, default=90, help="the mean; 0 makes a bio-only dump")
    parser.add_argument("--seed", type=int, default=0)
    write(**vars(parser.parse_args()))
