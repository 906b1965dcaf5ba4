"""An export restores everything, and an edited one corrects."""

import json

import numpy as np
import polars as pl
import pytest

import classifier
from classifier.errors import ClassifierError
from classifier.labels.files import export as answers_export
from classifier.labels.log.log import LabelLog
from classifier.profiles.pool import Pool
from classifier.profiles.schema import conform
from classifier.workspace import Workspace

LABELS = ("job", "source")


def state(folder):
    with LabelLog(Workspace(folder)) as log:
        return [
            (
                log.answers(name).rows(),
                log.classes(name),
                log.aggregate_only(name),
                log.audit_order(name).rows(),
                set(log.handouts(name).pending().rows()),
                classifier.estimate(label=name, use_model=False, workspace=folder),
            )
            for name in log.names()
        ]


def edit(path, id_, value, label="job"):
    table = pl.read_csv(path, infer_schema=False)
    table.with_columns(pl.when(id=id_).then(pl.lit(value)).otherwise(label).alias(label)).write_csv(path)


@pytest.fixture
def elsewhere(tmp_path):
    """A new workspace with the same profiles."""

    def make(reverse=False):
        profiles = Pool(Workspace(tmp_path)).scan().collect()
        classifier.ingest(profiles.reverse() if reverse else profiles, workspace=tmp_path / "new")
        return tmp_path / "new"

    return make


@pytest.fixture
def study(tmp_path, add_profiles, give):
    """Two labels with a session, own samples, audit batches, votes, and a pool that grew."""
    random = np.random.default_rng(0)

    def answers(ids):
        return {id_: random.choice(["a", "b", "NA", "cannot tell"]).item() for id_ in ids}

    add_profiles(range(400))
    with classifier.label(
        label="job", classes=["a", "b", "NA", "unused"], audit_share=0.5, workspace=tmp_path
    ) as session:
        for outcome in ("class", "skip", "cannot_tell", "class"):
            session.answer("Ada", session.card("Ada").id, "b", outcome)
    for label in LABELS:
        give(answers(range(30)), label, annotator="Ada")
        give(answers(range(20)), label, annotator="=Bo")
        give(answers(random.choice(400, 60, replace=False)), label, audit=True)
    add_profiles(range(400, 450))
    for label in LABELS:
        give(
            answers(classifier.next_labels(label=label, count=40, audit=True, workspace=tmp_path).ids[:30]),
            label,
        )
    with LabelLog(Workspace(tmp_path)) as log:
        log.set_aggregate_only("source", True)
    return tmp_path


@pytest.mark.parametrize("name", ["all.csv", "all.tsv", "all.jsonl", "all.parquet"])
def test_a_new_workspace_gets_everything_back_once(study, elsewhere, name):
    new, backup = elsewhere(), study / name
    table = classifier.export_labels(output=backup, workspace=study)
    classifier.restore_labels(backup, workspace=new)
    assert state(new) == state(study)
    assert classifier.export_labels(workspace=new).equals(table)
    for folder in (study, new):
        stored = (folder / "labels.db").read_bytes()
        classifier.restore_labels(backup, workspace=folder)
        assert (folder / "labels.db").read_bytes() == stored


def test_one_label_at_a_time_before_the_profiles(cli, study, elsewhere):
    cli("labels", "export", "-o", "all.csv")
    for label in LABELS:
        cli("labels", "import", "all.csv", "--label", label, "-w", "new")
    assert state(elsewhere()) == state(study)


def test_a_setup_too_long_for_one_cell(study, elsewhere, monkeypatch):
    monkeypatch.setattr(answers_export, "_CELL_LETTERS", 3)
    table = classifier.export_labels(output=study / "all.csv", workspace=study)
    assert table["id"].has_nulls()
    classifier.restore_labels(study / "all.csv", workspace=(new := elsewhere()))
    assert state(new) == state(study)


def test_the_model_assisted_estimate_is_the_same(cli, space, give, truth, elsewhere):
    ids = list(truth)
    give({id_: truth[id_] for id_ in ids[:100]})
    give({id_: truth[id_] for id_ in ids[::6]}, audit=True)
    cli("labels", "export", "-o", "all.csv")
    cli("labels", "import", "all.csv", "-w", (new := elsewhere()))
    before, after = (classifier.estimate(label="job", workspace=folder) for folder in (space, new))
    assert (before.method, before) == ("prediction-powered", after)


def test_a_sample_of_the_whole_pool_survives_another_order(tmp_path, add_profiles, give, elsewhere):
    add_profiles(range(500))
    give({id_: "ab"[id_ % 2] for id_ in range(0, 500, 7)}, audit=True)
    [report] = classifier.restore_labels(
        classifier.export_labels(workspace=tmp_path), workspace=elsewhere(True)
    ).labels
    assert report.audit == 72


