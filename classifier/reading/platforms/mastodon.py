"""Mastodon accounts. Ids differ from server to server, so an account is known by its full address."""

import html
import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from classifier.reading.formats.records import Record
from classifier.reading.platforms.platform import Context, Platform, extras


def _text(markup: str) -> str:
    """Mastodon allows only a few tags. Links and hashtags are split over spans, which join unspaced."""
    lines = re.sub(r"<br\s*/?>", "\n", re.sub(r"</p>\s*<p>", "\n\n", markup))
    return html.unescape(re.sub(r"<[^<>]*>", "", lines))


def _account(account: Record, context: Context) -> Iterator[Record]:
    address = account["acct"]
    if "@" not in address:
        address += "@" + urlsplit(account.get("url") or account["uri"]).netloc
    listed = account.get("fields")
    fields = (
        {f"fields.{field['name']}": _text(field["value"]) for field in listed}
        if isinstance(listed, list)
        else {}
    )
    own = {"id": address, "local_id": account.get("id"), "bio": _text(account["note"] or "")}
    yield extras(account, "acct", "note", "fields") | fields | own


def _is_account(record: Record) -> bool:
    return "acct" in record and "note" in record and ("url" in record or "uri" in record)


PLATFORMS = (Platform("Mastodon accounts", _is_account, _account, scattered=False),)
