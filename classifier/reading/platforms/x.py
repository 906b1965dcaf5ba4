"""X/Twitter API v1.1 tweets and friends/ids. Its users need no mapping: their names are usual ones."""

import re
from collections.abc import Iterator

from classifier.errors import ClassifierError
from classifier.reading.formats.records import Record
from classifier.reading.platforms.platform import Context, Platform, extras, follow_page
from classifier.reading.staging import DELETE, EVENT, KEY

_NOTICES = {"limit", "warning", "delete", "scrub_geo", "status_withheld", "user_withheld", "disconnect"}


def unescape(text: str) -> str:
    """X escapes these three in tweets, and nothing in bios."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _id(record: Record, key: str = "id") -> object:
    return record.get(f"{key}_str") or record[key]


def _user(user: Record) -> Record:
    profile = extras(user, "id_str", "following") | {"id": _id(user)}
    return profile | ({"description": user["description"] or ""} if "description" in user else {})


def _is_tweet(record: Record) -> bool:
    user = record.get("user")
    has_text = "text" in record or "full_text" in record
    return has_text and isinstance(user, dict) and ("id_str" in user or "id" in user)


def _is_notice(record: Record) -> bool:
    return len(record) == 1 and all(key in _NOTICES and isinstance(record[key], dict) for key in record)


def _tweets(record: Record, context: Context) -> Iterator[Record]:
    if _is_notice(record):
        if status := record.get("delete", {}).get("status"):
            yield {"id": _id(status, "user_id"), EVENT: DELETE, KEY: _id(status)}
    elif "screen_name" in record and "user" not in record:
        yield _user(record)
    else:
        text = (record.get("extended_tweet") or record).get("full_text") or record.get("text") or ""
        post = {"text": unescape(text), "time": record.get("created_at")}
        posts = [] if record.get("retweeted_status") else [post]
        yield {**_user(record["user"]), "posts": posts, KEY: record.get("id_str") or record.get("id")}


def _id_page(page: Record, context: Context) -> Iterator[Record]:
    """The answer names neither the account asked about nor the direction: the file's name must."""
    *folders, name = re.split(r"[/\\]", str(context.source))
    owner = re.search(r"(?<![A-Za-z0-9])[0-9]+", name)
    if owner is None:
        raise ClassifierError(
            f"{context.source} is a friends/ids page, which does not say whose follows it lists.",
            "Start the file's name with that account's id, as in 12345.json.",
        )
    if "followers" in "/".join([*folders[-1:], name]).lower():
        yield from ({"id": follower, **follow_page([owner[0]], more=True)} for follower in page["ids"])
    else:
        yield {"id": owner[0], **follow_page(page["ids"], more=bool(page["next_cursor"]))}


def _is_compliance(record: Record) -> bool:
    return record.get("action") == "delete" and "reason" in record and "id" in record


def _refuse_compliance(record: Record, context: Context) -> Iterator[Record]:
    raise ClassifierError(
        f"{context.source} is an X compliance file: it lists accounts to erase.",
        "Give it to `classifier forget`.",
    )


PLATFORMS = (
    Platform("X compliance", _is_compliance, _refuse_compliance),
    Platform("X v1.1 tweets", lambda record: _is_tweet(record) or _is_notice(record), _tweets),
    Platform("X v1.1 friends/ids", lambda record: "ids" in record and "next_cursor" in record, _id_page),
)
