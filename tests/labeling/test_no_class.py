"""Cells and rows of a label file that hold no class."""

import json
from pathlib import Path

import polars as pl
import pytest

import classifier
from classifier.errors import ClassifierError

CROWD = Path(__file__).parents[1] / "fixtures" / "crowd"
MISSING = ["NA", "#N/A", "nan", "NaN", "n/a", "N.A.", "<NA>", "NULL", "#REF!", "-", ".", "\\N", "[]"]
UNSURE = ["?", "??", "can't tell", "Can\u2019t tell.", "cant tell", "CANNOT_TELL", "don't know", "not sure"]
UNSURE += ["not sure?", "unsure!", "Unclear...", "idk ?!", "?!"]
CLASSES = ["unknown", "None", "other", "nano", "Arts, culture", "news/media", "R&D", "C++"]


def test_placeholders_are_counted_and_are_no_classes(give):
    report = give(dict(enumerate([*MISSING, *UNSURE, "skip", *CLASSES])))
    assert (report.missing, report.cannot_tell, report.skipped) == (len(MISSING), len(UNSURE), 1)
    assert set(report.classes) == set(CLASSES)


def test_a_file_from_r(cli):
    out = cli("labels", "import", CROWD / "r_labels_na.csv", "--label", "kind").out
    assert "2 profiles are labeled" in out
    assert "such as NA" in out


def test_a_declared_class_is_one_whatever_it_looks_like(cli, tmp_path, give, settled):
    (tmp_path / "a.csv").write_text("id,job\n1,NA\n2,EU\n3,a;b\n4,nan\n")
    cli("labels", "import", "a.csv", "--label", "job", "--classes", "NA,a;b")
    give({5: "na", 6: "+", 7: "-"})
    assert settled() == {"1": "NA", "2": "EU", "3": "a;b", "5": "NA", "6": "+", "7": "-"}


def test_a_test_file_is_read_by_the_models_classes(space, give, truth):
    answers = [(id_, "NA" if role == "student" else "EU") for id_, role in truth.items()]
    give(dict(answers[:60]), classes=["NA"])
    classifier.train(label="job", workspace=space)
    held = pl.DataFrame([*answers[60:160], (answers[160][0], "#N/A")], ["id", "job"], orient="row")
    assert sum(map(sum, classifier.evaluate(label="job", test=held, workspace=space).confusion)) == 100


@pytest.mark.parametrize(
    "cell",
    [
        *("music;sport", "music | art", "music, sport", "sport/music", "music,art", "news, Sport"),
        *('["music", "art"]', 'c("music", "art")', '{"choices":["music","art"]}'),
    ],
)
def test_several_tags_get_a_message(give, settled, cell):
    with pytest.raises(ClassifierError, match=r"line 3.*several tags"):
        give({1: "music", 2: "sport", 3: cell})
    assert settled() == {}


def test_a_comma_is_part_of_a_class_unless_the_cell_is_rare_beside_one_of_its_parts(give):
    with pytest.raises(ClassifierError, match="several tags"):
        give(dict(enumerate(["arts"] * 20 + ["Arts, culture"] * 3)))
    report = give(dict(enumerate(["arts"] * 3 + ["Arts, culture"] * 20 + ["NA", "Europe, NA"])))
    assert set(report.classes) == {"arts", "Arts, culture", "Europe, NA"}


def test_a_list_of_one_tag_is_that_class(give, settled):
    give({1: ["music"], 2: []})
    give({3: '["sport"]'})
    assert settled() == {"1": "music", "3": "sport"}


@pytest.mark.parametrize("empty", ["", "NA", "FALSE"])
def test_rows_marked_for_rejection_do_not_count(tmp_path, empty):
    text = (CROWD / "mturk_reject_column.csv").read_text().replace(",x,", f",x,{empty}")
    (tmp_path / "results.csv").write_text(text)
    report = classifier.import_labels(tmp_path / "results.csv", label="kind", workspace=tmp_path)
    assert (report.labeled, report.rejected, report.unreviewed) == (1, 3, 0)


@pytest.mark.parametrize("name", ["labelstudio_all_tasks.csv", "labelstudio_all_tasks.min.json"])
def test_tasks_that_nobody_opened_stay_pending(cli, tmp_path, name):
    classifier.ingest(CROWD / "pool40.jsonl", workspace=tmp_path)
    classifier.next_labels(label="kind", count=40, audit=True, workspace=tmp_path)
    report = cli("labels", "import", CROWD / name, "--label", "kind", "--json").json
    assert (report["labeled"], report["skipped"], report["pending"]) == (5, 0, 35)


def test_an_unopened_task_among_answered_ones_is_no_skip(tmp_path, add_profiles):
    add_profiles(range(4))
    classifier.next_labels(label="job", audit=True, workspace=tmp_path)
    marks = [(None, None), (1, "a"), (2, None), (3, "b")]
    tasks = [{"profile_id": id_, "annotation_id": mark, "job": job} for id_, (mark, job) in enumerate(marks)]
    (tmp_path / "min.json").write_text(json.dumps(tasks))
    report = classifier.import_labels(tmp_path / "min.json", label="job", workspace=tmp_path)
    assert (report.labeled, report.skipped, report.pending) == (2, 1, 1)
