"""Numbers as spreadsheets in different countries write them."""

import polars as pl

_GROUPED = r"^[1-9][0-9]{0,2}([.,][0-9]{3})+$"


def numbers(text: pl.Series, whole: bool = False) -> pl.Series:
    """Null for what is no finite number. 1,200 is one only if numbers are known to be `whole`."""
    values = text.cast(pl.Float64, strict=False)
    if values.null_count() > text.null_count() or (whole and text.str.contains(".", literal=True).any()):
        bare = pl.lit(text).str.normalize("NFKC").str.replace_all(r"[\s'’]", "")
        grouped = bare.str.contains(_GROUPED)
        plain = (
            pl.when(grouped & (whole | (bare.str.count_matches("[.,]") > 1)))
            .then(bare.str.replace_all("[.,]", ""))
            .when(grouped & bare.str.contains(","))
            .then(None)
            .when(bare.str.contains(r",[0-9]*$"))  # the last mark is the decimal one
            .then(bare.str.replace_all(".", "", literal=True).str.replace(",", "."))
            .otherwise(bare.str.replace_all(",", ""))
        )
        values = pl.select(plain.cast(pl.Float64, strict=False)).to_series()
    return values.set(~(values.abs() < 1e38).fill_null(True), None)
