"""Sample data: a class three weeks into its term. Every verdict in it is the real grader's."""

import tomllib
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

from eigengrade.accounts.models import User
from eigengrade.courses.deadlines import days_later
from eigengrade.courses.models import Assignment, Course, Credit, Enrollment, Extension, Item
from eigengrade.courses.services.assignments import extend, save_assignment
from eigengrade.gradebook import services
from eigengrade.gradebook.book import Book
from exercises.models import KIND, Evaluation, Explanation, Status, Submission
from exercises.queue.claim import Claim
from exercises.queue.worker import store_verdict
from grader import Exercise
from grader.explanation import behavior_of
from grader.grading import grade
from grader.reports.report import Report
from grader.sandbox import Sandbox

from .cards import review_cards
from .quiz import hold_quiz

Samples = dict[str, list[tuple[str, Report]]]  # By slug: the right answer, then the slips.

_CLASS_SIZE = 24
# Title, days from today to its opening and its deadline, and items. None limits attempts, so
# everything stays open for practice.
_TERM = [
    ("HW1 · Clustering 分群", -20, -11, ["kmeans-lloyd", "cut-tree"]),
    ("HW2 · Validation 驗證", -13, -4, ["silhouette"]),
    ("HW3 · PCA", -7, 2, ["pca", "pve"]),
    ("HW4 · DBSCAN", 3, 10, ["dbscan"]),
]


def grade_samples(course: Course) -> Samples:
    """Each different source once, and all on one seed, which keeps this to a second or two."""
    answers = tomllib.loads(Path(__file__).with_name("answers.toml").read_text("utf-8"))
    samples: Samples = {}
    with Sandbox() as sandbox:
        for slug, answer in answers.items():
            exercise, right = course.exercises[slug].exercise, answer["code"]
            sources = [right, *(right.replace(*slip) for slip in answer["slips"])]
            samples[slug] = [(s, _graded(sandbox, exercise, s, course)) for s in sources]
    return samples


def _graded(sandbox: Sandbox, exercise: Exercise, source: str, course: Course) -> Report:
    """Insight needs the behavior of a slip that has no name. A whole explanation takes too long."""
    report = grade(sandbox, exercise, source, course.seeds[0])
    if report["status"] == "failed" and not report["mistakes"]:
        report["behavior"] = behavior_of(sandbox, exercise, source)
    return report


def fill(instructor: Enrollment, samples: Samples, now: datetime) -> None:
    course, rng = instructor.course, Random(7)
    today = now.astimezone(course.zone).replace(hour=0, minute=0, second=0, microsecond=0)
    assignments = _set_work(instructor, today)
    items = [item for a in assignments for item in a.items.all() if item.key in samples]
    classmates = [_classmate(course, n) for n in range(1, _CLASS_SIZE + 1)]
    skills = {classmate: rng.betavariate(3, 1.6) for classmate in classmates}
    review_cards(skills, now, Random(9))
    hold_quiz(instructor, skills, today, Random(8))  # How much it draws depends on the variants.
    for classmate, skill in skills.items():
        for item in items:
            _work_on(classmate, item, samples[item.key], skill, now)
    Explanation.objects.filter(evaluation__submission__enrollment__course=course).delete()
    due_at = days_later(assignments[1].due_at, 4, course.zone)
    extension = Extension(
        assignment=assignments[1], enrollment=classmates[4], due_at=due_at, reason="Sample: illness"
    )
    extend(instructor, extension, [])
    late_comer = classmates[-1]
    marks = Book(course, now).row(late_comer).scores[0].marks
    services.override(instructor, late_comer, marks, None, "Sample: enrolled late", "")


def _set_work(instructor: Enrollment, today: datetime) -> list[Assignment]:
    course = instructor.course
    homework = course.categories.create(name="Homework 作業", weight=70)
    assignments: list[Assignment] = []
    for title, opens, due, slugs in _TERM:
        due_at = today + timedelta(days=due + 1, microseconds=-1)
        assignment = Assignment(
            course=course,
            category=homework,
            title=title,
            opens_at=today + timedelta(days=opens),
            due_at=due_at,
            closes_at=due_at + timedelta(days=7),
            credit=Credit.PARTIAL if len(slugs) == 1 else Credit.ALL,
            late_penalty=Decimal(10),
        )
        save_assignment(
            instructor,
            assignment,
            [Item(kind=KIND, key=slug, points=Decimal(10)) for slug in slugs],
            [],
        )
        assignments.append(assignment)
    return assignments


def _classmate(course: Course, number: int) -> Enrollment:
    name = f"Sample classmate {number:02}" if number % 2 else f"範例同學 {number:02}"
    user = User.objects.create_user(f"sample-{course.id.hex[:8]}-{number}", name=name)
    return course.enrollments.create(
        user=user, name=name, student_id=f"0114{number:04}", section="AB"[number > _CLASS_SIZE / 2]
    )


def _work_on(
    classmate: Enrollment,
    item: Item,
    samples: list[tuple[str, Report]],
    skill: float,
    now: datetime,
) -> None:
    """Starts some days before the deadline or never, and tries until passing or giving up."""
    right, *slips = samples
    rng = Random(f"{classmate.student_id} {item.key}")  # So the hour moves only the latest work.
    at = item.assignment.due_at - timedelta(days=rng.uniform(-2, 8) + 2 * skill - 1)
    slip = slips[int(len(slips) * rng.random() ** 2)]
    patience = rng.randint(2, 5) if rng.random() < 0.7 + 0.35 * skill else 0
    for tries in range(patience):
        if at > now:
            return
        code, report = right if rng.random() < skill * (0.6 if tries else 0.35) else slip
        submission = Submission.objects.create(
            enrollment=classmate,
            exercise_id=classmate.course.exercises[item.key].id,
            item=item,
            code=code,
            seed=classmate.course.seeds[0],
            received_at=at,
        )
        evaluation = Evaluation.objects.create(submission=submission, status=Status.RUNNING)
        store_verdict(Claim(evaluation, evaluation.tries), report)
        if report["status"] == "passed":
            return
        at += timedelta(minutes=rng.uniform(4, 200))
