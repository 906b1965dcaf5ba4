"""X API v2 as twarc2 saves it: pages, or flattened to one user or tweet a line."""

import re
from collections.abc import Iterator

from classifier.reading.formats.records import Record
from classifier.reading.platforms.platform import Context, Platform, extras, follow_page
from classifier.reading.platforms.x import unescape
from classifier.reading.staging import DETAIL, EVENT, KEY


def _user(user: Record) -> Record:
    metrics = user.get("public_metrics") or {}
    own = {key: user[key] for key in ("follows", "following", "friends", "posts") if key in user}
    return extras(user) | extras(metrics) | own | {"id": user["id"]}


def _relation(record: Record) -> tuple[str, str] | tuple[None, None]:
    """Whose list a page is, and which list: only the address that was asked says so."""
    url = (record.get("__twarc") or {}).get("url") or ""
    found = re.search(r"/users/([^/]+)/(following|followers)\b", url)
    return (found[1], found[2]) if found else (None, None)


def _tweet(tweet: Record, author: Record | None) -> Record:
    retweet = any(other["type"] == "retweeted" for other in tweet.get("referenced_tweets") or ())
    post = {"text": unescape((tweet.get("note_tweet") or tweet)["text"]), "time": tweet.get("created_at")}
    profile = _user(author) if author else {"id": tweet["author_id"]}
    return {**profile, "posts": [] if retweet else [post], KEY: tweet["id"]}


def read_items(items: list[Record], envelope: Record, partial: bool) -> Iterator[Record]:
    owner, relation = _relation(envelope)
    if relation == "following":
        yield {"id": owner, **follow_page([user["id"] for user in items], more=partial)}
        yield from ({**_user(user), EVENT: DETAIL} for user in items)
    elif relation == "followers":
        yield from (_user(user) | follow_page([owner], more=True) for user in items)
    else:
        # Of the included users, who may only be mentioned or retweeted, just the authors are profiles.
        users = {user["id"]: user for user in (envelope.get("includes") or {}).get("users", ())}
        for item in items:
            if "text" in item:
                yield _tweet(item, item.get("author") or users.get(item["author_id"]))
            else:
                yield _user(item)


def _page(page: Record, context: Context) -> Iterator[Record]:
    if "data" in page or "errors" not in page:  # errors alone say nothing, not that a list is empty
        data = page.get("data") or []
        more = "next_token" in (page.get("meta") or {})
        yield from read_items(data if isinstance(data, list) else [data], page, more)


def _is_page(record: Record) -> bool:
    if not record.keys() <= {"data", "includes", "meta", "errors", "__twarc", "matching_rules"}:
        return False
    data = record.get("data")
    first = data[0] if isinstance(data, list) and data else data
    from_x = isinstance(first, dict) and "id" in first and ("username" in first or "author_id" in first)
    return "__twarc" in record or (from_x and not first.keys() & {"follows", "posts", "bio"})  # type: ignore[union-attr]


def _is_flat(record: Record) -> bool:
    marked = any(isinstance(record.get(key), dict) for key in ("__twarc", "public_metrics"))
    tweet = (
        "text" in record and "author_id" in record and ("author" in record or "referenced_tweets" in record)
    )
    return "id" in record and (tweet or (marked and ("username" in record or "author_id" in record)))


PLATFORMS = (
    Platform("twarc2 pages", _is_page, _page),
    Platform("twarc2 flattened", _is_flat, lambda record, context: read_items([record], record, False)),
)
