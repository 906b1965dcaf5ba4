"""The pool's topics."""

from classifier.api.topics import PoolTopics
from classifier.render.document import Document, Heading, Part, Table


def describe(result: PoolTopics) -> Document:
    parts: list[Part] = []
    for view in result.views.values():
        columns = ["Topic", "Size", "Leading accounts" if view.view == "follows" else "Leading words"]
        rows: list[list[str | float]] = [
            [topic.number, topic.size, " ".join(topic.names)] for topic in view.topics
        ]
        for row, topic in zip(rows, view.topics, strict=True):
            row += [] if topic.coherence is None else [topic.coherence]
        parts += [
            Heading(
                f"{view.view}: {len(view.topics):,} topics over {view.tokens:,} tokens, "
                f"from {view.profiles:,} profiles ({view.engine} engine)"
            ),
            Table([*columns, "Coherence (UMass)"][: len(rows[0])], rows),
        ]
    if result.exported:
        parts.append(f"Exported to {result.exported}.")
    return Document("Topics", parts)
