"""The period that a pool's dates really cover, leaving out strays from wrong clocks and placeholders."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

_HOUR = 3_600_000_000  # dates are counted by the hour, so that memory does not grow with their number
_FEWEST_DATES = 20  # fewer show no usual period
_SUSPECT_SHARE = 0.01  # of the dates at each end; a larger group far from the rest is a wave of real data
_FEWEST_SUSPECTS = 3
_LONG_SILENCE = 1 / 8  # of the time that the middle 80% of dates span


@dataclass(frozen=True)
class Period:
    start: int  # in microseconds, inclusive
    end: int
    strays: int  # dates outside it

    def within(self, dates: pl.Expr) -> pl.Expr:
        """Dates as microseconds. A stray becomes null, like any unknown date."""
        times = dates.dt.epoch("us")
        return pl.when(times.is_between(self.start, self.end)).then(times)


def period_of(dates: Iterable[pl.Series]) -> Period:
    """A date is a stray if it is among the few first or last, and a long silence parts it from the rest."""
    tallies = [(part.drop_nulls().dt.epoch("us") // _HOUR).alias("hour").value_counts() for part in dates]
    hours, counts = pl.concat(tallies).group_by("hour").sum().sort("hour").cast(pl.Int64).to_numpy().T
    total = int(counts.sum())
    if total < _FEWEST_DATES:
        return Period(np.iinfo(np.int64).min, np.iinfo(np.int64).max, strays=0)

    up_to = np.cumsum(counts)
    early, late = hours[np.searchsorted(up_to, [0.1 * total + 1, 0.9 * total])]
    suspects = max(_FEWEST_SUSPECTS, _SUSPECT_SHARE * total)
    silences = np.flatnonzero(np.diff(hours) > max(1, _LONG_SILENCE * (late - early)))
    first = (silences[up_to[silences] <= suspects] + 1).max(initial=0)
    last = silences[total - up_to[silences] <= suspects].min(initial=len(hours) - 1)
    strays = total - int(counts[first : last + 1].sum())
    return Period(int(hours[first]) * _HOUR, (int(hours[last]) + 1) * _HOUR - 1, strays)
