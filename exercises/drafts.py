"""A student's code before it is handed in. No copy overwrites one that it has not seen.

An editor names each save `writer:number`, counting up. It takes a new writer's name when it opens,
and whenever its code is replaced as a whole.
"""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from eigengrade.chapters.chapter import Problem
from eigengrade.courses.models import Enrollment
from eigengrade.courses.services.admission import lock_enrollment
from eigengrade.web.prepared import first, prepared

from .models import Draft, Exercise, PastDraft

_KEPT_EVERY = timedelta(minutes=5)  # While one editor goes on typing.
_MOST_KEPT = 30


@prepared
def _drafts(enrollment: Enrollment, exercise: str) -> QuerySet[Draft]:
    return Draft.objects.filter(enrollment=enrollment, exercise=exercise)


@transaction.atomic
def save_draft(
    enrollment: Enrollment, exercise: Exercise, code: str, version: str, started_from: str
) -> Draft | None:
    """Returns the newer draft that stands in the way, if any. `code` then goes into the history."""
    lock_enrollment(enrollment)
    new = Draft(enrollment=enrollment, exercise=exercise, code=code, version=version)
    new.saved_at = timezone.now()  # For the history, if that is where it goes.
    if old := first(_drafts(enrollment, exercise.pk)):
        is_same_writer = old.writer == new.writer
        if is_same_writer and old.number > new.number:  # It was overtaken on its way.
            return None
        if (old.version, old.code) == (version, code):
            return None
        if not is_same_writer and old.version != started_from and old.code != code:
            history_of(new).filter(version=f"{new.writer}:refused").delete()
            new.version = f"{new.writer}:refused"  # One for each editor, however long it types on.
            keep_in_history(new)
            return old
        is_due = not history_of(old).filter(saved_at__gt=old.saved_at - _KEPT_EVERY).exists()
        if old.code != code and (not is_same_writer or is_due or 2 * len(code) < len(old.code)):
            keep_in_history(old)
        new.pk = old.pk
    new.save()
    return None


def keep_in_history(draft: Draft) -> None:
    history = history_of(draft)
    history.filter(code=draft.code).delete()
    names = ("enrollment_id", "exercise_id", "code", "version", "saved_at")
    PastDraft.objects.create(**{name: getattr(draft, name) for name in names})
    history.filter(pk__in=list(history.values_list("pk", flat=True)[_MOST_KEPT:])).delete()


def history_of(draft: Draft) -> QuerySet[PastDraft]:
    return PastDraft.objects.filter(enrollment=draft.enrollment_id, exercise=draft.exercise_id)


def start_afresh(enrollment: Enrollment, content: Problem) -> None:
    """For an exam. The draft that was there stays in the history, for afterwards."""
    for old in _drafts(enrollment, content.id):
        keep_in_history(old)
        old.delete()
