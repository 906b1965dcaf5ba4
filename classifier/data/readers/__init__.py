"""Reading profiles from the files that people have. docs/inputs.md describes the formats."""

from classifier.data.readers.ledger import Counts
from classifier.data.readers.options import ReadOptions
from classifier.data.readers.reading import Reading, read_profiles
from classifier.data.readers.sources import Sources, expand_sources

__all__ = ["Counts", "ReadOptions", "Reading", "Sources", "expand_sources", "read_profiles"]
