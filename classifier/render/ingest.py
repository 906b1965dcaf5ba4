"""What `ingest` did."""

from classifier.ops.ingest import Ingested
from classifier.render.document import Document


def describe(result: Ingested) -> Document:
    return Document(f"The pool has {result.profiles:,} profiles", [])
