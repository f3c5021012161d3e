"""Which of our courses a course of the LMS opens."""

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from eigengrade.accounts.models import Action, User
from eigengrade.courses.models import Course, Enrollment, Role
from eigengrade.courses.selectors import enrollments_of
from eigengrade.courses.services.courses import create_course, log
from eigengrade.web.refusals import Refused
from eigengrade.web.undo import Snapshot, deleted_with, row_of

from . import targets
from .claims import Launch
from .models import Tie


def free_courses(user: User) -> QuerySet[Course]:
    taught = enrollments_of(user).filter(role=Role.INSTRUCTOR).values("course")
    free = Course.objects.filter(pk__in=taught).exclude(pk__in=Tie.objects.values("course"))
    return free.order_by("-created_at")


def tie_course(launch: Launch, user: User, course: Course) -> None:
    """One of their free courses, or one that is not saved yet."""
    try:
        with transaction.atomic():
            if course._state.adding:
                create_course(user, course)
            tie = Tie.objects.create(**launch.where, course=course, title=launch.title)
            me = course.enrollments.get(user=user)
            log(me, Action.COURSE_SAVED, course, [(gettext_lazy("LMS"), "", tie)])
    except IntegrityError:
        raise Refused("tied", _("One of the two courses has just been tied to another.")) from None


@transaction.atomic
def untie(me: Enrollment, tie: Tie) -> None:
    before, change = Snapshot(*deleted_with(tie)), (gettext_lazy("LMS"), str(tie), "")
    tie.delete()
    log(me, Action.COURSE_SAVED, me.course, [change], before)


def note_services(tie: Tie, launch: Launch) -> None:
    """Only a launch says where they are. Not every launch names them all."""
    names = ("title", "roster_url", "columns_url", "grade_scopes")
    given = {name: getattr(launch, name) for name in names}
    if news := {name: new for name, new in given.items() if new and new != getattr(tie, name)}:
        row_of(tie).update(**news)
    if launch.column_url and (assignment := targets.assignment_in(tie.course, launch.target)):
        tie.columns.update_or_create(url=launch.column_url, defaults={"assignment": assignment})
