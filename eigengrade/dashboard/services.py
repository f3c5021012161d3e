import uuid
from datetime import date, timedelta

from django.db import transaction

from eigengrade.accounts.models import User
from eigengrade.courses.models import Course
from eigengrade.courses.services.courses import open_course
from eigengrade.courses.services.rewordings import copy_rewordings
from eigengrade.handins.services import copy_file_requests
from eigengrade.imports.files import copy_files
from exercises.course_mistakes import copy_own_mistakes
from exercises.own.services import copy_own_exercises
from flashcards.authoring import copy_course_notes
from quizzes.authoring import copy_own_material

from .term import copy_assignment


@transaction.atomic
def copy_course(user: User, old: Course, title: str, starts_on: date) -> Course:
    """With all that its staff have set and written, new seeds, and this instructor.

    Every time moves by the same number of days, and keeps its hour on the local clock.
    """
    days = (starts_on - (first_day(old) or starts_on)).days
    new = Course(title=title, chapter=old.chapter, time_zone=old.time_zone)
    new.exam_date = old.exam_date + timedelta(days) if old.exam_date else None
    new.further_chapters = old.further_chapters
    new.locked_topics, new.hidden_topics = old.locked_topics, old.hidden_topics
    releases = ((topic, date.fromisoformat(day)) for topic, day in old.card_releases.items())
    new.card_releases = {topic: str(day + timedelta(days)) for topic, day in releases}
    open_course(user, new)
    copy_rewordings(old, new)
    copy_own_material(old, new)
    copy_course_notes(old, new)
    copy_own_exercises(old, new)
    copy_own_mistakes(old, new)
    copy_files(old, new)
    copy_file_requests(old, new)

    for category in old.categories.prefetch_related("assignments__items"):
        assignments = list(category.assignments.all())
        category.pk, category.course = uuid.uuid4(), new
        category.save(force_insert=True)
        for assignment in assignments:
            assignment.course, assignment.category = new, category
            copy_assignment(assignment, days)
    return new


def first_day(course: Course) -> date | None:
    first = course.assignments.order_by("opens_at").first()
    return first.opens_at.astimezone(course.zone).date() if first else None
