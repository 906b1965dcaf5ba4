"""What a workspace holds."""

from collections import defaultdict

from classifier.api.status import MOST_COMPARED, ModelState, Status
from classifier.profiles.pool import Edge
from classifier.render.document import Document, Heading, Part, Table

_COVERAGE = {
    "bios": "a bio",
    "posts": "posts",
    "dated_posts": "dated posts",
    "follows": "follows",
    "empty_follows": "a follow list known to be empty",
    "partial_follows": "a partial follow list",
    "unknown_follows": "an unknown follow list",
    "dated_follows": "dated follows",
}
_SHOWN_FIELDS = 30


def describe_edge(edge: Edge | None) -> list[str]:
    if edge is None:
        return []
    follower, followed = (
        f"{id_} (@{handle.lstrip('@')})" if handle else id_
        for id_, handle in ((edge.follower, edge.follower_handle), (edge.followed, edge.followed_handle))
    )
    return [f"Check the direction: {follower} follows {followed}."]


def describe(result: Status) -> Document:
    parts: list[Part] = []
    if result.profiles:
        counts = [(what, result.coverage[name]) for name, what in _COVERAGE.items()]
        rows = [(what, count, f"{count / result.profiles:.0%}") for what, count in counts]
        parts += [
            Table(("With", "Profiles", "Share"), rows),
            f"Follows in all: {result.coverage['edges']:,}.",
        ]
        parts += describe_edge(result.sample_edge)
    if result.fields:
        more = ", ..." if len(result.fields) > _SHOWN_FIELDS else "."
        parts.append(f"Other fields: {', '.join(result.fields[:_SHOWN_FIELDS])}{more}")
    if result.forgotten:
        parts.append(f"Forgotten accounts: {result.forgotten:,}.")
    if result.topics:
        parts.append(f"Topics fitted on: {', '.join(result.topics)}.")
    if result.labels:
        labels = [
            (
                label.name,
                label.labeled,
                ", ".join(f"{name} {count:,}" for name, count in label.classes.items()),
            )
            for label in result.labels
        ]
        parts += [Heading("Labels"), Table(("Label", "Profiles", "Classes"), labels)]
        parts += [
            f"Near-duplicates among the profiles labeled for '{label.name}': {label.near_duplicates:,}"
            + (f" of the first {MOST_COMPARED:,}." if label.labeled > MOST_COMPARED else ".")
            for label in result.labels
            if label.near_duplicates
        ]
    if result.models:
        models = [
            (
                model.label,
                ", ".join(model.classes),
                model.trained_at and model.trained_at[:16].replace("T", " "),
                _state(model),
            )
            for model in result.models
        ]
        parts += [Heading("Models"), Table(("Label", "Classes", "Trained (UTC)", "State"), models)]
    by_need = defaultdict(list)
    for verb, need in result.verbs.items():
        by_need[f"Needs {need}" if need else "Ready"].append(verb)
    parts += [Heading("Verbs"), *(f"{need}: {', '.join(verbs)}." for need, verbs in by_need.items())]
    return Document(f"Profiles in the pool: {result.profiles:,}", parts)


def _state(model: ModelState) -> str:
    if model.labels_changed:
        return "stale, since its labels have changed: train it again"
    return model.problem or ("stale: train it again" if model.stale else "ready")
