"""`evaluate --by` and `estimate --by` split the pool in one way, and say what each figure rests on."""

import numpy as np
import polars as pl
import pytest

import classifier
from classifier import ClassifierError
from classifier.inference.groups import group_by_field
from classifier.profiles.pool import Pool
from classifier.workspace import Workspace


@pytest.fixture(scope="module")
def grouped(tmp_path_factory, crowd):
    folder, row = tmp_path_factory.mktemp("grouped"), pl.int_range(pl.len())
    pool = crowd(2000, clue=0.9).with_columns(
        region=pl.when(row < 3)
        .then(pl.lit("isle"))
        .otherwise(pl.Series(["North", "north", "NORTH ", "South"] * 500)),
        followers_count=row**2,
        joined=pl.date(2019 + row % 3, 1 + row % 11, 1 + row % 28).cast(pl.String),
        district=row % 15,
        club=pl.when(row < 60).then(pl.lit("small")).otherwise(pl.lit("large")),
    )
    pool.drop("kind").write_csv(folder / "dump.csv")
    classifier.ingest(folder / "dump.csv", workspace=folder)
    audit = pl.concat([pool[:7], pool[60:].sample(293, seed=0)]).select("id", "kind")
    classifier.import_labels(audit, label="kind", audit=True, workspace=folder)
    return folder


@pytest.mark.parametrize(
    ("field", "groups"),
    [
        ("Region", {"South", "North"}),
        ("joined", {"2019", "2020", "2021"}),
        ("district", set(map(str, range(15)))),
        (
            "followers_count",
            {
                "under 250,000",
                "250,000 to under 1,000,000",
                "1,000,000 to under 2,300,000",
                "2,300,000 or more",
            },
        ),
    ],
)
def test_both_verbs_find_the_same_groups(grouped, field, groups):
    found = classifier.evaluate(label="kind", by=field, workspace=grouped)
    assert {each.group for each in found.slices if each.by == field} == groups
    assert {
        each.group for each in classifier.estimate(label="kind", by=field, workspace=grouped).groups
    } == groups
    assert any("labels: 1. Their labels in all: 3" in note for note in found.notes) == (field == "Region")


def test_an_unknown_field_lists_the_known_ones(grouped):
    for verb in (classifier.evaluate, classifier.estimate):
        with pytest.raises(ClassifierError, match="region"):
            verb(label="kind", by="regio", workspace=grouped)


def test_each_group_says_what_it_rests_on(command, grouped):
    lines = command("estimate", "--label", "kind", "--by", "club", cwd=grouped).out.splitlines()
    rows = {line.split()[0]: line for line in lines if line.strip()}
    assert "prediction-powered" in rows["large"] and "audit labels alone" in rows["small"]


def test_a_person_counts_in_every_audience(cli, tmp_path, crowd):
    """Those in both audiences are mostly of the kind, so counting them once would show."""
    both, first, second = (
        crowd(600, seed, share, first=600 * seed) for seed, share in enumerate((0.9, 0.2, 0.2))
    )
    audiences = {"a": pl.concat([both, first]), "b": pl.concat([both, second])}
    for name, members in audiences.items():
        members.select("id", "bio", audience=pl.lit(name)).write_csv(tmp_path / f"{name}.csv")
        cli("ingest", f"{name}.csv")
    audit = pl.concat([both, first, second]).sample(500, seed=0).select("id", "kind")
    classifier.import_labels(audit, label="kind", audit=True, workspace=tmp_path)
    result = cli("estimate", "--label", "kind", "--by", "audience", "--json").json
    assert (
        result["overlap"] == 600
        and "600 profiles" in cli("estimate", "--label", "kind", "--by", "audience").out
    )
    for group in result["groups"]:
        share, truth = group["shares"][1], (audiences[group["group"]]["kind"] == "yes").mean()
        assert group["profiles"] == 1200 and share["low"] < truth < share["high"]


def test_a_field_is_never_the_audit_and_its_shares_are_called_that(cli, tmp_path, crowd):
    pool = crowd(2000, share=0.33)
    biased = np.where(np.arange(2000) % 10 < 6, "yes", "no")
    classifier.ingest(
        pool.with_columns(kind=pl.when(pl.int_range(2000) < 1500).then(biased)), workspace=tmp_path
    )
    report = cli("estimate", "--label", "kind").out
    assert "the dump's field 'kind'" in report and "60.0% (45.0 to 70.0)" in report and "95%" not in report
    classifier.import_labels(
        pool.sample(300, seed=0).select("id", "kind"), label="kind", audit=True, workspace=tmp_path
    )
    result = classifier.estimate(label="kind", workspace=tmp_path)
    assert (
        result.audit.labeled == 300
        and result.shares[1].low < (pool["kind"] == "yes").mean() < result.shares[1].high
    )


def test_labels_that_the_model_has_learned_by_heart_do_not_move_the_shares(tmp_path, crowd):
    """All of one class is labeled, so scores that had seen those labels would make it look larger."""
    pool, errors = crowd(1500, share=0.3, clue=0.8), []
    classifier.ingest(pool.drop("kind"), workspace=tmp_path)
    for seed in range(12):
        label = f"kind{seed}"
        labels = pool.select("id", pl.col("kind").alias(label))
        classifier.import_labels(labels.sample(200, seed=seed), label=label, audit=True, workspace=tmp_path)
        classifier.import_labels(labels.filter(pl.col(label) == "yes"), label=label, workspace=tmp_path)
        result = classifier.estimate(label=label, workspace=tmp_path)
        errors.append(result.shares[1].share - result.audit_only[1].share)
    assert abs(np.mean(errors)) < 0.015 < np.ptp(errors)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([["A", "B"], ["A"], ["b"], []] * 50, {"A": 100, "B": 100, "(none)": 50}),
        (["[draft]", "[1, 2]"] * 100, {"[draft]": 100, "1": 100, "2": 100}),
        (
            [0] * 800 + list(range(10, 310)),
            {"under 10": 800, "10 to under 110": 100, "110 to under 210": 100, "210 or more": 100},
        ),
        (
            [*map(str, range(1900, 2020)), "unknown"],
            {
                "under 1930": 30,
                "1930 to under 1960": 30,
                "1960 to under 1990": 30,
                "1990 or more": 30,
                "unknown": 1,
            },
        ),
        (
            [f"2023-0{1 + day % 2}-{1 + day % 27:02}" for day in range(200)] + ["1970-01-01"],
            {"2023-01": 100, "2023-02": 100, "1970-01": 1},
        ),
    ],
    ids=["lists", "lists as text", "a heap at zero", "years", "a stray date"],
)
def test_values_as_dumps_really_hold_them(tmp_path, values, expected):
    pl.DataFrame({"id": range(len(values)), "bio": "hi", "it": values}).write_ndjson(tmp_path / "dump.jsonl")
    classifier.ingest(tmp_path / "dump.jsonl", workspace=tmp_path)
    assert dict(group_by_field(Pool(Workspace(tmp_path)), "it").sizes()) == expected
