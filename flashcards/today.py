"""What one student has to study now, and in what order."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import chain, islice

from django.db.models import QuerySet
from django.utils.functional import cached_property

from eigengrade.courses.models import Finding
from eigengrade.courses.selectors import open_findings

from . import exam
from .fsrs_adapter import Phase
from .mistake_cards import Reason, brought_forward, learned_since
from .models import AFTER_THE_COURSE, Card, Day, Entry, Kind, Learner, Pile

PAGE = 20  # So many cards are read first, and the rest only if they are needed.
_LEARN_AHEAD = timedelta(minutes=20)
_PHASES = {Pile.NEW: Phase.NEW, Pile.REVIEW: Phase.REVIEW}


def _pile(learner: Learner, pile: Pile, day: date) -> QuerySet[Card]:
    """The longest overdue first, and of those the shakiest. New cards have neither date."""
    cards = Card.objects.filter(learner=learner, pile=pile)
    due = cards.filter(due_day__lte=day) if pile == Pile.REVIEW else cards
    return due.order_by("due_day", "free_day", "position", "id")


class Today:
    def __init__(self, learner: Learner, now: datetime) -> None:
        self.learner, self.now = learner, now
        self.conditions = learner.conditions(now)
        self.day = self.conditions.study_day(now)

    def __iter__(self) -> Iterator[Card]:
        """Mistakes, learning steps, reviews, then new cards. It asks only for what is taken."""
        yield from self.reasons
        due = (card for card in self.learning if card.due_at and card.due_at <= self.now)
        yield from (card for card in due if card not in self.reasons)
        yield from self._within_limit(Pile.REVIEW)
        yield from self._within_limit(Pile.NEW)

    def next_card(self) -> Card | None:
        """With nothing else left, a learning step comes a little early."""
        soon = (c for c in self.learning if c.due_at and c.due_at <= self.now + _LEARN_AHEAD)
        return next(chain(self, soon), None)

    @cached_property
    def findings(self) -> list[Finding]:
        return open_findings(self.learner.enrollment, self.now)

    @cached_property
    def reasons(self) -> dict[Card, Reason]:
        return brought_forward(self.learner, self.findings, self.now)

    @cached_property
    def ready_to_show(self) -> set[str]:
        """Open misconceptions whose cards are learned. It takes new work to put one right."""
        return learned_since(self.learner.enrollment, self.findings)

    @cached_property
    def learning(self) -> list[Card]:
        cards = _pile(self.learner, Pile.LEARNING, self.day)
        return sorted(cards, key=lambda card: card.due_at or self.now)

    @cached_property
    def done(self) -> Day:
        return Day.objects.filter(learner=self.learner, day=self.day).first() or Day()

    @cached_property
    def new_limit(self) -> int:
        """The student's own, or what it takes to finish before the exam if that is more."""
        if not (exam_date := self.conditions.exam_date):
            return self.learner.new_per_day
        of_the_course = self.learner.cards.filter(pile=Pile.NEW, position__lt=AFTER_THE_COURSE)
        unseen = of_the_course.count() + self.done.new
        return max(self.learner.new_per_day, exam.new_cards_needed(unseen, self.day, exam_date))

    @cached_property
    def left(self) -> dict[str, int]:
        first = [card.pk for card in self.reasons]

        def count(pile: Pile) -> int:
            cards = _pile(self.learner, pile, self.day).exclude(pk__in=first)
            return min(cards.count(), self._room(pile))

        return {
            "mistakes": len(first),
            "learning": sum(card not in self.reasons for card in self.learning),
            "reviews": count(Pile.REVIEW),
            "new": count(Pile.NEW),
        }

    @property
    def total_left(self) -> int:
        return sum(self.left.values())

    @cached_property
    def last_action(self) -> Entry | None:
        """The latest of today that has not been undone."""
        undone: Counter[int] = Counter()
        log = self.learner.log.filter(day=self.day, card__is_retired=False).exclude(kind=Kind.REFIT)
        for entry in log.order_by("-id").iterator(50):
            undone[entry.card_id] += 1 if entry.kind == Kind.UNDO else -1
            if undone[entry.card_id] < 0:
                return entry
        return None

    def _room(self, pile: Pile) -> int:
        """A card that a mistake brought forward takes up room, but never waits for any."""
        if pile == Pile.NEW:
            room = self.new_limit - self.done.new
        else:
            room = self.learner.reviews_per_day - self.done.old
        return max(0, room - sum(card.phase == _PHASES[pile] for card in self.reasons))

    def _within_limit(self, pile: Pile) -> Iterator[Card]:
        others = (card for card in self._whole(pile) if card not in self.reasons)
        return islice(others, self._room(pile))

    def _whole(self, pile: Pile) -> Iterator[Card]:
        cards = _pile(self.learner, pile, self.day)
        top = list(cards[: PAGE + 1])
        yield from top
        if len(top) > PAGE:
            yield from cards[len(top) :]
