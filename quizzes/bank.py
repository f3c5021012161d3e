"""What a course can ask: its chapter's questions and quizzes, and its instructors' own."""

from collections import ChainMap
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from random import Random

from accounts.language import reader_language
from coursepack.generating import Question
from coursepack.questions import Posed
from courses.models import Course

from .models import OwnQuestion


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


class Bank:
    def __init__(self, course: Course) -> None:
        self.course, self._chapter = course, course.content

    @cached_property
    def own(self) -> dict[str, OwnQuestion]:
        return {question.key: question for question in self.course.own_questions.all()}

    @cached_property
    def questions(self) -> Mapping[str, Question]:
        live = (q for q in self.own.values() if not q.is_retired)
        own = {q.key: Question(q.key, Posed.from_json(q.body)) for q in live}
        return ChainMap(own, self._chapter.questions if self._chapter else {})

    @cached_property
    def quizzes(self) -> dict[str, Quiz]:
        made = [
            Quiz(topic.key, topic.title[reader_language()], [([q.key for q in asked], None)])
            for topic in (self._chapter.topics if self._chapter else [])
            if (asked := topic.questions)
        ]
        for own in self.course.own_quizzes.prefetch_related("pools"):
            pools = [
                ([key for key in pool.questions if key in self.questions], pool.draw)
                for pool in own.pools.all()
            ]
            made.append(Quiz(own.key, own.title, pools, own.is_for_practice, is_own=True))
        return {quiz.key: quiz for quiz in made}
