"""What is worked out for a whole class at once equals what each student's own rows give."""

from collections import Counter, defaultdict
from decimal import Decimal
from random import Random
from uuid import uuid4

import numpy as np
import pytest
from django.db.models import Q

from eigengrade.courses.deadlines import Timetable, terms_for
from eigengrade.courses.models import Assignment, Chapter, Course, Finding, Item, Misconception
from eigengrade.courses.selectors import still_open, students_of
from eigengrade.gradebook.book import Book
from eigengrade.gradebook.columns import ClassTerms
from eigengrade.gradebook.overview import Overview
from eigengrade.gradebook.policy import State
from exercises.efforts import Effort, efforts_in
from exercises.models import Evaluation, Exercise, Submission
from exercises.score_columns import TIME

from .test_policy import (
    CHANGES,
    DAY,
    MINUTE,
    TICK,
    at,
    day_end,
    decimal,
    new_assignment,
    some_deadline,
)

pytestmark = pytest.mark.django_db
KINDS = {"a": "exercise", "b": "exercise", "c": "exercise", "d": "lab"}


def new_class(random):
    zone = random.choice(list(CHANGES))
    chapter, change = Chapter.objects.create(key="c"), at(random.choice(CHANGES[zone]))
    Exercise.objects.bulk_create(Exercise.named("c", key) for key in KINDS)
    course = Course.objects.create(chapter=chapter, time_zone=zone, seeds=[1])
    for number in random.sample(range(8), 8):
        course.enrollments.create(
            student_id=number,
            section=random.choice("AB"),
            time_factor=decimal(random, "1 1 1.5"),
            is_dropped=number == 0,
            role="assistant" if number == 1 else "student",
        )
    categories = [
        course.categories.create(
            weight=decimal(random, "0 10 33.33 100"), drop_lowest=random.choice([0, 1, 2, 9])
        )
        for _ in range(random.randint(1, 3))
    ]
    for _ in range(6):
        set_work(random, new_assignment(random, random.choice(categories), change), change)
    hand_in(random, course)
    return course, change


def set_work(random, assignment, change):
    if random.random() < 0.4:
        assignment.is_exam, assignment.minutes, assignment.closes_at = True, 60, assignment.due_at
        assignment.save()
        closes_at = some_deadline(random, change)
        assignment.section_times.create(section="A", opens_at=change - 9 * DAY, closes_at=closes_at)
    items = [
        assignment.items.create(
            kind=KINDS[key],
            key=key,
            position=position,
            points=decimal(random, "0.01 2.5 10 10"),
            is_removed=random.random() < 0.1,
            pool=random.choice(["", "A", "A"]) * assignment.is_exam,
        )
        for position, key in enumerate(random.sample(list(KINDS), random.randint(1, 3)))
    ]
    for student in assignment.course.enrollments.order_by("pk"):
        if random.random() < 0.2:
            student.extensions.create(assignment=assignment, due_at=some_deadline(random, change))
        if random.random() < 0.2:
            points = random.choice([None, decimal(random, "0 1 12.5")])
            student.overrides.create(item=random.choice(items), points=points, out_of=7)
        if assignment.is_exam and random.random() < 0.7:
            began = assignment.due_at - random.randint(1, 200) * MINUTE
            times = {"started_at": began, "seen_at": began, "minutes": 60}
            student.sittings.create(assignment=assignment, drawn=[random.choice(items).pk], **times)


def some_times(random, due, zone, count):
    """At the edges of late days."""
    edges = [day_end(due, days, zone) for days in random.choices([0, 0, 1, 1, 2, 40], k=count)]
    return [edge + random.choice([-DAY, -TICK, 0 * TICK, TICK]) for edge in edges]


def hand_in(random, course):
    """Often at the very time of another attempt."""
    timetable, evaluations = Timetable(course, None, course.assignments.all()), []
    for item in Item.objects.select_related("assignment").order_by("pk"):
        for student in course.enrollments.order_by("pk"):
            due = timetable.of(item.assignment, student).due_at
            times = some_times(random, due, course.zone, 3)
            for received_at in random.choices(times, k=random.choice([0, 0, 1, 3, 7])):
                submission = Submission(
                    enrollment=student,
                    exercise_id=f"c/{item.key}",
                    item=None if random.random() < 0.15 else item,
                    seed=0,
                    received_at=received_at,
                )
                total = random.choice([2, 2, 2, 3, 3, 300, None])
                passed = total and random.choice([total, *random.choices(range(total), k=3)])
                score = {"cases_passed": passed, "cases_total": total, "by_hand": []}
                evaluations.append(Evaluation(submission=submission, **score))
    Submission.objects.bulk_create(each.submission for each in evaluations)
    replaced = {"cases_passed": 7, "cases_total": 7, "is_current": False}
    earlier = [Evaluation(submission=each.submission, **replaced) for each in evaluations[::5]]
    Evaluation.objects.bulk_create(earlier + evaluations)


def is_idle(score, now):
    states = {mark.state for mark in score.marks} - {State.EXCUSED, State.NOT_DRAWN}
    is_open = score.terms.may_start(now) and not score.terms.sitting
    return is_open and bool(states) and states <= {State.MISSING, State.NOT_DUE}


