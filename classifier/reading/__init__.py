"""Reading profiles from the files that people have. docs/inputs.md describes the formats."""

from classifier.reading.formats.sources import Sources, expand_sources
from classifier.reading.ledger import Counts
from classifier.reading.options import ReadOptions
from classifier.reading.stream import Reading, read_profiles

__all__ = ["Counts", "ReadOptions", "Reading", "Sources", "expand_sources", "read_profiles"]
