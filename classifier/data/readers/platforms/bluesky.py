"""Bluesky: getProfiles, getFollows, getFollowers and both wire formats of Jetstream."""

from collections.abc import Iterator

from classifier.data.readers.platforms.platform import Context, Platform, extras, follow_page
from classifier.data.readers.records import Record
from classifier.data.readers.staging import DELETE, DETAIL, ERASE, EVENT, KEY, RESET

_PROFILE, _FOLLOW, _POST = "app.bsky.actor.profile", "app.bsky.graph.follow", "app.bsky.feed.post"


def _handle(view: Record) -> str | None:
    return None if view.get("handle") == "handle.invalid" else view.get("handle")


def _view(view: Record) -> Record:
    return extras(view, "did", "$type") | {"id": view["did"], "handle": _handle(view)}


def _is_profiles(page: Record) -> bool:
    views = page.get("profiles")
    return isinstance(views, list) and all(isinstance(view, dict) and "did" in view for view in views)


def _is_graph(page: Record) -> bool:
    return isinstance(page.get("subject"), dict) and ("follows" in page or "followers" in page)


def _graph(page: Record, context: Context) -> Iterator[Record]:
    subject = _view(page["subject"])
    if "follows" in page:
        follows = [view["did"] for view in page["follows"]]
        yield subject | follow_page(follows, more=bool(page.get("cursor")))
        yield from ({**_view(view), EVENT: DETAIL} for view in page["follows"])
    else:
        yield {**subject, EVENT: DETAIL}
        for view in page["followers"]:
            yield _view(view) | follow_page([subject["id"]], more=True)


def _is_event(frame: Record) -> bool:
    return ("time_us" in frame and "kind" in frame) or (
        frame.get("$type") == "message" and "payload" in frame
    )


def _event(frame: Record, context: Context) -> Iterator[Record]:
    if frame.get("$type") == "error":
        return
    event = frame.get("payload", frame)
    kind = event.get("kind") or event["$type"].rpartition("#")[2]
    if kind == "commit":
        yield from _commit(event["did"], event.get("commit", event))
    elif kind == "identity":
        yield {"id": event["did"], "handle": _handle(event["identity"]), EVENT: DETAIL}
    elif kind == "account" and event["account"].get("status") == "deleted":
        yield {"id": event["did"], EVENT: ERASE}
    elif kind == "sync":
        yield {"id": event["did"], EVENT: RESET}


def _commit(did: str, commit: Record) -> Iterator[Record]:
    collection, record = commit["collection"], commit.get("record") or {}
    named = {"id": did, KEY: f"{collection}/{commit['rkey']}"}
    if collection == _PROFILE:  # an update replaces the whole record, and a deletion empties it
        yield (
            extras(record, "$type")
            | named
            | {key: record.get(key, "") for key in ("displayName", "description")}
        )
    elif collection in (_FOLLOW, _POST) and commit["operation"] == "delete":
        yield {**named, EVENT: DELETE}
    elif collection == _FOLLOW:  # a capture shows only the follows made while it ran
        times = [record.get("createdAt")]
        yield {**named, **follow_page([record["subject"]], more=True), "follow_times": times}
    elif collection == _POST:
        yield {**named, "posts": [{"text": record.get("text"), "time": record.get("createdAt")}]}


PLATFORMS = (
    Platform(
        "Bluesky getProfiles", _is_profiles, lambda page, _: map(_view, page["profiles"]), scattered=False
    ),
    Platform("Bluesky follow pages", _is_graph, _graph),
    Platform("Bluesky Jetstream", _is_event, _event),
)
