"""Krippendorff's alpha, against his own example and against its definition."""

from itertools import permutations

import numpy as np
import polars as pl
import pytest

from classifier.stats.agreement import agreement

# Four observers and twelve units, from Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability".
PUBLISHED = {"A": "123321412...", "B": "1233224125.3", "C": ".3332342251.", "D": "12332441251."}


def test_the_published_example(cli, tmp_path):
    rows = [f"{unit},{value},{who}" for who, row in PUBLISHED.items() for unit, value in enumerate(row)]
    (tmp_path / "coded.csv").write_text("\n".join(["id,job,coder", *rows]).replace(".", ""))
    report = cli("labels", "import", "coded.csv", "--label", "job", "--json").json["agreement"]
    assert (report["profiles"], round(report["alpha"], 3)) == (11, 0.743)


@pytest.mark.parametrize("seed", range(5))
def test_alpha_is_one_less_observed_over_expected_disagreement(seed):
    random = np.random.default_rng(seed)
    units = [random.choice(list("abc"), random.integers(1, 6), p=[0.6, 0.3, 0.1]) for _ in range(25)]
    paired = [unit for unit in units if len(unit) > 1]
    values = np.concatenate(paired)
    observed = sum((a != b) / (len(unit) - 1) for unit in paired for a, b in permutations(unit, 2))
    expected = np.mean([a != b for a, b in permutations(values, 2)])
    rows = [(id_, who, str(value)) for id_, unit in enumerate(units) for who, value in enumerate(unit)]
    found = agreement(pl.DataFrame(rows, ["id", "annotator", "answer"], orient="row"))
    assert found.alpha == pytest.approx(1 - observed / len(values) / expected)
