"""What `forget` erased."""

from classifier.ops.forget import Erased
from classifier.render.document import Document

_SHOWN_IDS = 5


def describe(result: Erased) -> Document:
    parts = [
        f"Profiles erased: {result.profiles:,}. Follows: {result.follows:,}. Answers: {result.answers:,}.",
        "These accounts will not be ingested again. Topics are fitted afresh when next needed.",
    ]
    if missing := result.not_in_pool:
        more = ", ..." if len(missing) > _SHOWN_IDS else "."
        parts.append(f"Not in the pool ({len(missing):,}): {', '.join(missing[:_SHOWN_IDS])}{more}")
    if result.stale_models:
        parts.append(f"Stale until trained again: {', '.join(result.stale_models)}.")
    parts.append("Your own dumps, exported files and copies of models have not been touched.")
    return Document(f"Accounts forgotten: {result.ids:,}", parts)
