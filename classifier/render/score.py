"""What `score` did. It counts no classes: counted predictions are biased shares."""

from classifier.ops.score import Scores
from classifier.render.document import Document


def describe(result: Scores) -> Document:
    where = f" into {result.output}" if result.output else ""
    return Document(
        f"Scored {result.profiles:,} profiles for '{result.label}'{where}. These are guesses, not facts.",
        [f"No prediction for {count:,}: {reason}." for reason, count in result.abstained.items()],
    )
