"""How often people who labeled the same profile gave it the same class."""

from dataclasses import dataclass

import polars as pl


@dataclass(frozen=True)
class AnnotatorAgreement:
    annotator: str
    answers: int
    shared: int  # of those, the ones that someone else also labeled
    agreement: float | None  # with the others, on those


@dataclass(frozen=True)
class Agreement:
    profiles: int  # with two answers or more
    overall: float  # the share of pairs of answers that agree
    alpha: float | None  # Krippendorff's: 1 is perfect, 0 is chance
    annotators: tuple[AnnotatorAgreement, ...]


def agreement(answers: pl.DataFrame) -> Agreement | None:
    """From `id`, `annotator` and `answer`. None if no profile was labeled twice."""
    others = pl.len().over("id") - 1
    votes = answers.drop_nulls("answer").with_columns(
        agreeing=pl.when(others > 0).then((pl.len().over("id", "answer") - 1) / others)
    )
    shared = votes.drop_nulls("agreeing")
    if shared.is_empty():
        return None
    observed: float = shared.select(pl.col("agreeing").mean()).item()
    counts = shared["answer"].unique_counts().to_numpy().astype(float)
    by_chance = float(counts @ (counts - 1)) / (len(shared) * (len(shared) - 1))
    people = votes.group_by("annotator").agg(
        answers=pl.len(), shared=pl.col("agreeing").count(), agreement=pl.col("agreeing").mean()
    )
    return Agreement(
        profiles=shared["id"].n_unique(),
        overall=observed,
        alpha=(observed - by_chance) / (1 - by_chance) if by_chance < 1 else None,
        annotators=tuple(AnnotatorAgreement(*row) for row in people.sort("annotator").iter_rows()),
    )
