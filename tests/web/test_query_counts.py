"""No page asks the database more often for a class that is ten times as large."""

from dataclasses import dataclass

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from eigengrade.courses.models import Assignment, Enrollment, Sitting
from eigengrade.gradebook.insight import STUCK_AFTER
from eigengrade.marking.models import HandMark
from eigengrade.threads.models import Outreach
from tests.support.labs import heights
from tests.support.material import CANVAS_GRADES
from tests.support.sources import UNCENTERED

from .conftest import Person
from .test_exams import start
from .test_importing import upload
from .test_marking import hand_in
from .test_threads import thread_of

SMALL = 2


@dataclass
class Term:
    instructor: Person
    homework: Assignment
    lab: Assignment
    report: Assignment
    essay: Assignment
    exam: Assignment
    outreach: list[Outreach]

    @property
    def by_hand(self):
        asked = self.instructor.course.own_questions.get().key
        return [(self.lab, "meaning"), (self.report, "file"), (self.essay, asked)]


@pytest.fixture
def term(clock, instructor, course, assign, lab):
    instructor.send("hand-ins/new/", title="Report", instructions="Explain.")
    instructor.send("bank/new-question/essay/", prompt="Why scale?", points="3")
    page = instructor.send("bank/new-quiz/", title="Essay").url
    instructor.browser.post(page, {"questions": [course.own_questions.get().key]})
    homework = assign("pca", "pve")
    rows = {"exercise": "pca", "misconception": "skip-centering", "assignment": homework.pk}
    return Term(
        instructor,
        homework,
        assign(lab, kind="lab"),
        assign(course.file_requests.get().key, kind="file"),
        assign(course.own_quizzes.get().key, kind="quiz", closes=7),
        assign("covariance", closes=7, minutes=30, is_exam=True),
        [course.outreach.create(about=about, key=key) for about, key in rows.items()],
    )


def take_part(term, number):
    """One more student does a little of everything. Every second one is left sitting the exam."""
    staff = term.instructor
    student = Person(f"student{number}", staff.course)
    Enrollment.objects.filter(pk=student.enrollment.pk).update(section=f"S{number // 2}")
    student.enrollment.extensions.create(assignment=term.homework, extra_attempts=1)
    student.enrollment.overrides.create(item=term.homework.items.last(), points=1, out_of=10)
    for _ in range(1 if number % 4 else STUCK_AFTER):
        student.submit(UNCENTERED, to=term.homework)
    student.submit(heights(f"Answer {number}"), "heights", term.lab)
    hand_in(student, term.report)
    quiz = student.start(term.essay.items.get().key, term.essay)
    quiz.put(0, {"value": f"Essay {number}"})
    quiz.finish()
    student.send(thread_of(student), text="Why?", asks_for_regrade="on")
    for outreach in term.outreach:
        about = {"kind": "exercise", "key": "pca", "outreach": outreach, "is_from_staff": True}
        student.enrollment.messages.create(author=staff.user, text="Try again.", **about)
    assert start(student, term.exam).status_code == 201
    if number % 2 == 0:
        student.send(f"exams/{term.exam.pk}/finish/")
    return student


def mark(term, count):
    for assignment, question in term.by_hand:
        page = term.instructor.take(assignment, question)
        for _ in range(count):
            page = term.instructor.mark(page, 0)
        term.instructor.release(assignment)


def staff_pages(term, one, other):
    marks = HandMark.objects.filter(enrollment=one.enrollment)
    copies = "/".join(
        str(each.enrollment.submissions.earliest("received_at").pk) for each in (one, other)
    )
    return [
        *("", "labs/", "exercises/heights/"),
        *("gradebook/", "gradebook/?sort=total", "gradebook.csv", "insight/"),
        f"gradebook/?sort={term.lab.items.get().pk}",
        f"as/{one.enrollment.public_id}/",
        "marking/",
        *(f"marking/{a.items.get().pk}/questions/{question}/" for a, question in term.by_hand),
        *(f"marking/answers/{each.pk}/" for each in marks),
        f"marking/rubrics/{marks[0].rubric_id}/lines/{marks[0].lines[0]}/",
        *(one.cell(a) + part for a, _ in term.by_hand for part in ("", "marks/")),
        *("copies/", "copies/pca/", f"copies/pca/{copies}/"),
        *(f"exams/{term.exam.pk}/{part}" for part in ("live/", "live/?part", "sections/")),
        "gradebook/return/",
        *("messages/", thread_of(one), "outreach/"),
        *(f"outreach/{each.pk}/" for each in term.outreach),
        *(f"outreach/new/{each.about}/{each.key}/" for each in term.outreach),
    ]


def student_pages(term, student):
    return [
        *("", "grades/", "labs/", "exercises/heights/", "exercises/heights/history/"),
        f"assignments/{term.lab.pk}/notebook/",
        f"hand-ins/{term.report.items.get().key}/",
        *(f"{student.cell(assignment)}marks/" for assignment, _ in term.by_hand),
        *("messages/", thread_of(student)),
    ]


def queries(request, *args):
    with CaptureQueriesContext(connection) as made:
        assert request(*args).status_code == 200, args
    return len(made)


def returning(term, students):
    """The preview of a gradebook that lists them all."""
    rows = "".join(f"A,1,{each.enrollment.student_id},a,A,,,\r\n" for each in students)
    page = upload(term.instructor, "gradebook/return/", CANVAS_GRADES + rows).url
    browser, chosen = term.instructor.browser, {"from5": f"a{term.lab.pk}"}
    return {"columns": queries(browser.get, page), "preview": queries(browser.post, page, chosen)}


@pytest.mark.sqlite_only
def test_queries_do_not_grow_with_the_class(term):
    finished, sitting = students = [take_part(term, n) for n in range(SMALL)]
    mark(term, SMALL)
    lab = finished.enrollment.submissions.get(item__kind="lab").pk
    exam = f"exams/{term.exam.pk}/"
    visits = [
        *((term.instructor.visit, path) for path in staff_pages(term, finished, sitting)),
        *((finished.visit, path) for path in student_pages(term, finished)),
        *((finished.browser.get, f"/submissions/{lab}/{part}") for part in ("", "result/")),
        *((finished.fetch, path) for path in ("labs/", "labs/heights/submissions/", "grades/")),
        *((sitting.visit, exam), (sitting.visit, f"{exam}clock/"), (sitting.fetch, exam)),
        (term.instructor.fetch, "gradebook/"),
    ]

    def counts():
        found = {(n, path): queries(visit, path) for n, (visit, path) in enumerate(visits)}
        return found | returning(term, students)

    counts()  # The first time fills caches, and marks messages as read.
    small = counts()
    students += [take_part(term, n) for n in range(SMALL, 10 * SMALL)]
    mark(term, SMALL)
    assert Sitting.objects.count() == 10 * SMALL
    assert counts() == small
