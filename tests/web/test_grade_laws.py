"""What holds of grades whatever the rules are, and however they are changed."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from eigengrade.courses.attempts import Attempt
from eigengrade.courses.deadlines import terms_for
from eigengrade.courses.models import Assignment, Category, Course, Item
from eigengrade.gradebook import policy
from eigengrade.gradebook.book import Book
from eigengrade.gradebook.models import Override
from exercises.models import Evaluation
from tests.support.sources import UNCENTERED

from .test_gradebook import csv_rows, sheet
from .test_returning_grades import returned

DUE, DAY = datetime(2027, 3, 13, 23, 59, tzinfo=UTC), timedelta(days=1)
ZONES = ["America/New_York", "Europe/London", "Pacific/Kiritimati", "Pacific/Pago_Pago", "UTC"]
randoms = st.randoms(use_true_random=True)  # Hypothesis gives the seed.


def some_points(random):
    return Decimal(random.choice(["0.01", "1", "2.5", "7", "10", "100"]))


def some_rules(random):
    return {
        "keep": random.choice(["best", "last"]),
        "credit": random.choice(["all", "partial"]),
        "late_penalty": Decimal(random.choice([0, 10, 60])),
    }


def some_work(random):
    """One student's attempts, by item. Each item has an assignment of its own."""
    categories = [
        Category(weight=random.randint(1, 9), drop_lowest=random.randint(0, 3)) for _ in "ab"
    ]
    work = {}
    for number in range(random.randint(1, 8)):
        assignment = Assignment(
            course=Course(),
            category=random.choice(categories),
            opens_at=DUE,
            due_at=DUE,
            **some_rules(random),
        )
        item = Item(
            pk=number,
            assignment=assignment,
            kind=random.choice(["exercise", "quiz"]),
            points=some_points(random),
        )
        days = random.sample(range(-3, 4), random.randint(0, 3))
        work[item] = [Attempt(1, number, DUE + n * DAY, random.randint(0, 8), 8) for n in days]
    return work


def mark_of(item, attempts, override=None):
    return policy.mark(item, terms_for(item.assignment, None), attempts, override, DUE + 9 * DAY)


def total_of(work):
    scores = {item.assignment.category: [] for item in work}
    for item, attempts in work.items():
        score = policy.score(item.assignment, None, [mark_of(item, attempts)])
        scores[item.assignment.category].append(score)
    subtotals = [policy.subtotal(*each) for each in scores.items()]
    return policy.total((each.category, each.earned, each.possible) for each in subtotals)


@settings(max_examples=300)
@given(randoms)
def test_a_better_or_an_earlier_attempt_never_lowers_a_total(random):
    work = some_work(random)
    before = total_of(work)
    for item, attempts in work.items():
        better = [a._replace(earned=random.randint(a.earned, 8)) for a in attempts]
        earlier = [a._replace(received_at=a.received_at - DAY) for a in attempts]
        one_more = [*attempts, Attempt(1, item.pk, DUE + 5 * DAY, random.randint(0, 8), 8)]
        for changed in [better, earlier] + [one_more] * (item.assignment.keep == "best"):
            assert total_of(work | {item: changed}) >= before


@given(randoms)
def test_an_empty_attempt_changes_no_total(random):
    work = some_work(random)
    empty = Attempt(1, 0, DUE + random.uniform(-4, 5) * DAY, 0, 1, is_empty=True)
    assert total_of({item: [*made, empty] for item, made in work.items()}) == total_of(work)


@given(randoms)
def test_changing_an_items_points_keeps_each_share(random):
    for item, attempts in some_work(random).items():
        override = random.choice([None, Override(points=some_points(random), out_of=item.points)])
        share = mark_of(item, attempts, override).points / Fraction(item.points)
        item.points = some_points(random)
        assert mark_of(item, attempts, override).points == share * Fraction(item.points)


@pytest.mark.parametrize(("earned", "percent"), [(49, "74.50"), (50, "74.50"), (99, "99.09")])
def test_what_is_dropped_is_what_leaves_the_best_total(earned, percent):
    marks = [(Fraction(earned), 100), (Fraction("4.9"), 10), (Fraction(10), 10)]
    scores = [policy.Score(Assignment(), None, [], got, Fraction(of)) for got, of in marks]
    assert str(policy.rounded(policy.subtotal(Category(drop_lowest=1), scores).percent)) == percent


