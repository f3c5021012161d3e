"""Brings the database up to date with the code and the content."""

import fcntl
from collections.abc import Collection, Iterator

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import OperationalError, transaction
from django.db.models import Q

from eigengrade.chapters.files import ContentError
from eigengrade.chapters.library import chapters
from eigengrade.courses.models import CODE, Chapter, Course, Item, Misconception, Role
from eigengrade.courses.services.content import publish_chapters
from exercises.models import Exercise, Submission
from exercises.services import publish_exercises

from . import datadir


def prepare_database(*, republish: bool = False, retire: Collection[str] = ()) -> None:
    """Only the server republishes. A command in another shell may not see the same content."""
    try:
        content = chapters().values()
    except ContentError as error:
        raise CommandError(f"The content has faults, so nothing was published:\n{error}") from None
    try:
        with (settings.DATA_DIR / datadir.LOCK).open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # `serve` and `demo` may be started together.
            call_command("migrate", interactive=False, verbosity=0)
            if Chapter.objects.exists() and not republish:
                return
            _require_chapters_in_use([*chapters(), *retire])
            _require_distinct_keys()
            with transaction.atomic():
                publish_chapters(content)
                publish_exercises(content)
    except (OperationalError, OSError) as error:
        raise CommandError(f"Cannot use the database: {error}") from None


def _require_chapters_in_use(accounted_for: list[str]) -> None:
    """A forgotten variable must not retire a course's exercises."""
    used = {key for course in Course.objects.all() for key in course.chapter_keys}
    used -= set(accounted_for)
    missing = {
        key
        for rows in (Exercise.objects, Misconception.objects)
        for key in rows.filter(chapter__in=used, retired=False).values_list("chapter", flat=True)
    }
    if missing:
        flags = " ".join(f"--retire {key}" for key in sorted(missing))
        raise CommandError(
            f"Courses use chapters that are not here: {', '.join(sorted(missing))}. Name their "
            f"folders in EIGENGRADE_CONTENT_DIRS. If they are gone for good, serve once with "
            f"{flags}."
        )


def _require_distinct_keys() -> None:
    """Assignments and addresses name an item by its key alone, so a key has to mean one thing."""
    faults = [
        f"{course.title} ({course.pk}): {fault}"
        for course in Course.objects.order_by("created_at")
        if course.further_chapters
        for fault in _clashes_in(course)
    ]
    if faults:
        lead = "Chapters that share a course share a key, so nothing was published."
        raise CommandError("\n".join([f"{lead} Give the newer item another key.", *faults]))


def _clashes_in(course: Course) -> Iterator[str]:
    """Also of an exercise that is gone from one chapter, while another has taken its key."""
    try:
        present = course.content.problems
    except ContentError as error:
        yield from error.faults
        return
    are_set = Item.objects.filter(assignment__course=course, kind__in=CODE).values("key")
    work = Submission.objects.filter(enrollment__course=course, enrollment__role=Role.STUDENT)
    used = Q(retired=False, key__in=are_set) | Q(pk__in=work.values("exercise"))
    for row in Exercise.objects.filter(used, chapter__in=course.chapter_keys, key__in=present):
        if (chapter := present[row.key].chapter) != row.chapter_id:
            yield f"the exercise {row.key} was used from {row.chapter_id}, and is now in {chapter}"
