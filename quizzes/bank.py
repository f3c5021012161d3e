"""What a course can ask: its chapters' questions and quizzes, and its instructors' own."""

import json
from collections import ChainMap
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from django.utils.functional import cached_property

from eigengrade.chapters.questions import Posed
from eigengrade.chapters.variants import Question
from eigengrade.courses.models import Course
from eigengrade.web.language import reader_language
from eigengrade.web.prepared import prepared

from .models import OwnQuestion, OwnQuiz


@dataclass(frozen=True)
class Quiz:
    key: str
    title: str  # In the reader's language.
    pools: list[tuple[list[str], int | None]]  # Questions, and how many to draw if not all.
    is_for_practice: bool = True
    is_own: bool = False

    @property
    def questions(self) -> list[str]:
        return [key for keys, _ in self.pools for key in keys]

    def size(self, without: Collection[str] = ()) -> int:
        return len(self.draw(Random(0), without))

    def draw(self, rng: Random, without: Collection[str] = ()) -> list[str]:
        drawn = []
        for keys, count in self.pools:
            left = [key for key in keys if key not in without]
            picked = set(rng.sample(left, min(count or len(left), len(left))))
            drawn += [key for key in left if key in picked]
        return drawn


@prepared
def _bodies(course: Course) -> QuerySet[OwnQuestion, tuple[str, str]]:
    live = OwnQuestion.objects.filter(course=course, is_retired=False)
    return live.values_list("key", Cast("body", TextField()))


@prepared
def _own_quizzes(course: Course) -> QuerySet[OwnQuiz]:
    return OwnQuiz.objects.filter(course=course).prefetch_related("pools")


class _Own(Mapping[str, Question]):
    """A bank may hold thousands, and an attempt asks a few. So each is parsed when it is wanted."""

    def __init__(self, course: Course) -> None:
        self._bodies = dict(_bodies(course))

    def __getitem__(self, key: str) -> Question:
        return Question(key, Posed.from_json(json.loads(self._bodies[key])))

    def __contains__(self, key: object) -> bool:
        return key in self._bodies

    def __iter__(self) -> Iterator[str]:
        return iter(self._bodies)

    def __len__(self) -> int:
        return len(self._bodies)


class Bank:
    def __init__(self, course: Course) -> None:
        self.course = course

    def own(self, key: str) -> OwnQuestion | None:
        return self.course.own_questions.filter(key=key).first()

    @property
    def categories(self) -> list[str]:
        named = self.course.own_questions.exclude(category="").order_by("category")
        return list(named.values_list("category", flat=True).distinct())

    @cached_property
    def questions(self) -> Mapping[str, Question]:
        sources: list[Any] = [_Own(self.course), self.course.content.questions]
        return ChainMap(*sources)

    @cached_property
    def quizzes(self) -> dict[str, Quiz]:
        made = [
            Quiz(topic.key, topic.title[reader_language()], [([q.key for q in asked], None)])
            for topic in self.course.content.topics
            if (asked := topic.questions)
        ]
        for own in _own_quizzes(self.course):
            pools = [
                ([key for key in pool.questions if key in self.questions], pool.draw)
                for pool in own.pools.all()
            ]
            made.append(Quiz(own.key, own.title, pools, own.is_for_practice, is_own=True))
        return {quiz.key: quiz for quiz in made}
