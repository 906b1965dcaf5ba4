"""What `ingest` did."""

from classifier.api.ingest import Ingested
from classifier.reading.ledger import describe_formats, describe_remarks
from classifier.render.document import Document
from classifier.render.status import describe_edge


def describe(result: Ingested) -> Document:
    parts = [
        f"Read as {describe_formats(result.formats)}.",
        f"Rows: {result.read:,} read = {result.kept:,} kept "
        f"+ {result.merged:,} merged + {result.rejected:,} rejected.",
        *describe_remarks(result.remarks, result.repaired, result.rejects),
        *describe_edge(result.sample_edge),
    ]
    state = "Profiles in the pool" if result.changed else "Nothing new. Profiles in the pool"
    return Document(f"{state}: {result.profiles:,}", parts)
