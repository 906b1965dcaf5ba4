"""A labeling session. The terminal and the page both drive it."""

import getpass
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

from classifier import progress
from classifier.data.answers import CANNOT_TELL
from classifier.data.answers_batch import Card
from classifier.data.names import check_label, name_key, tidy
from classifier.errors import ClassifierError
from classifier.files import PathLike
from classifier.learning.queries import DEFAULT_STRATEGY, check_strategy
from classifier.learning.stopping import Quality, advice
from classifier.ops.label_cards import search_profiles
from classifier.ops.label_picker import permitted_strategy, taken_ids
from classifier.ops.label_planner import Planner
from classifier.store.workspace import Workspace

AUDIT_SHARE = 0.25
_LEASE_SECONDS = 30 * 60
_SEARCH_HITS, _RECENT = 10, 8


@dataclass(frozen=True)
class Answer:
    id: str
    outcome: str  # "class", "skip" or "cannot_tell"
    class_: str | None


@dataclass(frozen=True)
class Standing:
    label: str
    counts: dict[str, int]  # everybody's answers, by class
    skipped: int
    cannot_tell: int
    audited: int
    quality: Quality | None
    advice: str
    yours: int
    recent: tuple[Answer, ...]  # yours, the latest first


class Session:
    """Hands out cards and records answers, for any number of annotators and threads."""

    def __init__(
        self,
        space: Workspace,
        label: str,
        strategy: str,
        audit_share: float,
        overlap: float,
        show_guess: bool,
    ) -> None:
        self.label = label
        self._space, self._strategy = space, strategy
        self._audit_share, self._overlap, self._show_guess = audit_share, overlap, show_guess
        self._lock = threading.RLock()
        self._log = space.label_log()
        self._handouts = self._log.handouts(label)
        self._answers = self._log.sessions(label)
        self._found: dict[str, list[str]] = {}
        self._planner = self._start_planner()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._planner.close()
        with self._lock:
            self._log.close()

    def card(self, annotator: str) -> Card | None:
        """The card that this annotator has open, or else a new one. None when no profile is left."""
        with self._lock:
            self._follow_pool()
            with self._log.transaction():
                id_ = self._handouts.leased(annotator)
                if id_ is None or id_ not in self._planner.pool.ids:
                    id_ = self._lease(annotator)
            return None if id_ is None else self._card(id_)

    def reopen(self, annotator: str, id_: str) -> Card:
        """An earlier card, to correct it."""
        with self._lock:
            self._draw(annotator, id_)
            return self._card(id_)

    def answer(self, annotator: str, id_: str, class_: str | None, outcome: str = "class") -> None:
        """On disk when this returns. It replaces this annotator's earlier answer, if any."""
        with self._lock, self._log.transaction():
            known = map(name_key, self._log.classes(self.label))
            if outcome == "class" and name_key(class_ or "") not in known:
                raise ClassifierError(f"'{class_}' is not a class of {self.label}.")
            if outcome not in ("class", "skip", "cannot_tell"):
                raise ClassifierError(f"'{outcome}' is no kind of answer.")
            row = (
                id_,
                annotator,
                outcome,
                class_ if outcome == "class" else None,
                self._draw(annotator, id_),
            )
            self._log.withdraw(self.label, [(id_, annotator)])
            self._log.add(self.label, [row], "session")
        self._planner.wake()

    def undo(self, annotator: str) -> None:
        """Take back the latest answer, whose card comes up again."""
        with self._lock, self._log.transaction():
            for id_, _, _ in self._answers.history(annotator)[-1:]:
                self._log.withdraw(self.label, [(id_, annotator)])
                self._handouts.add([id_], self._draw(annotator, id_), annotator, _LEASE_SECONDS)
        self._planner.wake()

    def search(self, annotator: str, words: str) -> int:
        """Put profiles that contain the words at the front of this annotator's cards. Returns how many."""
        with self._lock:
            taken = taken_ids(self._log, self.label)
        found = search_profiles(self._planner.pool, words, _SEARCH_HITS, taken)
        with self._lock:
            self._found[annotator] = found
            if found:
                self._handouts.release(annotator)
        return len(found)

    def add_class(self, name: str) -> None:
        with self._lock:
            self._log.declare(self.label, _checked_classes([name]))

    def guess(self, card: Card) -> str | None:
        """The model's guess, if it was asked for. Never for an audit card, which must not be swayed."""
        lesson, basis = self._planner.plan.lesson, self._planner.basis
        if not self._show_guess or basis is None or lesson is None or not lesson.known.can_fit:
            return None
        with self._lock:
            if self._log.aggregate_only(self.label) or card.id in self._handouts.asked_by_audit():
                return None
        features = basis.features(self._planner.pool.take([card.id]))
        return lesson.labels.classes[lesson.known.guesses(features)[0]] if features.has_evidence[0] else None

    def standing(self, annotator: str) -> Standing:
        with self._lock:
            names = {name_key(name): name for name in self._log.classes(self.label)}
            tally, history = self._answers.tally(), self._answers.history(annotator)
        counts, plan = {name: tally.get(("class", key), 0) for key, name in names.items()}, self._planner.plan
        latest = history[: -_RECENT - 1 : -1]
        return Standing(
            label=self.label,
            counts=counts,
            skipped=tally.get(("skip", None), 0),
            cannot_tell=tally.get(("cannot_tell", None), 0),
            audited=plan.audited,
            quality=plan.quality,
            advice=plan.trouble or advice(counts, plan.quality),
            yours=len(history),
            recent=tuple(Answer(id_, outcome, names.get(key or "")) for id_, outcome, key in latest),
        )

    def _start_planner(self) -> Planner:
        with progress.task("Preparing cards"):
            return Planner(self._space, self.label, self._strategy)

    def _follow_pool(self) -> None:
        if self._space.pool().version != self._planner.pool.version:
            self._planner.close()
            self._planner, self._found = self._start_planner(), {}

    def _lease(self, annotator: str) -> str | None:
        for id_, draw, shared in self._offers(annotator):
            holders = self._handouts.holders(id_)
            if not holders or (shared and len(holders) == 1 and annotator not in holders):
                self._handouts.add([id_], draw, annotator, _LEASE_SECONDS)
                return id_
        return None

    def _offers(self, annotator: str) -> Iterator[tuple[str, str, bool]]:
        """Id, draw, and whether it is meant as a second opinion; the best first."""
        yield from ((id_, "active", False) for id_ in self._found.get(annotator, ()))
        self._found.pop(annotator, None)
        turn = len(self._answers.history(annotator))
        if _is_due(turn, self._overlap):
            yield from ((id_, "active", True) for id_ in self._answers.answered_by_others(annotator))
        own_turn = turn - int(turn * self._overlap)
        draw = "audit" if _is_due(own_turn, self._audit_share) else "active"
        yield from ((id_, draw, False) for id_ in self._planner.plan.queues[draw])
        yield from ((id_, draw, False) for id_ in self._planner.unplanned(self._log, draw))

    def _draw(self, annotator: str, id_: str) -> str:
        draw = self._handouts.draw_of(id_, annotator)
        if draw is None:
            raise ClassifierError(f"The profile {id_} is not one of {annotator}'s cards.")
        return draw

    def _card(self, id_: str) -> Card:
        planner = self._planner
        return planner.plan.cards.get(id_) or planner.maker.cards(planner.pool.take([id_]))[0]


