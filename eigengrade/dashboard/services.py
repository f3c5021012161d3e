import uuid
from datetime import date, datetime, timedelta

from django.db import transaction

from eigengrade.accounts.models import User
from eigengrade.courses.deadlines import days_later
from eigengrade.courses.models import Course
from eigengrade.courses.services.courses import open_course
from eigengrade.courses.services.rewordings import copy_rewordings
from eigengrade.handins.services import copy_file_requests
from eigengrade.imports.files import copy_files
from eigengrade.marking.rubrics import copy_rubrics
from exercises.course_mistakes import copy_own_mistakes
from exercises.own.services import copy_own_exercises
from flashcards.authoring import copy_course_notes
from quizzes.authoring import copy_own_material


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
    open_course(user, new)
    copy_rewordings(old, new)
    copy_own_material(old, new)
    copy_course_notes(old, new)
    copy_own_exercises(old, new)
    copy_own_mistakes(old, new)
    copy_files(old, new)
    copy_file_requests(old, new)

    def moved(moment: datetime) -> datetime:
        return days_later(moment, days, old.zone)

    for category in old.categories.prefetch_related("assignments__items"):
        assignments = list(category.assignments.all())
        category.pk, category.course = uuid.uuid4(), new
        category.save(force_insert=True)
        for assignment in assignments:
            items = [item for item in assignment.items.all() if not item.is_removed]
            assignment.pk, assignment.course, assignment.category = uuid.uuid4(), new, category
            assignment.time_zone = ""
            assignment.opens_at = moved(assignment.opens_at)
            assignment.due_at = moved(assignment.due_at)
            assignment.closes_at = assignment.closes_at and moved(assignment.closes_at)
            assignment.save(force_insert=True)
            for item in items:
                original, item.pk, item.assignment = item.pk, None, assignment
                item.are_marks_released = False
                item.save(force_insert=True)
                copy_rubrics(original, item)
    return new


def first_day(course: Course) -> date | None:
    first = course.assignments.order_by("opens_at").first()
    return first.opens_at.astimezone(course.zone).date() if first else None
