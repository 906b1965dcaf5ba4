"""From the answers of several people and sources to one verdict a profile."""

from collections.abc import Mapping

import polars as pl

from classifier.labels.sources.source import Source


def by_rank(answers: Mapping[Source, pl.DataFrame]) -> dict[Source, pl.DataFrame]:
    """Each source's answers, without the profiles for which a better-ranked source did more than skip."""
    standing, decided = {}, pl.Series(dtype=pl.String)
    for source in sorted(answers, key=lambda source: source.rank):
        standing[source] = answers[source].filter(~pl.col("id").is_in(decided.implode()))
        decided = pl.concat([decided, standing[source].filter(pl.col("outcome") != "skip")["id"]])
    return standing


def verdicts(answers: pl.DataFrame) -> pl.DataFrame:
    """One row a profile, in order of first answer: `id`, `outcome`, `answer`, `draw`, `disputed`.

    The class with the most votes wins. The outcome is "tie" where two share the lead, and
    "cannot_tell" where more people said that than chose any one class.
    """
    leaders = (
        answers.drop_nulls("answer")
        .group_by("id", "answer")
        .len("votes")
        .with_columns(disputed=pl.len().over("id") > 1)
        .filter(pl.col("votes") == pl.col("votes").max().over("id"))
        .group_by("id")
        .agg(pl.col("answer", "votes", "disputed").first(), tied=pl.len() > 1)
    )
    outcome = (
        pl.when(pl.col("unsure") > pl.col("votes").fill_null(0))
        .then(pl.lit("cannot_tell"))
        .when(pl.col("votes").is_null())
        .then(pl.lit("skip"))
        .when(pl.col("tied"))
        .then(pl.lit("tie"))
        .otherwise(pl.lit("class"))
    )
    return (
        answers.group_by("id", maintain_order=True)
        .agg(pl.col("draw").first(), unsure=(pl.col("outcome") == "cannot_tell").sum())
        .join(leaders, on="id", how="left", maintain_order="left")
        .select(
            "id",
            outcome=outcome,
            answer=pl.when(outcome == "class").then("answer"),
            draw="draw",
            disputed=pl.col("disputed").fill_null(False),
        )
    )
