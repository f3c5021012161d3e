"""A course and who is in it."""

import hashlib
import secrets
import uuid
from dataclasses import replace
from decimal import Decimal
from typing import TYPE_CHECKING, TypeVar
from zoneinfo import ZoneInfo

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from eigengrade.accounts.models import User
from eigengrade.chapters import chapter as files
from eigengrade.courses.content import CourseContent, content_of

from .content import Chapter
from .own_exercises import OwnExercise
from .rewordings import Rewording

if TYPE_CHECKING:
    from .exams import Sitting

_SEEDS_PER_COURSE = 4

P = TypeVar("P", bound=files.Problem)


def draw_seeds() -> list[int]:
    return [secrets.randbits(63) for _ in range(_SEEDS_PER_COURSE)]


class Course(models.Model):
    """One term's class on one or more chapters."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    title = models.CharField(_("Title"), max_length=200)
    chapter = models.ForeignKey(Chapter, models.PROTECT, related_name="courses")  # The first.
    further_chapters = models.JSONField(default=list)  # Their keys, in teaching order.
    hidden_topics = models.JSONField(default=list)  # See visibility.py.
    # Each spares every other course a query. Neither is cleared, since an undo may need it again.
    was_reworded = models.BooleanField(default=False)
    has_own_exercises = models.BooleanField(default=False)
    time_zone = models.CharField(max_length=64, default="Asia/Taipei")
    exam_date = models.DateField(null=True, blank=True)
    locked_topics = models.JSONField(default=list)  # Their cards are not given out yet.
    card_releases = models.JSONField(default=dict)  # By topic, the date on which it is unlocked.
    join_code = models.CharField(max_length=16, blank=True, db_index=True)  # Blank while off.
    link_salt = models.UUIDField(default=uuid.uuid4)  # A new one voids all activation links.
    # Few, so that workers can keep the cases of all of them. Never shown to a student.
    seeds = models.JSONField(default=draw_seeds)
    is_demo = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title

    @property
    def chapter_keys(self) -> list[str]:
        return [self.chapter_id, *self.further_chapters]

    @property
    def content(self) -> CourseContent:
        """As the files have it, with no query. A chapter whose folder is gone adds nothing."""
        return content_of(self.chapter_keys)

    @property
    def exercises(self) -> dict[str, files.ExerciseContent]:
        """By slug, in teaching order and in this course's words. Hidden ones too."""
        if not self.own:
            return {key: self.worded(each) for key, each in self.content.exercises.items()}
        placed = {each.key: each for topic in self.topics.values() for each in topic.exercises}
        return placed | {each.key: each for each in self._own_of(files.ExerciseContent)}

    @property
    def labs(self) -> dict[str, files.LabContent]:
        """Likewise."""
        theirs = {key: each for key, each in self.content.labs.items() if key not in self.own}
        return theirs | {each.key: each for each in self._own_of(files.LabContent)}

    @property
    def problems(self) -> dict[str, files.Problem]:
        return {**self.exercises, **self.labs}

    @property
    def topics(self) -> dict[str, files.Topic]:
        """With their exercises as `exercises` has them. Hidden ones too."""
        return {
            topic.key: replace(
                topic, exercises=self._exercises_in(topic), labs=self._labs_in(topic)
            )
            for topic in self.content.topics
        }

    def _exercises_in(self, topic: files.Topic) -> list[files.ExerciseContent]:
        """If a chapter later gains the key of one of the course's own, the course keeps its own."""
        theirs = [self.worded(each) for each in topic.exercises if each.key not in self.own]
        return theirs + self._own_of(files.ExerciseContent, topic.key)

    def _labs_in(self, topic: files.Topic) -> list[files.LabContent]:
        theirs = [each for each in topic.labs if each.key not in self.own]
        return theirs + self._own_of(files.LabContent, topic.key)

    def _own_of(self, kind: type[P], topic: str | None = None) -> list[P]:
        placed = (own.content for own in self.own.values() if topic in (None, own.topic))
        return [content for content in placed if isinstance(content, kind)]

    @cached_property
    def own(self) -> dict[str, OwnExercise]:
        """The exercises and labs that its instructors have published, by slug."""
        return {own.key: own for own in self.own_exercises.all()} if self.has_own_exercises else {}

    @property
    def misconceptions(self) -> dict[str, files.Misconception]:
        return self.content.misconceptions

    def worded(self, original: P) -> P:
        rewording = self._rewordings.get(original.id)
        return rewording.applied_to(original) if rewording else original

    @cached_property
    def _rewordings(self) -> dict[str, Rewording]:
        return {each.exercise: each for each in self.rewordings.all()} if self.was_reworded else {}

    @property
    def topics_locked_today(self) -> list[str]:
        today = timezone.now().astimezone(self.zone).date().isoformat()
        return [key for key in self.locked_topics if self.card_releases.get(key, "never") > today]

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class Role(models.TextChoices):
    STUDENT = "student", _("Student")
    ASSISTANT = "assistant", _("Assistant")
    INSTRUCTOR = "instructor", _("Instructor")