def plain_efforts(students):
    """Of two at one time, a pass comes first."""
    graded = Evaluation.objects.filter(is_current=True, submission__enrollment__in=students)
    graded = graded.exclude(cases_total=None).select_related("submission")
    found = defaultdict(Effort)
    for each in sorted(
        graded, key=lambda e: (e.submission.received_at, e.cases_passed != e.cases_total, e.pk)
    ):
        effort, student = found[each.submission.slug], each.submission.enrollment_id
        if student not in effort.to_pass:
            effort.in_vain[student] += 1
            effort.latest[student] = each.pk
            if each.cases_passed == each.cases_total:
                effort.to_pass[student] = effort.in_vain.pop(student)
                del effort.latest[student]
    return found


@pytest.mark.parametrize("seed", range(12))
def test_an_overview_has_the_books_own_figures(seed, monkeypatch):
    course, change = new_class(random := Random(seed))
    monkeypatch.setattr("eigengrade.gradebook.book._FEW", random.choice([0, 200]))
    enrolled = students_of(course).filter(section__in=random.choice([["A"], ["A", "B"]]))
    students = list(enrolled)
    for now in (change - 40 * DAY, change - DAY, change + 9 * DAY):
        book = Book(course, now)
        overview, rows = Overview(book, students), list(book.rows(students))
        assert overview.totals == [row.total for row in rows]
        states = [Counter(mark.state for mark in row.marks) for row in rows]
        assert overview.missing == [each[State.MISSING] for each in states]
        for n, item in enumerate(book.items):
            assert overview.points(item) == [row.marks[n].points for row in rows]
        for n, assignment in enumerate(book.assignments):
            assert overview.percents(assignment) == [row.scores[n].percent for row in rows]
            idle = [row.student for row in rows if is_idle(row.scores[n], now)]
            assert overview.idle(assignment) == idle
    expected = plain_efforts(students)
    for known in (overview.verdicts, {}):
        found = efforts_in(course, enrolled, known)
        assert [found[key] for key in KINDS] == [expected[key] for key in KINDS]


@pytest.mark.parametrize("zone", CHANGES)
def test_late_days_are_those_of_each_students_terms(zone):
    random, course = Random(zone), Course(time_zone=zone)
    dues = [some_deadline(random, at(change)) for change in CHANGES[zone] * 5]
    terms = [terms_for(Assignment(course=course, opens_at=d, due_at=d), None) for d in dues]
    work = [(n, t) for n, due in enumerate(dues) for t in some_times(random, due, course.zone, 30)]
    times = np.array([time.replace(tzinfo=None) for _, time in work], TIME)
    found = ClassTerms(terms).days_late(np.array([n for n, _ in work]), times)
    assert found.tolist() == [terms[n].days_late(time) for n, time in work]


def test_an_overview_of_nobody_is_empty():
    course, now = new_class(Random(0))
    overview = Overview(Book(course, now), [])
    assert overview.totals == overview.missing == overview.points(overview.book.items[0]) == []


def test_a_mark_is_the_same_in_a_book_of_its_item_alone(mei, course, assign):
    """Extra time for a quiz moves the deadline of the exercise beside it too."""
    homework = assign(minutes=60)
    homework.items.create(kind="quiz", key="kmeans", points=10, position=1)
    mei.enrollment.time_factor, now = Decimal(2), homework.due_at + 30 * MINUTE
    books = Book(course, now), Book(course, now, kind="exercise")
    assert [book.row(mei.enrollment).marks[0].state for book in books] == [State.NOT_DUE] * 2


@pytest.mark.parametrize("seed", range(3))
def test_a_finding_is_open_unless_one_that_is_known_came_later(seed):
    course, now = new_class(random := Random(seed))
    ideas = [
        Misconception.objects.create(id=f"c/{key}", chapter_id="c", key=key, retired=key == "c")
        for key in "abc"
    ]
    people, exam = list(course.enrollments.order_by("pk")), course.assignments.first()
    every = Finding.objects.bulk_create(
        Finding(
            enrollment=random.choice(people),
            misconception=random.choice(ideas),
            shown=random.random() < 0.6,
            source=uuid4(),
            handed_in_at=now + random.randint(0, 3) * TICK,
            withheld_by=random.choice([None, None, exam]),
        )
        for _ in range(90)
    )
    for known, counted in [
        ((), every),
        ([Q(withheld_by=None)], [f for f in every if not f.withheld_by]),
    ]:
        latest = defaultdict(lambda: now)
        for each in counted:
            pair = each.enrollment, each.misconception
            latest[pair] = max(latest[pair], each.handed_in_at)
        expected = [
            f.pk
            for f in counted
            if f.shown and not f.misconception.retired and f.enrollment != people[0]
            if f.handed_in_at == latest[f.enrollment, f.misconception]
        ]
        found = still_open(Finding.objects.filter(enrollment__in=people[1:]), *known)
        assert sorted(each.pk for each in found) == expected != []
