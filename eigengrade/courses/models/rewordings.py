from dataclasses import replace
from typing import TypeVar

from django.db import models

from eigengrade.chapters.chapter import Problem

P = TypeVar("P", bound=Problem)


class Rewording(models.Model):
    """One course's own title and statement for an exercise of a chapter.

    Each holds only the languages that differ, so that the others follow the chapter's files.
    """

    course = models.ForeignKey(
        "courses.Course", models.PROTECT, related_name="rewordings", db_index=False
    )
    exercise = models.CharField(max_length=129)  # chapter/slug
    title = models.JSONField(default=dict)
    statement = models.JSONField(default=dict)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["course", "exercise"], name="reworded_once"),
        )

    def __str__(self) -> str:
        return self.exercise

    def applied_to(self, original: P) -> P:
        return replace(
            original,
            title={**original.title, **self.title},
            statement={**original.statement, **self.statement},
        )
