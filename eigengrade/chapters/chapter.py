"""A chapter as it stands in its files, once they have all been checked."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import ClassVar
from uuid import UUID

from grader import Exercise
from grader.authoring.starter import is_written
from grader.judging.instances import examples
from grader.judging.provenance import grading_digest, lab_digest, one_file_digest
from grader.labs import LabFile
from grader.labs.starter import is_begun
from grader.one_file import OneFile
from grader.reports.report import Json, worked
from grader.sandbox.labs.description import BY_HAND

from .cards import Note
from .lessons import Lesson
from .markup import Text
from .plans import Week
from .variants import Question
from .vocabulary import Vocabulary

SUMMARY = "summary"  # Its key among the lessons.


@dataclass(frozen=True)
class Misconception:
    key: str
    belief: Text
    truth: Text
    chapter: str = ""

    @property
    def id(self) -> str:
        return f"{self.chapter}/{self.key}"


@dataclass(frozen=True)
class MistakeText:
    title: Text
    explanation: Text
    hint: Text
    misconception: str | None


@dataclass(frozen=True, eq=False, kw_only=True)
class Problem:
    """What students hand in code for: an exercise or a lab."""

    kind: ClassVar[str]  # As an item of an assignment.

    key: str
    difficulty: int  # From 1 to 3
    is_extension: bool = False
    title: Text
    summary: Text
    statement: Text
    starter: str
    mistakes: Mapping[str, MistakeText]
    path: Path  # Of its Python file
    source: str  # As it was run
    chapter: str = ""
    # Only a course's own has these.
    version: UUID | None = None
    misconception_ids: Mapping[str, str] = field(default_factory=dict)

    @property
    def id(self) -> str:
        """Of its row, and among all of the server's problems."""
        return f"{self.chapter}/{self.key}"

    @cached_property
    def digest(self) -> str:
        """Of all that can change a score. It is worked out on first use, since few commands ask."""
        raise NotImplementedError

    @property
    def misconceptions(self) -> set[str]:
        return {text.misconception for text in self.mistakes.values() if text.misconception}

    def misconception_id(self, key: str) -> str:
        return self.misconception_ids.get(key, f"{self.chapter}/{key}")

    def is_begun_in(self, source: str) -> bool:
        """Whether a notebook holds work on it, and not only its starter."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False, kw_only=True)
class ExerciseContent(Problem):
    """An exercise's folder: the grading code, and all that a student reads."""

    kind = "exercise"

    order: int
    exercise: Exercise
    caption: Text | None
    case_titles: Mapping[str, Text]
    flaws: Mapping[str, Text]
    one_file: OneFile | None = None  # Then `exercise` asks the sandbox for all that it knows.
    stored_examples: list[Json] | None = None  # Of a course's own.

    @cached_property
    def digest(self) -> str:
        if self.one_file:
            return one_file_digest(self.one_file)
        folder = self.path.parent
        return grading_digest(self.source, [folder, folder.parents[1] / "data"])

    @property
    def worked_examples(self) -> list[Json]:
        return self.stored_examples or [*map(worked, examples(self.exercise))]

    def is_begun_in(self, source: str) -> bool:
        return is_written(self.exercise.function, self.starter, source)


@dataclass(frozen=True)
class StepText:
    key: str
    kind: str
    points: int
    title: Text
    prompt: Text
    mistakes: Mapping[str, int]  # What each costs, if staff mark the step.

    @property
    def is_by_hand(self) -> bool:
        return self.kind in BY_HAND


@dataclass(frozen=True, eq=False, kw_only=True)
class LabContent(Problem):
    kind = "lab"

    file: LabFile
    steps: Mapping[str, StepText]

    @cached_property
    def digest(self) -> str:
        return lab_digest(self.file)

    def is_begun_in(self, source: str) -> bool:
        return is_begun(self.file.description, source)


@dataclass(frozen=True, eq=False)
class Topic:
    key: str
    title: Text
    exercises: list[ExerciseContent]
    misconceptions: list[Misconception]
    questions: list[Question]  # They make up the topic's quiz.
    notes: list[Note]  # They make its flashcards.
    lesson: Lesson | None
    labs: list[LabContent] = field(default_factory=list)
    chapter: str = ""

    @property
    def problems(self) -> list[Problem]:
        return [*self.exercises, *self.labs]


def keys_in(topics: Iterable[Topic]) -> Iterator[tuple[str, str]]:
    """The kind and key of everything in them. No two may be alike in a chapter, or in a course."""
    for topic in topics:
        yield "topic", topic.key
        yield from (("exercise", content.key) for content in topic.problems)
        yield from (("question", question.key) for question in topic.questions)
        yield from (("card or term", note.key) for note in topic.notes)
        yield from (("misconception", entry.key) for entry in topic.misconceptions)


class Contents:
    """What some topics hold, by key and in teaching order."""

    topics: list[Topic]

    @property
    def summaries(self) -> dict[str, Lesson]:
        raise NotImplementedError

    @cached_property
    def exercises(self) -> dict[str, ExerciseContent]:
        return {content.key: content for topic in self.topics for content in topic.exercises}

    @cached_property
    def labs(self) -> dict[str, LabContent]:
        return {content.key: content for topic in self.topics for content in topic.labs}

    @cached_property
    def problems(self) -> dict[str, Problem]:
        return {**self.exercises, **self.labs}

    @cached_property
    def misconceptions(self) -> dict[str, Misconception]:
        return {entry.key: entry for topic in self.topics for entry in topic.misconceptions}

    @cached_property
    def questions(self) -> dict[str, Question]:
        return {question.key: question for topic in self.topics for question in topic.questions}

    @cached_property
    def notes(self) -> dict[str, Note]:
        return {note.key: note for topic in self.topics for note in topic.notes}

    @cached_property
    def lessons(self) -> dict[str, Lesson]:
        found = {topic.key: topic.lesson for topic in self.topics} | self.summaries
        return {key: lesson for key, lesson in found.items() if lesson}

    def topic_of(self, problem: str) -> str:
        """The key of the topic that holds it, or blank."""
        return next((t.key for t in self.topics if problem in (p.key for p in t.problems)), "")

    @cached_property
    def cleared_up_in(self) -> dict[str, tuple[str, str]]:
        """By misconception, the keys of the first lesson and section that have it as a pitfall."""
        places: dict[str, tuple[str, str]] = {}
        for key, lesson in self.lessons.items():
            for section in lesson.outline:
                for misconception in section.named("pitfalls"):
                    places.setdefault(misconception, (key, section.key))
        return places


@dataclass(frozen=True, eq=False)
class Chapter(Contents):
    key: str
    title: Text
    topics: list[Topic]
    summary: Lesson | None
    plans: dict[str, list[Week]] = field(default_factory=dict)
    has_a_card_for_each_mistake: bool = False  # Then `verify` holds it to that.
    vocabulary: Vocabulary = field(default_factory=Vocabulary)

    @property
    def summaries(self) -> dict[str, Lesson]:
        return {SUMMARY: self.summary} if self.summary else {}
