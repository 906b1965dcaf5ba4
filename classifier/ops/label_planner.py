"""The slow half of a session. It refits and ranks on a thread of its own, so that no card waits."""

import threading
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from classifier.data.answers_batch import Card
from classifier.errors import ClassifierError
from classifier.learning.stopping import Quality, measure
from classifier.ops.label_cards import CardMaker
from classifier.ops.label_picker import Lesson, Picker, audit_turn, basis_if_any, lesson_from, taken_ids
from classifier.store.label_log import LabelLog
from classifier.store.workspace import Workspace

_AHEAD = 40
_MEASURE_EVERY, _REDRAW_EVERY = 10, 200
_WATCHED = 2_000  # candidates on which guesses are compared


@dataclass(frozen=True)
class Plan:
    """Replaced whole, never changed, so that readers need no lock."""

    queues: dict[str, list[str]] = field(default_factory=dict)  # by draw
    cards: dict[str, Card] = field(default_factory=dict)
    lesson: Lesson | None = None
    quality: Quality | None = None
    audited: int = 0
    trouble: str = ""


class Planner:
    def __init__(self, space: Workspace, label: str, strategy: str) -> None:
        self._space, self._label, self._strategy = space, label, strategy
        self.basis = basis_if_any(space)
        self.pool = space.pool()
        self.maker = CardMaker(self.pool, self.basis)
        self.plan = Plan()
        self._picker: Picker | None = None
        self._drawn_at = self._measured_at = 0
        with space.label_log() as log:
            self.order = log.audit_order(label)
            self._rank(log)
        self._wanted, self._closing = threading.Event(), False
        self._wanted.set()
        self._thread = threading.Thread(target=self._run, name="planner", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._wanted.set()

    def close(self) -> None:
        self._closing = True
        self.wake()
        self._thread.join()

    def unplanned(self, log: LabelLog, draw: str) -> list[str]:
        """For when the answers have outrun the plan."""
        taken = taken_ids(log, self._label)
        if draw == "audit":
            return audit_turn(self.order, taken, 1)["id"].to_list()
        # The far end of the audit's order is as random as its head.
        return audit_turn(self.order.tail(len(taken) + 1).reverse(), taken, 1)["id"].to_list()

    def _run(self) -> None:
        with self._space.label_log() as log:
            while self._wanted.wait() and not self._closing:
                self._wanted.clear()
                try:
                    self._rank(log)
                    if not self._closing:
                        self._measure()
                except Exception as error:  # labeling goes on without a model, and the user is told
                    detail = error if isinstance(error, ClassifierError) else repr(error)
                    self.plan = replace(self.plan, trouble=f"The model could not be refitted: {detail}")

    def _rank(self, log: LabelLog) -> None:
        taken = taken_ids(log, self._label)
        if self._picker is None or len(taken) >= self._drawn_at + _REDRAW_EVERY:
            self._picker, self._drawn_at = Picker(self.pool, self.basis, taken), len(taken)
        labels = log.settled(self._label, self.order)
        lesson = lesson_from(labels, self.pool, self.basis)
        queues = {
            "active": self._picker.pick(self._strategy, lesson.known, taken, _AHEAD),
            "audit": audit_turn(self.order, taken, _AHEAD),
        }
        positions = pl.concat(queue["position"].cast(pl.Int64) for queue in queues.values())
        cards = self.maker.cards(self.pool.rows(positions)) if len(positions) else []
        self.plan = Plan(
            queues={draw: queue["id"].to_list() for draw, queue in queues.items()},
            cards={card.id: card for card in cards},
            lesson=lesson,
            quality=self.plan.quality,
            audited=int((labels.draws == "audit").sum()),
        )

    def _measure(self) -> None:
        lesson, candidates = self.plan.lesson, self._picker and self._picker.candidates
        if not lesson or not candidates or abs(len(lesson.labels) - self._measured_at) < _MEASURE_EVERY:
            return
        watched = candidates.features.take(np.arange(min(_WATCHED, len(candidates.features))))
        quality = measure(lesson.known, lesson.labels.draws == "audit", watched)
        self.plan, self._measured_at = replace(self.plan, quality=quality), len(lesson.labels)
