"""Exercises and labs by a course's instructors. `exercises.own` proves and publishes them."""

import uuid
from dataclasses import replace
from functools import lru_cache
from typing import Any

from django.db import models
from django.utils import timezone

from eigengrade.chapters.chapter import Problem
from eigengrade.chapters.lab_files import lab_content, lab_file
from eigengrade.chapters.one_file import content_of
from grader.one_file import OneFile

OWN = "own_"  # Begins the key of the chapter that holds them. No folder's key has an underscore.


def own_chapter(course: uuid.UUID) -> str:
    return f"{OWN}{course.hex}"


class ExerciseVersion(models.Model):
    """A file that passed its proof. It never changes, and gets a number when it is published."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    course = models.ForeignKey("courses.Course", models.PROTECT, related_name="exercise_versions")
    key = models.SlugField(max_length=64, db_index=False)
    number = models.PositiveIntegerField(null=True)
    based_on = models.PositiveIntegerField(null=True)  # The number that its editing began from.
    author = models.CharField(max_length=150)
    created_at = models.DateTimeField(default=timezone.now)
    source = models.TextField()
    # What the proof found out, so that no page has to run or parse the file.
    description = models.JSONField()
    examples = models.JSONField()
    misconception_ids = models.JSONField()
    notes = models.JSONField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["course", "key", "number"], name="numbered_once"),
        )

    def __str__(self) -> str:
        return f"{self.key} ({self.number})" if self.number else self.key

    @property
    def content(self) -> Problem:
        return content_of_version(self.id)


@lru_cache(maxsize=256)
def content_of_version(id: uuid.UUID) -> Problem:
    version = ExerciseVersion.objects.get(pk=id)
    source, about = version.source, version.description
    facts: dict[str, Any] = {"chapter": own_chapter(version.course_id), "version": id}
    facts["misconception_ids"] = version.misconception_ids
    if "steps" in about:
        return replace(lab_content(lab_file(source, about)), **facts)
    return replace(content_of(OneFile(source, about)), stored_examples=version.examples, **facts)


class OwnExercise(models.Model):
    """Which version a course offers, and to whom."""

    id = models.CharField(primary_key=True, max_length=129)  # As `Problem.id`.
    course = models.ForeignKey("courses.Course", models.PROTECT, related_name="own_exercises")
    version = models.ForeignKey(ExerciseVersion, models.PROTECT, related_name="+")
    topic = models.SlugField(max_length=64, blank=True, db_index=False)
    is_for_practice = models.BooleanField()  # Else only an assignment that has opened shows it.
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("created_at", "id")

    def __str__(self) -> str:
        return self.key

    @property
    def key(self) -> str:
        return self.id.partition("/")[2]

    @property
    def content(self) -> Problem:
        return content_of_version(self.version_id)
