"""The one shape of a profile. The pool and a chunk being scored are both frames of it."""

import polars as pl

TIME = pl.Datetime("us", "UTC")
POST = pl.Struct({"text": pl.String, "time": TIME})

# Null means that the source did not say; "" and [] mean known to be empty.
PROFILE = pl.Schema(
    {
        "id": pl.String(),
        "handle": pl.String(),
        "name": pl.String(),
        "bio": pl.String(),
        "posts": pl.List(POST),
        "follows": pl.List(pl.String),
        "follows_partial": pl.Boolean(),
        "follow_weights": pl.List(pl.Float32),  # null, or one for each of `follows`
        "follow_times": pl.List(TIME),  # likewise
        "followers": pl.Int64(),
        "fields": pl.String(),  # every other field, as a JSON object
    }
)


def conform(frame: pl.DataFrame) -> pl.DataFrame:
    """Give a frame that has some profile columns all of them, typed and in order."""
    return frame.select(
        (pl.col(name) if name in frame.columns else pl.lit(None)).cast(dtype).alias(name)
        for name, dtype in PROFILE.items()
    )
