"""A plan in one step, the path that it gives a student, and the same through the API."""

from datetime import timedelta

import pytest

from eigengrade.accounts.models import AuditEntry
from eigengrade.dashboard.term import monday_of
from tests.support.sources import PCA


@pytest.fixture
def monday(clock, assign, instructor):
    """Of the first of four planned weeks, which is under way."""
    monday = monday_of(clock.date())
    [plan] = [
        k
        for k, weeks in instructor.visit("term/plan/").context["form"].plans.items()
        if len(weeks) == 4
    ]
    assert instructor.send("term/plan/", plan=plan, starts_on=monday, is_published="on").url
    assert "already" in instructor.send("term/plan/", plan=plan, starts_on=monday).text
    return monday


def weeks(who):
    return {week.monday: week for week in who.visit("term/").context["weeks"]}


def test_a_plan_gives_weeks_that_move_duplicate_and_undo(monday, instructor, course):
    week = timedelta(weeks=1)
    planned = weeks(instructor)
    assert list(planned) == [monday + n * week for n in range(4)]
    assert all(len(each.assignments) == 2 and each.cards for each in planned.values())
    second = f"term/weeks/{monday + week}/"
    instructor.send(second, do="move", to=monday + 2 * week + timedelta(3), with_later_ones="on")
    assert list(weeks(instructor)) == [monday + n * week for n in (0, 2, 3, 4)]
    assert weeks(instructor)[monday + 2 * week].cards == planned[monday + week].cards
    instructor.send(f"log/{AuditEntry.objects.filter(undo__isnull=False).first().pk}/undo/")
    assert list(weeks(instructor)) == list(planned)
    instructor.send(second, do="duplicate", to=monday + 5 * week)
    copies = weeks(instructor)[monday + 5 * week].assignments
    assert [(each.is_published, bool(each.live_items)) for each in copies] == [(False, True)] * 2
    assert course.assignments.count() == 10


def test_cards_come_with_their_week(clock, monday, mei, course):
    def open_topics():
        course.refresh_from_db()
        return set(course.topics) - set(course.topics_locked_today)

    first = open_topics()
    assert first
    assert mei.due()
    clock.advance(weeks=1)
    assert first < open_topics() < set(course.topics)


def test_next_follows_the_weeks_path(monday, mei):
    steps = mei.visit().context["steps"]
    assert [step.kind for step in steps[:2]] == ["lesson", "quiz"]
    assert "code" in {step.kind for step in steps}
    assert mei.visit("next/").url == steps[0].address
    assert mei.visit("next/", after=steps[0].name).url == steps[1].address
    mei.send(f"lessons/{steps[0].key}/read/")
    assert mei.visit("next/").url == steps[1].address


def test_staff_set_assignments_extensions_and_grades_in_the_api(assign, mei, instructor, assistant):
    def call(who, method, route="", **body):
        address = f"/api/v1/courses/{mei.course.id}/assignments/{route}"
        return getattr(who.api, method)(address, body, "application/json")

    items = [{"kind": "exercise", "key": "pca", "points": "10", "max_attempts": 1}]
    body = {"title": "HW", "opens_at": "2020-01-01T00:00", "due_at": "2100-01-01T00:00"}
    assert call(assistant, "post", items=items, **body).status_code in (403, 404)
    assert call(instructor, "post", items=items * 2, **body).status_code == 400
    id = call(instructor, "post", items=items, **body).json()["id"]
    assert mei.every("assignments/") == []
    assert call(assistant, "patch", f"{id}/", is_published=True).status_code in (403, 404)
    assert call(instructor, "patch", f"{id}/", is_published=True).json()["items"][0]["key"] == "pca"

    def hand_in(n):
        return mei.post({"code": f"{PCA}# {n}", "assignment": id}).status_code

    assert [hand_in(1), hand_in(2)] == [201, 409]
    person = mei.enrollment.public_id
    assert call(assistant, "put", f"{id}/extensions/{person}/", extra_attempts=1).status_code == 200
    assert hand_in(2) == 201
    grade = f"{id}/grades/{person}/exercise/pca/"
    assert call(assistant, "put", grade, points="11", reason="Why").status_code == 400
    assert call(assistant, "put", grade, points="7", reason="Why").status_code == 200
    assert mei.marks()[0][1] == "7.00"
    call(assistant, "delete", grade)
    assert mei.marks()[0][1] == "10.00"
    assert call(instructor, "delete", f"{id}/").status_code == 409