def _is_due(turn: int, share: float) -> bool:
    """True on `share` of the turns, evenly spaced."""
    return int((turn + 1) * share) > int(turn * share)


def _checked_classes(classes: Sequence[str]) -> list[str]:
    names = [tidy(name) for name in classes if tidy(name)]
    if CANNOT_TELL in map(name_key, names):
        raise ClassifierError(f"'{CANNOT_TELL}' is always on offer, and is no class.", "Leave it out.")
    return names


def annotator_name(name: str | None = None) -> str:
    """The name as given, or the login name."""
    try:
        return tidy(name or "") or getpass.getuser()
    except (KeyError, OSError):
        return "me"


def label(
    *,
    label: str,
    classes: Sequence[str] = (),
    audit_share: float = AUDIT_SHARE,
    strategy: str = DEFAULT_STRATEGY,
    overlap: float = 0.0,
    show_guess: bool = False,
    workspace: PathLike = ".",
) -> Session:
    """Open a labeling session, to be used in a `with` block. It resumes where the last one ended.

    `audit_share` of the cards are the random audit, and `strategy` picks the rest. `overlap` is the
    share of cards that someone else has already answered, for measuring agreement.
    """
    check_label(label)
    check_strategy(strategy)
    if not (0 <= audit_share <= 1 and 0 <= overlap <= 1):
        raise ClassifierError("The audit share and the overlap are numbers from 0 to 1.")
    space, names = Workspace(workspace), _checked_classes(classes)
    space.pool().require()
    with space.label_log() as log:
        if len(set(map(name_key, chain(log.classes(label), names)))) < 2:
            raise ClassifierError(
                f"'{label}' needs two classes or more.", "Name them, as in --classes yes,no"
            )
        if show_guess and log.aggregate_only(label):
            raise ClassifierError(
                f"'{label}' is aggregate-only, so no guess about a person is shown.",
                "Leave out --show-guess.",
            )
        log.declare(label, names)
        label, strategy = log.spelling(label), permitted_strategy(log, label, strategy)
    return Session(space, label, strategy, audit_share, overlap, show_guess)
