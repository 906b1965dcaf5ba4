"""A session's state in words, and its keys: the same in the terminal and on the page."""

from collections.abc import Iterable

from classifier.ops.label import Answer, Standing
from classifier.render.document import Document, Table

# The letters that neither interface uses for anything else.
_CLASS_KEYS = "1234567890adefghijklmnoprtvwxyzADEFGHIJKLMNOPRTVWXYZ"


def class_keys(classes: Iterable[str]) -> list[tuple[str, str]]:
    """Key and class. Classes past the last key have none, and are chosen by name."""
    return [(_CLASS_KEYS[number : number + 1], name) for number, name in enumerate(classes)]


def answer_text(answer: Answer) -> str:
    return answer.class_ or {"skip": "skipped", "cannot_tell": "cannot tell"}[answer.outcome]


def quality_text(standing: Standing) -> str:
    quality = standing.quality
    if quality is None:
        return "Quality is not measured yet."
    right = quality.accuracy
    cards = "random cards" if quality.random else "cards, mostly picked for being hard"
    return (
        f"{right.value:.0%} right ({100 * right.low:.0f} to {100 * right.high:.0f}) "
        f"on {quality.measured_on:,} {cards}; "
        f"the commonest class gets {quality.baseline:.0%}."
    )


def totals_text(standing: Standing) -> str:
    return (
        f"{standing.yours:,} by you, {standing.audited:,} in the audit, "
        f"{standing.cannot_tell:,} cannot tell, {standing.skipped:,} skipped"
    )


def describe(standing: Standing) -> Document:
    table = Table(("Class", "Answers"), list(standing.counts.items()))
    return Document(
        f"Labels for {standing.label}",
        [table, totals_text(standing), quality_text(standing), standing.advice],
    )
