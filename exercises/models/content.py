"""Exercises as rows, and the content that is published under each."""

from django.db import models

from eigengrade.chapters.chapter import Problem
from eigengrade.chapters.library import problems
from eigengrade.courses.models import (
    EXERCISE,
    OWN,
    ContentRow,
    OwnExercise,
)

KIND = EXERCISE  # What assignments and findings call this activity.


class Exercise(ContentRow):
    version = models.CharField(max_length=16, blank=True)  # See versions.py.


def published_content(exercise: str) -> Problem | None:
    """By its row's id. None once it is retired or withdrawn."""
    if not exercise.startswith(OWN):
        return problems().get(exercise)
    own = OwnExercise.objects.filter(pk=exercise).first()
    return own.content if own else None
