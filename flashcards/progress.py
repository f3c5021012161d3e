"""The numbers behind a student's pictures."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

from eigengrade.courses.histogram import Histogram
from eigengrade.courses.visibility import hidden_topics

from .deck import deck_of
from .forms import topic_titles
from .fsrs_adapter import Phase, recall
from .models import Card, Pile
from .today import Today

_FORECAST_DAYS = 14
_CALENDAR_WEEKS = 18
_SHADES = (1, 10, 30, 60)  # The least number of reviews for each.


@dataclass(frozen=True)
class TopicRecall:
    key: str
    title: str
    cards: int
    seen: int
    known: float  # How many of them would be recalled today, as predicted.
    is_locked: bool

    @property
    def recall(self) -> float:
        return self.known / self.seen


def forecast(today: Today, cards: list[Card]) -> Histogram:
    """What is overdue or in its learning steps counts for today."""
    waiting = (card for card in cards if card.pile in (Pile.LEARNING, Pile.REVIEW))
    due = Counter(max(card.due_day or today.day, today.day) for card in waiting)
    days = (today.day + timedelta(days=n) for n in range(_FORECAST_DAYS))
    return Histogram([(str(day.day), due[day]) for day in days])


def calendar(today: Today) -> list[tuple[date, int, int]]:
    """Each day from a Monday up to today, with its reviews and its shade."""
    first = today.day - timedelta(days=today.day.weekday(), weeks=_CALENDAR_WEEKS - 1)
    totals = dict(today.learner.days.filter(day__gte=first).values_list("day", "total"))
    days = (first + timedelta(days=n) for n in range((today.day - first).days + 1))
    return [
        (day, total, sum(total >= least for least in _SHADES))
        for day in days
        for total in [totals.get(day, 0)]
    ]


def recall_by_topic(today: Today, cards: list[Card]) -> list[TopicRecall]:
    enrollment, by_topic = today.learner.enrollment, defaultdict(list)
    deck, course = deck_of(enrollment), enrollment.course
    for card in cards:
        if card.note in deck:
            by_topic[deck[card.note].topic].append(card)
    rows = []
    for key, title in topic_titles(course, hidden_topics(enrollment)).items():
        seen = [card.schedule for card in by_topic[key] if card.phase != Phase.NEW]
        known = sum(recall(today.conditions.algorithm, memory, today.day) for memory in seen)
        is_locked = key in course.topics_locked_today
        rows.append(TopicRecall(key, title, len(by_topic[key]), len(seen), known, is_locked))
    return [row for row in rows if row.cards]
