"""twarc-csv: flattened twarc2 records with dotted column names."""

from collections.abc import Iterator

from classifier.reading.formats.records import Record
from classifier.reading.platforms.platform import Context, Platform
from classifier.reading.platforms.twarc import read_items

_RETWEETED = "referenced_tweets.retweeted.id"
_LOSSY = "follows from twarc-csv, which drops all but the first follow of each account (use the JSON Lines)"


def _user(row: Record, prefix: str = "") -> Record:
    user = {
        key.removeprefix(prefix).removeprefix("public_metrics."): value
        for key, value in row.items()
        if key.startswith(prefix) and not key.removeprefix(prefix).startswith(("entities.", "__twarc."))
    }
    return user | {"description": _lines(user.get("description"))} if "description" in user else user


def _lines(text: str | None) -> str:
    return (text or "").replace("\\n", "\n")


def _read(row: Record, context: Context) -> Iterator[Record]:
    url = row.get("__twarc.url") or ""
    if "text" not in row:
        if "/following" in url:
            context.ledger.counts.remarks[_LOSSY] += 1
        return read_items([_user(row)], {"__twarc": {"url": url}}, partial=True)
    author = _user(row, "author.") | {"id": row.get("author_id") or row["author.id"]}
    tweet = {
        "id": row["id"],
        "text": _lines(row["text"]),
        "created_at": row.get("created_at"),
        "author": author,
    }
    # A retweet's text has been replaced by the original's, so only this column gives it away.
    return read_items(
        [tweet | {"referenced_tweets": [{"type": "retweeted"}] * bool(row.get(_RETWEETED))}], {}, False
    )


PLATFORMS = (
    Platform("twarc-csv", lambda row: "id" in row and ("__twarc.url" in row or _RETWEETED in row), _read),
)
