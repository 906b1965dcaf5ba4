"""People's answers, from sessions and files. They stand over every other source."""

from classifier.labels.sources.source import Source

PEOPLE = Source("people", rank=0, can_be_audit=True, answers=lambda log, label: log.answers(label))
