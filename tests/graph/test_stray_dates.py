"""Which dates are strays, and that a stray follow date ages no other follow."""

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from classifier.api.graph.suggest import suggest
from classifier.graph.core.period import period_of
from classifier.graph.core.sparse import DAY
from classifier.profiles.schema import TIME

START = 1_700_000_000_000_000


def dates(days):
    return pl.Series((START + np.asarray(days) * DAY).astype(np.int64)).cast(TIME)


far = st.floats(1.3, 2000) | st.floats(-500, -0.3)


@given(st.integers(40, 3000), st.sampled_from([1, 7, 365]), st.lists(far, max_size=3))
def test_strays_leave_the_period_as_it_was(count, days, strays):
    real = dates(np.linspace(0, days, count))
    clean, found = period_of([real]), period_of([real[::2], dates(days * np.array(strays)), real[1::2]])
    assert (clean.strays, found.strays) == (0, len(strays))
    assert (found.start, found.end) == (clean.start, clean.end)


def test_a_second_wave_of_data_is_no_stray():
    assert period_of([dates(np.linspace(0, 30, 950)), dates(np.linspace(900, 901, 50))]).strays == 0


def test_a_stray_follow_date_does_not_flatten_the_age_of_the_rest(pool_of):
    rows = [("me", "old", 2019), ("me", "new", 2024), ("old", "x", 2021), ("new", "y", 2021)]
    rows += [(f"p{number}", "me", 2019 + number % 6) for number in range(30)]
    scores = []
    for last_year in (2022, 2999):
        edges = "".join(f"{a},{b},{year}-01-01\n" for a, b, year in [*rows, ("p0", "p1", last_year)])
        folder = pool_of([{"id": "me"}], "source,target,time\n" + edges)
        scores.append(
            suggest("me", n=2, method="pagerank", workspace=folder).suggestions["suggestion", "score"]
        )
    assert scores[1]["suggestion"].to_list() == ["y", "x"]
    assert scores[1].equals(scores[0])
