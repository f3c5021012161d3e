import hashlib
import secrets
import uuid
from typing import Self

from django.db import models

from accounts.models import User
from coursepack import chapter as content
from coursepack.library import chapters

_SEEDS_PER_COURSE = 4


class Chapter(models.Model):
    """Stands in the database for a chapter's files, which hold everything else about it."""

    key = models.SlugField(primary_key=True, max_length=64)

    def __str__(self) -> str:
        return self.key


class ContentRow(models.Model):
    """Something in a chapter that students' work points at. It is retired, and never deleted."""

    id = models.CharField(primary_key=True, max_length=129)  # chapter/key
    chapter = models.ForeignKey(Chapter, models.PROTECT, related_name="+")
    key = models.SlugField(max_length=64)
    retired = models.BooleanField(default=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.id

    @classmethod
    def named(cls, chapter: str, key: str) -> Self:
        """The row for published content, with no query."""
        return cls(id=f"{chapter}/{key}", chapter_id=chapter, key=key)


class Misconception(ContentRow):
    pass


def draw_seeds() -> list[int]:
    return [secrets.randbits(63) for _ in range(_SEEDS_PER_COURSE)]


class Course(models.Model):
    """One term's class on a chapter."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    title = models.CharField(max_length=200)
    chapter = models.ForeignKey(Chapter, models.PROTECT, related_name="courses")
    # Few, so that workers can keep the cases of all of them. Never shown to a student.
    seeds = models.JSONField(default=draw_seeds)
    is_demo = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title

    @property
    def content(self) -> content.Chapter | None:
        """None if the operator has taken the chapter's folder away."""
        return chapters().get(self.chapter_id)


class Role(models.TextChoices):
    STUDENT = "student"
    INSTRUCTOR = "instructor"


class Enrollment(models.Model):
    course = models.ForeignKey(Course, models.PROTECT, related_name="enrollments")
    user = models.ForeignKey(User, models.PROTECT, related_name="enrollments")
    role = models.CharField(max_length=16, choices=Role, default=Role.STUDENT)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["course", "user"], name="enrolled_once"),)

    def __str__(self) -> str:
        return f"{self.user} in {self.course}"

    def seed_for(self, key: str) -> int:
        """Always the same for one student and one item, so the same work gets the same score."""
        digest = hashlib.sha256(f"{self.user_id}/{key}".encode()).digest()
        return int(self.course.seeds[int.from_bytes(digest) % len(self.course.seeds)])


class Finding(models.Model):
    """One piece of work showed a misconception, or got that same point right.

    A misconception is open while the latest finding about it is `shown`. Nothing is closed in
    place, so verdicts may arrive in any order, and each source's rows stand on their own.
    """

    enrollment = models.ForeignKey(Enrollment, models.PROTECT, related_name="findings")
    misconception = models.ForeignKey(Misconception, models.PROTECT, related_name="findings")
    shown = models.BooleanField()
    item_kind = models.CharField(max_length=16)
    item_key = models.SlugField(max_length=64, db_index=False)
    source = models.UUIDField()  # The submission, or whatever else an activity calls its work.
    handed_in_at = models.DateTimeField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["source", "misconception"], name="one_finding_each"),
        )

    def __str__(self) -> str:
        return f"{self.misconception} in {self.source}"
