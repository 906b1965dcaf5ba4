import sqlite3
from pathlib import Path

import polars as pl
import pytest

from classifier.api.forget import forget
from classifier.api.labels.export import export_labels
from classifier.api.labels.importing import import_labels
from classifier.errors import ClassifierError
from classifier.labels.log import schema as label_schema
from classifier.labels.log.log import LabelLog
from classifier.workspace import Workspace

CROWD = Path(__file__).parents[1] / "fixtures" / "crowd"
A, B, C, D = "1500000000000000001", "1500000000000000002", "1500000000000262145", "9007199254740993"
E, F = "1500000000000000005", "1500000000000000006"
AGREED = {A: "woman", B: "man", E: "organization", F: "nonbinary"}


@pytest.fixture
def read(tmp_path):
    def import_text(text, name="labels.csv", label="job", encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return import_labels(tmp_path / name, label=label, workspace=tmp_path, **options)

    return import_text


@pytest.mark.parametrize("name", ["mturk_results.csv", "mturk_results_taskAnswers.csv"])
def test_mturk_votes_are_merged_once(cli, tmp_path, settled, name):
    report = cli("labels", "import", CROWD / name, "--label", "Gender", "--json").json
    assert settled("gender") == {**AGREED, D: "unknown"}
    assert (report["rejected"], report["unreviewed"], report["ties"]["examples"]) == (1, 3, [C])
    assert report["agreement"]["overall"] == pytest.approx(10 / 17)
    assert [one["agreement"] for one in report["agreement"]["annotators"]] == pytest.approx(
        [2 / 3, 2 / 3, 0.4]
    )
    before = (tmp_path / "labels.db").read_bytes()
    assert import_labels(CROWD / name, label="gender", workspace=tmp_path).added == 0
    assert (tmp_path / "labels.db").read_bytes() == before


def test_an_assignment_rejected_later_loses_its_vote(read, settled):
    header = "AssignmentId,WorkerId,AssignmentStatus,Input.profile_key,Answer.job\n"
    read(header + "x,w1,Submitted,id_1,a\ny,w2,Submitted,id_1,b\n")
    assert settled() == {}
    read(header + "x,w1,Approved,id_1,a\ny,w2,Rejected,id_1,b\n")
    assert settled() == {"1": "a"}


def test_mturk_tasks_that_pack_several_profiles(read, settled):
    read("AssignmentId,WorkerId,Input.id1,Input.id2,Answer.job1,Answer.job2\nx,w,7,8,a,b\n")
    assert settled() == {"7": "a", "8": "b"}


@pytest.mark.parametrize("name", ["labelstudio_export.json", "labelstudio_export_min.json"])
def test_label_studio_exports(tmp_path, settled, name):
    report = import_labels(CROWD / name, label="gender", workspace=tmp_path)
    assert settled("gender") == AGREED
    assert (report.skipped, report.ties.examples) == (1, (C,))


@pytest.mark.parametrize("name", ["labelstudio_export.json", "labelstudio_export_min.json"])
def test_task_numbers_are_never_taken_for_profile_ids(read, name):
    with pytest.raises(ClassifierError, match="row order"):
        read((CROWD / name).read_text("utf-8").replace("profile_id", "other"), name, "gender")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("id,job\n1, Café\n2,CAFÉ \n3,cafe\u0301\n4,\n5,NA\n", "utf-8"),
        ("My labels;\r\n;\r\nID;Job \r\n1;Café\r\n2;CAFÉ\r\n;\r\n3;café\r\n5;NA\r\n", "utf-8-sig"),
        ("user id\tjob\n1.0\tCafé\n'2\tcafé.\n 3\tｃａｆé\n5\tNA\n", "utf-16"),
    ],
)
def test_files_as_typed(read, settled, text, encoding):
    read(text, encoding=encoding)
    assert settled() == {"1": "Café", "2": "Café", "3": "Café"}


