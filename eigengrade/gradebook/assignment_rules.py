"""What makes an assignment sound. Its form and the API both ask here."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from decimal import Decimal

from django.utils import timezone
from django.utils.translation import gettext as _

from eigengrade.courses.models import CARDS, QUIZ, Assignment, Course, Credit, Item
from flashcards.scores import DAY_STARTS_AT

Fault = tuple[str | None, str]  # With the field that it is about.


def blank_assignment(course: Course, *, is_exam: bool) -> Assignment:
    today = timezone.localtime(timezone=course.zone).replace(
        hour=0, minute=0, second=0, microsecond=0
    )
    due_at = today + timedelta(days=7, hours=23, minutes=59)
    blank = Assignment(course=course, opens_at=today, due_at=due_at, is_published=False)
    if is_exam:
        blank.is_exam = blank.hides_suspects = blank.hides_hints = True
        blank.opens_at, blank.closes_at = (
            today + timedelta(7, hours=9),
            today + timedelta(7, hours=11),
        )
        blank.minutes, blank.credit = 90, Credit.PARTIAL
    else:
        blank.late_penalty = Decimal(10)
    return blank


def faults_in(assignment: Assignment, items: Sequence[Item]) -> Iterator[Fault]:
    """Neither is saved yet."""
    opens, due, closes = assignment.opens_at, assignment.due_at, assignment.closes_at
    kinds = {item.kind for item in items}
    if due < opens:
        field = "closes_at" if assignment.is_exam else "due_at"
        yield field, _("It cannot be due before it opens.")
    elif closes and closes < due:
        yield "closes_at", _("It cannot close before it is due.")
    elif QUIZ in kinds and not closes:
        yield (
            "closes_at",
            _("A quiz needs one, since its questions cannot be practiced until then."),
        )
    elif CARDS in kinds and not assignment.is_exam:
        days = due.astimezone(assignment.zone) - DAY_STARTS_AT, opens.astimezone(assignment.zone)
        most = max(0, days[0].toordinal() - days[1].toordinal()) + 1
        if not 0 < (assignment.review_days or 0) <= most:
            message = _("To give points for card review, ask for 1 to %(count)d days.")
            yield "review_days", message % {"count": most}
    if not items:
        yield None, _("Give points to at least one item.")
    if assignment.is_exam:
        yield from _of_exam(assignment, items)
    elif assignment.access_code or any(item.pool for item in items):
        yield None, _("Only an exam has an access code or pools.")


def _of_exam(exam: Assignment, items: Sequence[Item]) -> Iterator[Fault]:
    if not (exam.minutes and exam.closes_at):
        yield "minutes", _("An exam needs a time limit and a closing time.")
    if exam.readings or any(item.kind == CARDS for item in items):
        yield None, _("An exam cannot have readings or card review.")
    worths = defaultdict(set)
    for item in (item for item in items if item.pool):
        worths[item.pool].add(item.points)
    for pool in (pool for pool, points in worths.items() if len(points) > 1):
        yield None, _("The items of pool %(pool)s must be worth the same.") % {"pool": pool}
    if exam.sittings.exists():
        before = {(item.kind, item.key): item.pool for item in exam.items.all()}
        if any(item.pool != before.get((item.kind, item.key), "") for item in items):
            yield None, _("Someone has started this exam, so its pools can no longer change.")
