from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from eigengrade.courses.models import Enrollment
from eigengrade.web.refusals import Throttled

from .models import GENERAL, Message, Outreach

MOST_AN_HOUR = 30  # From one student.

Absolute = Callable[[str], str]  # Makes an address of a path.


def thread_of(student: Enrollment, kind: str, key: str) -> QuerySet[Message]:
    return student.messages.filter(kind=kind, key=key)


@transaction.atomic
def write(me: Enrollment, student: Enrollment, absolute: Absolute, **facts: Any) -> None:
    """An answer from staff settles what the student had asked."""
    message = _message(me, student, absolute, **facts)
    if message.is_from_staff:
        settle(student, message.kind, message.key)
    elif _sent_lately(student) >= MOST_AN_HOUR:
        text = _("You can send up to %(count)d messages an hour.") % {"count": MOST_AN_HOUR}
        raise Throttled("throttled", text, retry_after=600)
    message.save()


def settle(student: Enrollment, kind: str, key: str) -> None:
    thread_of(student, kind, key).filter(is_from_staff=False).update(is_open=False)


@transaction.atomic
def reach_out(
    me: Enrollment,
    outreach: Outreach,
    students: Iterable[Enrollment],
    text: str,
    absolute: Absolute,
) -> None:
    """Each gets it in a thread of their own, and is not told who else did."""
    outreach.save()
    problem = me.course.problems.get(outreach.exercise)
    kind, key = (problem.kind, problem.key) if problem else GENERAL
    facts = {"kind": kind, "key": key, "text": text, "outreach": outreach}
    Message.objects.bulk_create(_message(me, student, absolute, **facts) for student in students)


def _message(me: Enrollment, student: Enrollment, absolute: Absolute, **facts: Any) -> Message:
    message = Message(enrollment=student, author=me.user, is_from_staff=me != student, **facts)
    if message.is_from_staff and settings.HAS_MAIL:
        subject = _("%(course)s: a message from %(name)s") % {"course": me.course, "name": me.name}
        body = f"{message.text}\n\n{absolute(message.get_absolute_url())}\n"
        message.mail = {"subject": " ".join(subject.split()), "body": body}
    return message


def _sent_lately(student: Enrollment) -> int:
    since = timezone.now() - timedelta(hours=1)
    return student.messages.filter(is_from_staff=False, at__gt=since).count()
