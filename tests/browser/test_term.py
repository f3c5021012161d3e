"""An instructor plans a term and sets an exam, a student sits it, and an assistant helps."""

import pytest
from playwright.sync_api import expect

from tests.support.service import eigengrade
from tests.support.sources import UNCENTERED

from .conftest import PHONE, fits, follow, pick, press, write

ASSIST = "Enrollment.objects.filter(user__username={!r}).update(role='assistant')"


@pytest.fixture
def cast(service, visit):
    demo = service.demo(students=2)
    student, helper = demo["students"]
    promoted = eigengrade("shell", "-c", ASSIST.format(helper["username"]), **service.settings)
    assert promoted.returncode == 0
    pages = visit(demo["instructor"]), visit(helper), visit(student, **PHONE)
    for page in pages:
        page.on("dialog", lambda dialog: dialog.accept())
    return f"/courses/{demo['course']}/", *pages


def test_from_a_plan_to_an_exam_and_a_question_about_it(cast):
    course, instructor, assistant, student = cast
    instructor.goto(f"{course}term/plan/")
    instructor.locator("[name=plan]").first.check()
    with instructor.expect_navigation():
        instructor.get_by_role("button", name="Add these weeks").dblclick()
    expect(instructor.get_by_text("Week 2: quiz")).to_have_count(1)

    follow(instructor, "Assignments")
    follow(instructor, "New exam")
    for name, value in (("title", "Midterm"), ("minutes", "20"), ("access_code", "owl")):
        instructor.fill(f"[name={name}]", value)
    instructor.fill("[name=opens_at]", "2020-01-01T00:00")
    instructor.fill("[name=closes_at]", "2100-01-01T00:00")
    instructor.check("[name=is_published]")
    instructor.fill("#filters [type=search]", "pca")
    pick(instructor, "exercise", "pca")
    pick(instructor, "quiz", "pca-directions")
    press(instructor, "Save")

    student.goto(course)
    follow(student, "Continue →")
    student.fill("[name=code]", "OWL")
    press(student, "Start the exam")
    exam = student.url
    student.goto(f"{course}lessons/kmeans/")
    assert student.url == exam
    student.click("main a[href*='exercises/pca']")
    write(student, UNCENTERED)
    expect(student.locator("#draft-state")).to_have_text("Draft saved")
    expect(student.get_by_role("timer")).to_contain_text("19:")
    assert fits(student)

    assistant.goto(f"{exam}live/")
    expect(assistant.get_by_text("Working 1", exact=True)).to_be_visible()
    press(assistant, "Give more time")
    student.goto(exam)
    expect(student.get_by_role("timer")).to_contain_text("29:")
    press(student, "Finish the exam")

    student.goto(f"{course}exercises/pca/")
    student.goto(student.locator("#history a[href*=submissions]").first.get_attribute("href"))
    follow(student, "Ask about this, or ask for a regrade")
    student.fill("[name=text]", "Was it the mean?")
    press(student, "Send")
    assistant.goto(f"{course}messages/")
    assistant.get_by_text("Was it the mean?").click()
    assistant.fill("[name=text]", "Yes: center first.")
    press(assistant, "Send")
    student.goto(course)
    expect(student.get_by_text("Yes: center first.")).to_be_visible()
