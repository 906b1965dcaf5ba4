"""Quality of the graph verbs. Whatever is to be predicted is removed from the dump before it is ingested.

python scripts/benchmark_graph.py DATA suggest twitter-egos github
"""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

from classifier.api.graph.growth import growth
from classifier.api.graph.interests import interests
from classifier.api.graph.suggest import suggest
from classifier.api.graph.ties import ties
from classifier.api.ingest import ingest
from classifier.features.tokens import words as tokens
from classifier.profiles.schema import conform
from classifier.reading import read_profiles


def load(folder: Path) -> pl.DataFrame:
    return pl.concat(read_profiles(folder / "profiles.jsonl.gz"))


@contextmanager
def workspace_of(profiles: pl.DataFrame) -> Iterator[str]:
    with TemporaryDirectory() as workspace:
        ingest(conform(profiles), workspace=workspace)
        yield workspace


def edges_of(profiles: pl.DataFrame) -> pl.DataFrame:
    return profiles.select(a="id", b="follows").explode("b").drop_nulls()


def both_ways(pairs: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([pairs.select("a", "b"), pairs.select(a="b", b="a")])


def without(profiles: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    kept = edges_of(profiles).join(pairs, on=["a", "b"], how="anti", maintain_order="left")
    follows = kept.group_by(id="a").agg(follows="b")
    return profiles.drop("follows").join(follows, on="id", how="left", maintain_order="left")


def tag_uses(profiles: pl.DataFrame) -> pl.DataFrame:
    posts = profiles.select("id", "posts").explode("posts").unnest("posts")
    uses = posts.select("id", "time", tag=tokens.hashtags(pl.col("text"))).explode("tag").drop_nulls("tag")
    return uses.group_by("tag", "id").agg(pl.col("time").min()).sort("tag", "time", "id")


def measure_suggest(folder: Path, seed: int) -> None:
    """Recall at 10, hiding one follow of 2,000 people with ten or more.

    A follow back stays, except for `strangers` and where profiles only ever follow each other mutually.
    """
    profiles, random = load(folder), np.random.default_rng(seed)
    people = profiles.filter(pl.col("follows").list.len() >= 10)
    people = people[random.permutation(len(people))[:2000]]
    places = pl.Series(random.integers(people["follows"].list.len().to_numpy()))
    hidden = people.select(a="id", b=pl.col("follows").list.get(places))
    inside = edges_of(profiles).filter(pl.col("b").is_in(profiles.drop_nulls("follows")["id"].implode()))
    mutual = inside.join(inside, left_on=["a", "b"], right_on=["b", "a"], how="anti").is_empty()
    for strangers in [False] if mutual else [False, True]:
        with workspace_of(
            without(profiles, both_ways(hidden) if strangers or mutual else hidden)
        ) as workspace:
            for method in ("blend", "adamic-adar", "resource-allocation", "pagerank", "salsa", "cosine"):
                rows = suggest(
                    hidden["a"], method=method, strangers=strangers, workspace=workspace
                ).suggestions
                found = rows.join(hidden, left_on=["id", "suggestion"], right_on=["a", "b"])
                print(f"{folder.name} {method} {strangers=}: {len(found) / len(hidden):.3f} of {len(hidden)}")


def measure_ties(folder: Path, seed: int) -> None:
    """Up to 10,000 tied pairs (at most a tenth of them) and as many untied. All share a hashtag."""
    profiles, random = load(folder), np.random.default_rng(seed)
    tags = tag_uses(profiles).group_by("id").agg("tag").sort("id")

    def sharing(pairs: pl.DataFrame) -> pl.DataFrame:
        both = pairs.join(tags, left_on="a", right_on="id").join(tags, left_on="b", right_on="id")
        shares = pl.col("tag").list.set_intersection("tag_right").list.len() > 0
        found = both.filter(shares, pl.col("a") < pl.col("b")).select("a", "b").unique().sort("a", "b")
        return found[random.permutation(len(found))]

    edges = both_ways(edges_of(profiles))
    drawn = pl.DataFrame({end: tags["id"].gather(random.integers(len(tags), size=1_000_000)) for end in "ab"})
    tied, untied = sharing(edges), sharing(drawn.join(edges, on=["a", "b"], how="anti"))
    count = min(10_000, len(tied) // 10, len(untied))
    pairs, truth = pl.concat([tied[:count], untied[:count]]), np.arange(2 * count) < count
    with workspace_of(without(profiles, both_ways(tied[:count]))) as workspace:
        for hashtags_only in (False, True):
            chances = ties(pairs, hashtags_only=hashtags_only, workspace=workspace).pairs["probability"]
            accuracy = ((chances > 0.5).to_numpy() == truth).mean()
            print(
                f"{folder.name} {hashtags_only=}: accuracy {accuracy:.3f}, "
                f"AUC {roc_auc_score(truth, chances):.3f} on {len(pairs)} pairs"
            )


def measure_growth(folder: Path, seed: int) -> None:
    """The verb's own study; then each fifth of the tags in turn, cut off after their first ten adopters."""
    profiles = load(folder)
    with workspace_of(profiles) as workspace:
        whole = growth(early=10, workspace=workspace)
    print(f"{folder.name}: {whole.evaluation.tags} tags judged at {whole.horizon_days:.0f} days")
    for model in whole.evaluation.models:
        print(f"  {model.features}: accuracy {model.accuracy:.3f}, AUC {model.auc:.3f}")

    uses = tag_uses(profiles).with_columns(place=pl.int_range(1, pl.len() + 1).over("tag"))
    sizes = (
        uses.group_by("tag")
        .len()
        .filter(pl.col("len") >= 10)
        .sort("tag")
        .sample(fraction=1, shuffle=True, seed=seed)
    )
    predicted = []
    for fold in range(5):
        held_out = sizes["tag"][fold::5]
        kept = uses.filter((pl.col("place") <= 10) | ~pl.col("tag").is_in(held_out.implode()))
        posts = kept.group_by("id").agg(posts=pl.struct(text="#" + pl.col("tag"), time="time"))
        with workspace_of(
            profiles.drop("posts").join(posts, on="id", how="left", maintain_order="left")
        ) as workspace:
            predicted.append(growth(held_out, early=10, workspace=workspace).tags)
    rows = pl.concat(predicted).join(sizes, on="tag")
    auc = roc_auc_score(rows["len"] >= 20, rows["probability"])
    print(f"  cut off, ever reaches 20: AUC {auc:.3f} on {len(rows)} tags")


def circle_f1(groups: list[list[str]], circles: list[list[str]]) -> float:
    """Best-match F1, averaged both ways."""
    if not groups:
        return 0.0
    scores = np.array([[2 * len({*g} & {*c}) / (len(g) + len(c)) for c in circles] for g in groups])
    return (scores.max(axis=0).mean() + scores.max(axis=1).mean()) / 2


def measure_interests(folder: Path, seed: int) -> None:
    """The defaults were chosen on the even-numbered people, so the odd-numbered ones are a fair test."""
    egos = pl.read_ndjson(folder / "circles.jsonl.gz")
    with workspace_of(load(folder)) as workspace:
        for method, overlap in [
            ("affinity", False),
            ("affinity", True),
            ("louvain", False),
            ("leiden", False),
            ("walktrap", False),
        ]:
            maps = interests(egos["id"], method=method, overlap=overlap, workspace=workspace).maps
            scores = [
                circle_f1([group.members for group in found.groups], circles)
                for found, circles in zip(maps, egos["circles"].to_list(), strict=True)
            ]
            print(
                f"{folder.name} {method} {overlap=}: F1 {np.mean(scores):.3f} "
                f"(even {np.mean(scores[::2]):.3f}, odd {np.mean(scores[1::2]):.3f})"
            )


if __name__ == "__main__":
    tasks = {
        "suggest": measure_suggest,
        "ties": measure_ties,
        "growth": measure_growth,
        "interests": measure_interests,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of data sets, each with profiles.jsonl.gz")
    parser.add_argument("task", choices=tasks)
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    for name in options.sets:
        tasks[options.task](options.data / name, options.seed)