STAFF = (Role.ASSISTANT, Role.INSTRUCTOR)


class Enrollment(models.Model):
    """A person's place in a course, as its roster describes it.

    Staff make and change these, and never accounts. One has no user until someone claims it,
    with an account of their own.
    """

    public_id = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    course = models.ForeignKey(Course, models.PROTECT, related_name="enrollments")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="enrollments")
    role = models.CharField(_("Role"), max_length=16, choices=Role, default=Role.STUDENT)
    name = models.CharField(_("Name"), max_length=150)
    student_id = models.CharField(_("Student ID"), max_length=64, blank=True)
    email = models.EmailField(_("Email"), blank=True)
    section = models.CharField(_("Section"), max_length=200, blank=True)
    time_factor = models.DecimalField(
        _("Time in exams and quizzes, as a multiple"),
        max_digits=3,
        decimal_places=2,
        default=Decimal(1),
        db_default=Decimal(1),
        validators=[MinValueValidator(Decimal(1)), MaxValueValidator(Decimal(5))],
    )
    is_dropped = models.BooleanField(default=False)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["course", "user"], name="enrolled_once"),
            models.UniqueConstraint(
                "course", Lower("student_id"), condition=~models.Q(student_id=""), name="one_per_id"
            ),
        )

    def __str__(self) -> str:
        return f"{self.name} ({self.student_id})" if self.student_id else self.name

    @property
    def is_staff(self) -> bool:
        return self.role in STAFF

    @property
    def is_free_for_a_student(self) -> bool:
        return not (self.user_id or self.is_dropped or self.is_staff)

    @property
    def is_instructor(self) -> bool:
        return self.role == Role.INSTRUCTOR

    @cached_property
    def sitting(self) -> "Sitting | None":
        """The exam that they are sitting in this course. It costs a student who is not no query."""
        if not (self.user and (self.user.is_sitting or self.is_staff)):
            return None
        return self.sittings.filter(finished_at=None).select_related("assignment").first()

    def seed_for(self, problem: files.Problem) -> int:
        """Always the same for one student and one problem, so the same work gets the same score.

        A lab's sample is no secret from its student, so each student has another.
        """
        digest = hashlib.sha256(f"{self.public_id}/{problem.key}".encode()).digest()
        if isinstance(problem, files.LabContent):
            return int.from_bytes(digest[:7])
        return int(self.course.seeds[int.from_bytes(digest) % len(self.course.seeds)])


class Application(models.Model):
    """A request to join, made with the course's code. Nothing in it is proven.

    It is no enrollment, so it opens nothing of the course.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    course = models.ForeignKey(Course, models.CASCADE, related_name="applications")
    user = models.ForeignKey(User, models.CASCADE, related_name="applications")
    name = models.CharField(max_length=150)
    student_id = models.CharField(max_length=64)
    email = models.EmailField(blank=True)
    section = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["course", "user"], name="applied_once"),)

    def __str__(self) -> str:
        return f"{self.name} ({self.student_id})"