@pytest.fixture(params=range(3))
def term(request, clock, course, mei, instructor, assign):
    """A random term of Mei's, in which every deadline has passed. The clocks change during it."""
    random, clock.now = Random(request.param), DUE - 5 * DAY
    assign("review", kind="cards", opens=random.random(), due=4 + random.random(), review_days=6)
    report = Evaluation.objects.get(submission=mei.explained(UNCENTERED)["id"]).report
    for number in range(4):
        assignment = assign(title=f"HW {number}", due=random.uniform(3, 6), **some_rules(random))
        assignment.items.update(points=some_points(random))
        for days in random.sample(range(-1, 4), random.randint(0, 2)):
            at = assignment.due_at + days * DAY - timedelta(minutes=30)
            made = mei.enrollment.submissions.create(
                exercise_id="unsupervised/pca",
                code=UNCENTERED,
                item=assignment.items.get(),
                seed=0,
                received_at=at,
            )
            made.evaluations.create(
                status="failed", report=report, cases_passed=random.randint(4, 7), cases_total=7
            )
    instructor.send(mei.cell(assignment), action="extra", points="0.33", reason="checked")
    course.categories.update(drop_lowest=random.randint(0, 2))
    for card in mei.due()[:9]:
        clock.advance(hours=random.uniform(1, 30))
        mei.rate(card, 4)
    clock.now = DUE + 9 * DAY
    return random


def test_no_time_zone_or_other_setting_changes_a_finished_grade(term, mei, instructor, clock):
    before = mei.fetch("grades/").json()
    for zone in term.sample(ZONES, 3):
        chosen = {"times": term.choice(["clock", "moment"]), "exam_date": clock.date(5)}
        assert instructor.send("settings/", title=zone, time_zone=zone, **chosen).url
        mei.send(
            "cards/preferences/", time_zone=term.choice(ZONES), new_per_day=9, reviews_per_day=9
        )
        assert mei.rate(mei.due()[0], 4).status_code == 201
        assert mei.fetch("grades/").json() == before
        clock.advance(days=1)


def test_a_change_of_rules_names_the_student_just_when_a_mark_moves(term, mei, instructor, course):
    for assignment in [*course.assignments.filter(items__key="pca")] * 2:
        path = f"assignments/{assignment.id}/"
        form = instructor.visit(path).context["form"]
        fields = {field.name: field.value() for field in form if field.value() is not None}
        before = mei.marks()
        page = instructor.browser.get(instructor.send(path, **fields | some_rules(term)).url)
        assert ("this changed: 1 (mei)" in page.text) == (mei.marks() != before)


def test_every_figure_agrees_across_pages_and_exports(term, mei, instructor, course):
    row = mei.fetch("grades/").json()
    total, points = row["total"], [mark["points"] for mark in row["marks"]]
    assert instructor.fetch("gradebook/").json()["results"] == [row]
    expected = [*points, row["categories"][0]["percent"], total]
    exported = csv_rows(instructor)[1][4:], [cell.value for cell in sheet(instructor)[2][4:]]
    for *cells, provisional in exported:
        assert provisional == ("yes" if row["provisional"] else "no")
        assert [f"{0 if cell == 'missing' else float(cell):.2f}" for cell in cells] == expected
    for page in (
        mei.visit(),
        mei.visit("grades/"),
        *map(instructor.visit, ["gradebook/", "insight/"]),
    ):
        assert f"{total}%" in page.text
    theirs = "All (1),SIS User ID,Student\n100,,Points Possible\n,id-mei,Mei\n"
    assert f"{total},id-mei" in returned(instructor, theirs, from0="total")
    for item, earned in zip(Book(course, timezone.now()).items, points, strict=True):
        cell = instructor.visit(f"grades/{mei.enrollment.public_id}/{item.pk}/")
        assert str(policy.rounded(cell.context["mark"].points)) == earned
