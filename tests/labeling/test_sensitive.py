"""Which labels start as aggregate-only, and that their batches give nothing away."""

import shutil

import polars as pl
import pytest

import classifier
from classifier.labels.log.log import LabelLog
from classifier.naming.label_names import is_sensitive
from classifier.workspace import Workspace

SENSITIVE = """
Ethnicity race religious_group mentalHealth political-lean muslims democrats voters catholic hispanic autism
cancer gender_identity genderIdentity isGay isgay LGBTQ+ hasADHD HIVStatus trumpvoters Jews Latinos is_black
diabetics Republicans2020 parties trans_people immigrants disabled disability left_wing sikhs atheists
religión raça Partei ethnicité orientación_sexual salud musulmanes религия 宗教 종교 धर्म
transwoman nonbinary pro_life abortion_stance trade_union migrant poc dems orthodox pentecostal leukemia
psychosis covid vaccinated
"""
INNOCENT = """
gender sex age role trace transport racing racer devotee translator transit embrace insects participant
partner black_friday white_collar rights jewelry jewellery bot kind topic occupation region language
gaylord_fan dancer history story magazine copyright handedness librarian native_speaker género student
proliferation unorthodox pocket transmission psychology native
"""


def test_names_of_labels():
    assert [name for name in SENSITIVE.split() if not is_sensitive(name)] == []
    assert [name for name in INNOCENT.split() if is_sensitive(name)] == []


@pytest.mark.parametrize(
    ("classes", "sensitive"),
    [
        ("Muslim,other", True),
        ("liberals,conservatives", True),
        ("white,black,asian,other", True),
        ("left,centre,right", True),
        ("minority,majority", True),
        ("disabled,not disabled", True),
        ("católico,evangélico,ateo", True),
        ("left,right,neutral", True),
        ("black,white,unclear", True),
        ("dem,rep,neutral", True),
        ("left,right,apolitical", True),
        ("trump,biden", True),
        ("leave,remain", True),
        ("vaccinated,unvaccinated", True),
        ("white,native,other", True),
        ("native,non-native", False),
        ("right,not right,wrong", False),
        ("covid,abortion,trump,sport", False),
        ("sports,politics,health,music", False),
        ("politician,government,company", False),
        ("male,female,nonbinary,brand", False),
        ("active,disabled", False),
        ("black,white,red", False),
        ("yes,no", False),
    ],
)
def test_names_of_classes(classes, sensitive):
    assert is_sensitive("group", classes.split(",")) == sensitive


def test_the_log_judges_by_classes_until_someone_chooses(tmp_path, add_profiles, give):
    add_profiles([1, 2], fields=['{"camp": "Democrat"}', '{"camp": "other"}'])
    give({1: "a", 2: "b"})
    give({1: "Catholic", 2: "b"}, "kind")
    with LabelLog(Workspace(tmp_path)) as log:
        assert [log.aggregate_only(name) for name in ("job", "kind", "camp")] == [False, True, True]
        log.set_aggregate_only("KIND", False)
        log.set_aggregate_only("job", True)
        assert (log.aggregate_only("kind"), log.aggregate_only("Job")) == (False, True)


@pytest.mark.parametrize(("rare", "same"), [("muslim", True), ("birder", False)])
def test_an_aggregate_only_batch_does_not_depend_on_the_answers(tmp_path, fitted_folder, truth, rare, same):
    batches = []
    for role in ("student", "organisation"):
        folder = shutil.copytree(fitted_folder, tmp_path / role)
        ids = list(truth)[:100]
        answers = pl.DataFrame({"id": ids, "group": [rare if truth[id_] == role else "rest" for id_ in ids]})
        classifier.import_labels(answers, label="group", workspace=folder)
        batches.append(classifier.next_labels(label="group", count=20, workspace=folder).table)
    assert batches[0].equals(batches[1]) == same
