"""A Jetstream capture's odd times and account states."""

from datetime import UTC, datetime

import polars as pl
import pytest

from classifier.api.forget import forget
from classifier.api.ingest import ingest
from classifier.api.labels.importing import import_labels
from classifier.api.status import status
from classifier.profiles.pool import Pool
from classifier.reading import ReadOptions
from classifier.workspace import Workspace

NOON = datetime(2026, 3, 6, 12, tzinfo=UTC)
ADA, BOB = "did:plc:ada", "did:plc:bob"


def event(did, kind, content, second):
    return {"did": did, "time_us": int(NOON.timestamp() + second) * 10**6, "kind": kind, kind: content}


def commit(did, collection="feed.post", second=0, **record):
    made = {"operation": "create", "collection": f"app.bsky.{collection}", "rkey": str(second)}
    return event(did, "commit", made | {"record": {"text": "hello", **record}}, second)


def account(did, state, second):
    said = {"active": True} if state == "active" else {"active": False, "status": state}
    return event(did, "account", said, second)


@pytest.fixture
def members(save, tmp_path):
    """Ingest a capture, and give who is then in the pool."""

    def members(*events):
        ingest(save("capture.jsonl", list(events)), workspace=tmp_path)
        return Pool(Workspace(tmp_path)).ids.to_list()

    return members


def test_the_samples_are_ingested_with_their_events_times(cli, formats, tmp_path):
    cli("ingest", *(formats / f"faults/jetstream_{name}.jsonl" for name in ("bad_time", "future_post")))
    times = [posts[0]["time"] for posts in Pool(Workspace(tmp_path)).rows([1, 2])["posts"].to_list()]
    assert [round(time.timestamp() * 1e6) for time in times] == [1772791200000000, 1774914749040543]


@pytest.mark.parametrize(
    ("created", "kept"),
    [
        ("2012-01-01T05:00:00.123456789+05:00", "2012-01-01T00:00:00.123456+00:00"),
        ("2026-03-06T11:00:00", "2026-03-06T11:00:00+00:00"),
        *(
            (odd, NOON.isoformat())
            for odd in ("2026-03-06T11:00:00-05:00", "9999-12-31T23:59:59-23:00", "0001-01-01T00:00:00Z")
        ),
        *((odd, NOON.isoformat()) for odd in ("1970-01-01T00:00:00Z", "", None, 5, {})),
    ],
)
def test_posts_and_follows_are_dated_no_later_than_their_event(created, kept, read, save):
    post, follow = commit(ADA, createdAt=created), commit(ADA, "graph.follow", subject=BOB, createdAt=created)
    wrapped = {"$type": "#commit", "did": ADA, "time": NOON.isoformat(), **follow["commit"]}
    [row] = read(save("capture.jsonl", [post, {"$type": "message", "payload": wrapped}]))
    assert (row["times"], row["follow_times"][0].isoformat()) == ([kept], kept)


def test_a_taken_down_account_is_neither_read_nor_ingested(read, formats, tmp_path):
    assert read(formats / "faults/jetstream_deactivated.jsonl") == []
    assert ingest(formats / "faults/jetstream_deactivated.jsonl", workspace=tmp_path).profiles == 0


@pytest.mark.parametrize("state", ["deleted", "takendown"])
def test_a_closed_account_stays_out_until_it_is_reopened(state, members, tmp_path):
    old = [account(ADA, "active", 0), commit(ADA), commit(BOB, "graph.follow", subject=ADA)]
    assert members(*old) == [ADA, BOB]
    assert members(account(ADA, state, 5), commit(ADA, second=4)) == [BOB]
    assert members(*old) == [BOB]
    assert Pool(Workspace(tmp_path)).take([BOB])["follows"].to_list() == [[]]
    assert members(commit(ADA, second=8), account(ADA, "active", 7)) == [BOB, ADA]
    assert members(account(ADA, state, 5)) == [BOB, ADA]
    assert status(workspace=tmp_path).forgotten == 0


def test_a_pause_or_a_reverted_takedown_costs_no_label(members, tmp_path):
    members(commit(ADA), commit(BOB))
    import_labels(pl.DataFrame({"id": [ADA, BOB], "kind": ["a", "b"]}), label="kind", workspace=tmp_path)
    pauses = [account(BOB, state, 1) for state in ("deactivated", "suspended", "throttled")]
    assert members(*pauses, account(ADA, "active", 3), account(ADA, "takendown", 2)) == [ADA, BOB]
    assert status(workspace=tmp_path).labels[0].labeled == 2


def test_reopening_does_not_undo_forget(members, tmp_path):
    members(commit(ADA), commit(BOB), account(ADA, "takendown", 1))
    forget(ADA, workspace=tmp_path)
    assert members(account(ADA, "active", 2), commit(ADA, second=3)) == [BOB]


def test_a_closed_account_leaves_the_rejected_rows(save, tmp_path):
    broken = [event(did, "commit", {}, 0) for did in (ADA, BOB)]
    capture = save("capture.jsonl", [commit(BOB), *broken, account(ADA, "deleted", 1)])
    ingest(capture, options=ReadOptions(skip_bad_rows=True), workspace=tmp_path)
    rejected = (tmp_path / "rejected-rows.jsonl").read_text()
    assert BOB in rejected and ADA not in rejected
