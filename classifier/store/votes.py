"""From several people's answers to one verdict a profile."""

import polars as pl


def verdicts(answers: pl.DataFrame) -> pl.DataFrame:
    """One row a profile, in order of first answer: `id`, `outcome`, `answer`, `draw`, `disputed`.

    The class with the most votes wins. The outcome is "tie" where two share the lead, and
    "cannot_tell" where more people said that than chose any one class.
    """
    by_field, skipped = pl.col("source") == "field", pl.col("outcome") == "skip"
    person_spoke = (~by_field & ~skipped).any().over("id")
    counted = answers.filter(~(by_field & person_spoke))
    leaders = (
        counted.drop_nulls("answer")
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
        counted.group_by("id", maintain_order=True)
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