@pytest.mark.parametrize("own_sample", [False, True])
def test_an_export_without_its_setup(tmp_path, add_profiles, give, elsewhere, own_sample):
    add_profiles(range(1000))
    drawn = (
        range(0, 1000, 20)
        if own_sample
        else classifier.next_labels(label="job", count=50, audit=True, workspace=tmp_path).ids
    )
    give(dict.fromkeys(drawn, "a"), audit=own_sample)
    table, new = classifier.export_labels(workspace=tmp_path).drop("setup"), elsewhere()
    assert classifier.import_labels(table, label="job", workspace=new).audit == (0 if own_sample else 50)
    assert classifier.import_labels(table, label="job", audit=True, workspace=new).audit == 50


def test_a_forgotten_profile_does_not_come_back_with_the_setup(tmp_path, add_profiles, give):
    add_profiles(["kept", "asked", "drawn"])
    give({"kept": "a", "drawn": "b"}, audit=True)
    classifier.next_labels(label="job", audit=True, workspace=tmp_path)
    table = classifier.export_labels(workspace=tmp_path)
    classifier.forget(["asked", "drawn"], workspace=tmp_path)
    classifier.restore_labels(table, workspace=tmp_path)
    assert classifier.export_labels(workspace=tmp_path)["id"].to_list() == ["kept"]
    assert not any(
        id_ in classifier.export_labels(workspace=tmp_path).write_csv() for id_ in ('"asked', '"drawn')
    )


@pytest.mark.parametrize("options", [(), ("--settled",)])
def test_a_corrected_cell_stands_over_a_field(cli, tmp_path, add_profiles, settled, options):
    add_profiles(range(50), fields=[json.dumps({"job": "ab"[number % 2]}) for number in range(50)])
    cli("labels", "export", "--label", "job", "-o", "all.csv", *options)
    edit(tmp_path / "all.csv", "0", "b")
    edit(tmp_path / "all.csv", "1", "cannot tell")
    add_profiles([2], fields=['{"job": "later"}'])
    for added in (2, 0):
        report = cli("labels", "import", "all.csv", "--label", "job", "--json").json
        assert (report["added"], report["audit"]) == (added, 0)
    assert settled(draw="imported") == {"0": "b"}
    assert (len(settled(draw="field")), settled()["2"]) == (48, "later")


@pytest.mark.parametrize("is_settled", [False, True])
def test_a_corrected_cell_stands_over_people(tmp_path, give, settled, is_settled):
    for annotator in ("Ada", "Bo"):
        give({1: "a", 2: "b"}, annotator=annotator)
    classifier.export_labels(output=tmp_path / "all.csv", settled=is_settled, workspace=tmp_path)
    edit(tmp_path / "all.csv", "1", "c")
    first, second = (
        classifier.import_labels(tmp_path / "all.csv", label="job", workspace=tmp_path) for _ in "12"
    )
    assert (first.changed.examples, second.added) == (("1",), 0)
    assert (settled(), second.agreement.overall) == ({"1": "c", "2": "b"}, 1)


def test_headers_in_another_case_and_a_label_under_a_new_name(tmp_path, add_profiles, give, settled):
    add_profiles([1, 2], fields=['{"job": "a"}'] * 2)
    classifier.use_field(label="job", workspace=tmp_path)
    give({1: "b"})
    give({1: "x"}, "kind")
    table = classifier.export_labels(workspace=tmp_path).rename({"job": "trade"}).rename(str.upper)
    classifier.import_labels(table, label="trade", workspace=tmp_path)
    assert settled("trade") == {"1": "b"}


def test_a_restore_is_all_or_nothing(tmp_path, give):
    give({1: "a"})
    give({1: "x"}, "kind")
    table = classifier.export_labels(workspace=tmp_path).with_columns(pl.col("kind").replace("x", "y;z"))
    with pytest.raises(ClassifierError, match="several tags"):
        classifier.restore_labels(table, workspace=tmp_path / "new")
    assert classifier.status(workspace=tmp_path / "new").labels == []


@pytest.mark.parametrize("label", ["draw", "setup", "label_name", "field_value", "Profile Key", "@x"])
def test_a_label_may_be_named_like_a_column_of_the_export(tmp_path, give, label):
    classifier.ingest(conform(pl.DataFrame({"id": ["1", "2"]})), workspace=tmp_path)
    batch = classifier.next_labels(label=label, audit=True, workspace=tmp_path).table
    classifier.import_labels(
        batch.replace_column(1, pl.Series(label, ["a", "?"])), label=label, workspace=tmp_path
    )
    for _ in ("alone", "beside another"):
        table = classifier.export_labels(output=tmp_path / "all.csv", workspace=tmp_path)
        classifier.restore_labels(tmp_path / "all.csv", workspace=tmp_path / "new")
        assert classifier.export_labels(workspace=tmp_path / "new").equals(table)
        give({1: "b"})
