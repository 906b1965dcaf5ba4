"""Each platform's records, mapped onto those of our own format."""

from collections.abc import Iterable, Iterator
from typing import Any

from classifier.reading.formats.records import Numbered, dump
from classifier.reading.platforms import bluesky, mastodon, twarc, twarc_csv, x
from classifier.reading.platforms.platform import Context, Platform

_PLATFORMS = (*twarc_csv.PLATFORMS, *twarc.PLATFORMS, *x.PLATFORMS, *bluesky.PLATFORMS, *mastodon.PLATFORMS)


def recognise(records: Iterable[Any]) -> Platform | None:
    """The platform of the first record that has one."""
    objects = (record for record in records if isinstance(record, dict))
    return next((platform for record in objects for platform in _PLATFORMS if platform.matches(record)), None)


def own_records(platform: Platform, records: Iterable[Numbered], context: Context) -> Iterator[Numbered]:
    for line, record in records:
        try:
            # Files are often joined, such as pages of users and of tweets.
            mapped = list((recognise([record]) or platform).read(record, context))
        except (KeyError, IndexError, TypeError, AttributeError, ValueError, OverflowError):
            problem = f"this record does not have the shape of {platform.name}"
            context.ledger.reject(context.source, line, problem, dump(record).decode())
            continue
        if not mapped:
            context.ledger.counts.remarks["notices and events that say nothing about a profile"] += 1
        yield from ((line, own) for own in mapped)