def test_conflicts_are_reported_and_a_correction_replaces(read, settled):
    first = read("id,job\n1,a\n1,b\n2,a\n2,a\n2,b\n3,a\n")
    assert (first.ties.examples, first.conflicts.examples) == (("1",), ("1", "2"))
    assert settled() == {"2": "a", "3": "a"}
    assert read("id,job\n1,b\n3,a\n").changed.examples == ("1",)
    assert read("id,job\n3,b\n", annotator="Ada").ties.examples == ("3",)
    assert settled() == {"1": "b", "2": "a"}
    assert read("id,job\n3,a\n", annotator="ADA").changed.examples == ("3",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,job\n1,a\n1.5E+18,b\n", "line 3"),
        ("id,job\n9007199254740992.0,a\n", "line 2"),
        ("id,job\n1,a\n,b\n", "line 3: this answer has no id"),
        ("id,other\n1,a\n", "no column named 'job'"),
        ("name,job\nx,a\n", "no column of profile ids"),
        ("id,job\n1,\n", "no answers"),
        ("", "no rows"),
        ("id,job\n77,a\n", "None of the ids"),
        ("id,job\n" + "".join(f"1,c{number}\n" for number in range(101)), "limit is 100"),
    ],
)
def test_a_bad_file_names_its_fault_and_changes_nothing(read, add_profiles, tmp_path, text, message):
    add_profiles([1])
    with pytest.raises(ClassifierError, match=message):
        read(text)
    assert LabelLog(Workspace(tmp_path)).names() == []


def test_rounded_ids_are_suspected_and_the_key_column_saves_them(read, add_profiles, settled):
    add_profiles([A, B, E])
    report = read(f"id,job\n1500000000000000000,a\n{E},b\n")
    assert report.unmatched == report.probably_rounded
    assert report.unmatched.examples == ("1500000000000000000",)
    read(f"id,job,profile_key\n1.5E+18,a,id_{A}\n1.5E+18,b,id_{B}\n")
    assert settled().items() >= {A: "a", B: "b"}.items()


@pytest.mark.parametrize("label", ["job", "source", "Annotator", "outcome", "=what?"])
def test_an_export_reads_back_the_same(tmp_path, give, settled, label):
    give({A: "=sum", "@b": "-ve", "3": "unknown", "4": "Cannot tell"}, label, annotator="Ada")
    give({"3": "=sum"}, label, annotator="Bo")
    export_labels(output=tmp_path / "out.csv", workspace=tmp_path)
    assert "'=sum" in (tmp_path / "out.csv").read_text()
    report = import_labels(tmp_path / "out.csv", label=label, workspace=tmp_path)
    assert (report.rows, report.added, report.cannot_tell) == (5, 0, 1)
    assert settled(label) == {A: "=sum", "@b": "-ve"}


def test_export_says_who_when_and_how(cli, give):
    give({1: "a"}, annotator="Ada")
    [row] = pl.read_csv(cli("labels", "export").out.encode(), try_parse_dates=True).to_dicts()
    assert (row["id"], row["job"], row["annotator"], row["draw"]) == (1, "a", "Ada", "imported")
    assert row["given"].year > 2000


def test_reading_creates_no_file(tmp_path, settled):
    assert settled() == {}
    assert LabelLog(Workspace(tmp_path)).forget(["1"]) == 0
    assert list(tmp_path.iterdir()) == []


def test_forgetting_leaves_no_byte(tmp_path, add_profiles, give, settled):
    ids = [f"person-{number:04}" for number in range(2000)]
    add_profiles(ids)
    give(dict.fromkeys(ids, "a"), audit=True)
    with LabelLog(Workspace(tmp_path)) as log:
        assert log.forget(ids[1000:]) == 1000
    assert b"person-1" not in (tmp_path / "labels.db").read_bytes()
    assert len(settled()) == 1000


def test_a_forgotten_profile_does_not_come_back_with_its_label(tmp_path, add_profiles, give, settled):
    add_profiles([1, 2])
    give({1: "a", 2: "b"})
    forget(["1"], workspace=tmp_path)
    give({1: "a"})
    assert settled() == {"2": "b"}


def test_an_old_log_is_migrated_and_a_newer_one_refused(tmp_path, give, settled, monkeypatch):
    give({1: "a"})
    with monkeypatch.context() as newer:
        later = ("ALTER TABLE answers ADD COLUMN note TEXT",)
        newer.setattr(label_schema, "MIGRATIONS", (*label_schema.MIGRATIONS, later))
        give({2: "b"})
        assert settled() == {"1": "a", "2": "b"}
    with pytest.raises(ClassifierError, match="Upgrade"):
        settled()


def test_a_foreign_or_damaged_log_is_left_alone(tmp_path, give):
    other = sqlite3.connect(tmp_path / "labels.db")
    other.execute("CREATE TABLE recipes (name)")
    other.close()
    with pytest.raises(ClassifierError, match="other program"):
        give({1: "a"})
    (tmp_path / "labels.db").write_bytes(b"not a database" * 100)
    with pytest.raises(ClassifierError, match="damaged"):
        give({1: "a"})
