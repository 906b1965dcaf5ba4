"""What counts as the random sample."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import kstest

from classifier.api.estimate import estimate
from classifier.api.labels.batches import next_labels, release_labels
from classifier.errors import ClassifierError
from classifier.labels.log.audit import places
from classifier.labels.log.log import LabelLog
from classifier.workspace import Workspace


@pytest.fixture
def draw(tmp_path):
    return lambda count: next_labels(label="job", count=count, audit=True, workspace=tmp_path).ids


@pytest.fixture
def shares(tmp_path):
    def of_class(name):
        result = estimate(label="job", use_model=False, workspace=tmp_path)
        return next(share for share in result.shares if share.class_ == name), result.audit

    return of_class


def old_or_new(ids):
    return {id_: "old" if int(id_) < 1000 else "new" for id_ in ids}


def test_places_are_even_and_never_change():
    place = places(pl.Series([str(1500000000000000000 + number) for number in range(20_000)]))
    assert kstest(place, "uniform").pvalue > 0.01
    assert abs(np.corrcoef(place[1:], place[:-1])[0, 1]) < 0.02
    assert places(pl.Series(["17", "did:plc:é"])).tolist() == pytest.approx([0.1827974, 0.35259317])


@given(st.lists(st.text(), min_size=1, unique=True))
def test_a_place_depends_on_the_id_alone(ids):
    assert places(pl.Series(ids)).tolist() == [places(pl.Series([id_]))[0] for id_ in ids]


def test_earlier_answers_are_reused_only_where_they_fall(tmp_path, add_profiles, give, draw, settled, shares):
    add_profiles(range(1000))
    give(dict.fromkeys(range(300), "a"))
    assert settled(draw="audit") == {}
    with pytest.raises(ClassifierError, match="--audit"):
        shares("a")
    give(dict.fromkeys(draw(140), "b"))
    sample = settled(draw="audit")
    assert set(sample) == set(LabelLog(Workspace(tmp_path)).audit_order("job")["id"].head(len(sample)))
    share, _ = shares("a")
    assert len(sample) > 170
    assert share.low < 0.3 < share.high


def test_answering_only_one_class_backs_no_narrow_interval(add_profiles, give, draw, settled, shares):
    add_profiles(range(3000))
    give({id_: answer if answer == "old" else None for id_, answer in old_or_new(draw(200)).items()})
    share, audit = shares("old")
    assert share.low < 1 / 3 < share.high
    assert audit.owed > 50
    assert len(settled(draw="audit")) < 10


def test_empty_cells_that_were_passed_over_are_skips(add_profiles, give, draw, shares):
    add_profiles(range(2000))
    ids = draw(100)
    sheet = old_or_new(ids) | dict.fromkeys([*ids[10:25], *ids[90:]])
    assert [(report.blank, report.pending) for report in (give(sheet), give(sheet))] == [(25, 10)] * 2
    audit = shares("old")[1]
    assert (audit.labeled, audit.skipped, audit.unanswered) == (75, 15, 0)
    assert give(old_or_new(ids)).changed.count == 0
    assert give(sheet).audit == 100


def test_a_batch_that_is_still_out_takes_nothing_away(add_profiles, give, draw, settled, shares):
    add_profiles(range(2000))
    give(old_or_new(draw(300)[:100]))
    assert len(settled(draw="audit")) == 100
    assert shares("old")[1].unanswered == 0


@pytest.mark.parametrize("own_sample", [False, True])
def test_later_profiles_get_their_part(add_profiles, give, draw, settled, shares, own_sample):
    add_profiles(range(1000))
    first = np.random.default_rng(0).choice(1000, 150, replace=False) if own_sample else draw(150)
    give(old_or_new(first), audit=own_sample)
    assert len(settled(draw="audit")) == 150

    add_profiles(range(1000, 2000))
    share, audit = shares("old")
    assert share.low < 0.5 < share.high
    assert len(settled(draw="audit")) < 15
    more = old_or_new(draw(audit.owed))
    assert set(more.values()) == {"new"}
    give(more)
    share, audit = shares("old")
    assert (audit.labeled, audit.owed) == (150 + len(more), 0)
    assert 0.4 < share.low < 0.5 < share.high < 0.62


def test_own_samples_add_up_and_import_once(tmp_path, add_profiles, give, draw, settled):
    add_profiles(range(2000))
    ids = np.random.default_rng(1).permutation(2000).astype(str)
    give(old_or_new(draw(50)))
    give(old_or_new(ids[:100]))
    give(old_or_new(ids[:100]), audit=True)
    give(old_or_new(ids[:200]), audit=True)
    assert settled(draw="audit") == settled()
    before = (tmp_path / "labels.db").read_bytes()
    give(old_or_new(ids[:200]), audit=True)
    assert (tmp_path / "labels.db").read_bytes() == before


def test_picked_profiles_cannot_be_passed_off_as_random(tmp_path, add_profiles, give, settled):
    add_profiles(range(1000), bio=["cats" if number < 40 else "dogs" for number in range(1000)])
    found = next_labels(label="job", search="CATS", workspace=tmp_path).ids
    with pytest.raises(ClassifierError, match="40 of its 41 profiles were picked"):
        give(dict.fromkeys([*found, 500], "a"), audit=True)
    give(dict.fromkeys([*found, 500], "a"))
    assert (len(settled(draw="active")), settled(draw="audit")) == (40, {})


def test_released_profiles_come_again_and_late_answers_keep_their_draw(
    tmp_path, add_profiles, give, draw, settled
):
    add_profiles(range(500))
    first, second = draw(20), draw(20)
    assert not set(first) & set(second)
    assert release_labels(label="job", workspace=tmp_path) == 40
    assert draw(20) == first
    give(dict.fromkeys(first + second, "a"))
    assert len(settled(draw="audit")) == 40


@pytest.mark.parametrize("size", [12, 25, 100])
def test_a_file_of_one_minor_class_is_no_first_audit(add_profiles, give, size):
    add_profiles(range(2000))
    give({id_: "a" if id_ < 166 else "b" for id_ in range(200)})
    with pytest.raises(ClassifierError, match=f"all {size} answers are 'b'"):
        give(dict.fromkeys(range(500, 500 + size), "b"), audit=True)
    assert give(dict.fromkeys(range(500, 500 + size), "a"), audit=True).audit == size


def test_a_long_file_of_one_class_is_refused_once_another_is_known(add_profiles, give):
    add_profiles(range(2000))
    give({0: "skip"}, classes=["a", "b"])
    with pytest.raises(ClassifierError, match="all 100 answers"):
        give(dict.fromkeys(range(500, 600), "b"), audit=True)


def test_an_audit_vouches_for_a_class_that_other_labels_make_look_minor(add_profiles, give, draw):
    add_profiles(range(2000))
    asked = draw(40)
    give(dict.fromkeys(asked, "b"))
    rest = [id_ for id_ in range(2000) if str(id_) not in asked]
    give(dict.fromkeys(rest[:60], "a"))
    assert give(dict.fromkeys(rest[100:112], "b"), audit=True).audit == 40 + 12


@pytest.mark.parametrize(("size", "most_passed"), [(6, 0), (3, 2), (1, 8)])
def test_small_files_cannot_lean_together(add_profiles, give, settled, size, most_passed):
    add_profiles(range(2000))
    give({id_: "a" if id_ % 5 else "b" for id_ in range(60)}, audit=True)
    with pytest.raises(ClassifierError, match="of the audit so far"):
        for first in range(100, 148, size):
            give(dict.fromkeys(range(first, first + size), "b"), audit=True)
    assert len(settled(draw="audit")) <= 60 + size * most_passed
