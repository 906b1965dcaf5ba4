"""Where labels come from. A new source is one file here and one entry in SOURCES."""

from classifier.store.label_sources.field import FIELD
from classifier.store.label_sources.people import PEOPLE
from classifier.store.label_sources.source import Source

SOURCES: tuple[Source, ...] = (PEOPLE, FIELD)
