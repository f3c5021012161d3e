"""Which content a process holds. The web server publishes its own, and workers must match it."""

import hashlib
from functools import cache

from eigengrade.chapters.library import problems

from .models import Exercise

STORED = "stored"  # The version of a course's own exercise. It is in the database, so all hold it.


@cache
def version_of(exercise: str) -> str:
    """Of its name, and of all that can change its scores."""
    return hashlib.sha256(f"{exercise} {problems()[exercise].digest}".encode()).hexdigest()[:16]


@cache
def held_versions() -> list[str]:
    return [STORED, *map(version_of, problems())]


def not_held() -> list[str]:
    """The published exercises that this process has in another version, or not at all."""
    in_files = Exercise.objects.filter(retired=False).exclude(version=STORED)
    published = in_files.values_list("pk", "version")
    return [name for name, v in published if name not in problems() or version_of(name) != v]
