"""Choosing profile columns, and looking inside the `fields` column."""

from collections.abc import Collection

import polars as pl

from classifier.data.schema import PROFILE


def profile_columns(columns: Collection[str] | None) -> list[str]:
    """`id` and `columns` in the schema's order; all of them for None."""
    return [name for name in PROFILE if columns is None or name == "id" or name in columns]


def field_entries(fields: pl.Expr) -> pl.Expr:
    """The `"name":"value"` texts of a stored `fields` object, whose values are all strings."""
    string = r'"(?:[^"\\]|\\.)*"'
    return fields.str.extract_all(f"{string}:{string}")


def entry_name(entry: pl.Expr) -> pl.Expr:
    """The name of an entry, lower-cased and still in JSON's quotes."""
    return entry.str.extract(r'^("(?:[^"\\]|\\.)*")').str.to_lowercase()
