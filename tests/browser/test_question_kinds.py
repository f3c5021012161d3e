from playwright.sync_api import expect

from tests.support.material import MOODLE_KINDS
from tests.support.service import eigengrade

from .conftest import PHONE, fits, follow, press
from .test_transfers import choose

SET = """
from datetime import timedelta
from django.utils.timezone import now
from quizzes.models import OwnQuiz
quiz = OwnQuiz.objects.get(course="{}", title="去年.txt")
times = dict(opens_at=now(), due_at=now() + timedelta(1), closes_at=now() + timedelta(1))
category = quiz.course.categories.first()
assignment = category.course.assignments.create(category=category, reveal="finished", **times)
assignment.items.create(kind="quiz", key=quiz.key, points=10, position=0)
print(quiz.key, assignment.pk)
"""


def type_each(page, *texts):
    for text in texts:
        page.keyboard.type(text)
        page.keyboard.press("Tab")


def test_parts_are_answered_by_keyboard_on_a_phone_and_outlive_a_reload(service, visit):
    demo = service.demo(students=1)
    page = visit(demo["instructor"])
    page.goto(f"/courses/{demo['course']}/bank/")
    follow(page, "Import")
    choose(page, MOODLE_KINDS, "Preview")
    page.check("[name=quizzes]")
    press(page, "Import")
    made = eigengrade("shell", "-v0", "-c", SET.format(demo["course"]), **service.settings)
    quiz, assignment = made.stdout.split()
    route = f"courses/{demo['course']}/quizzes/{quiz}/attempts/"
    attempt = service.client(demo["students"][0]).call("POST", route, {"assignment": assignment})

    page = visit(demo["students"][0], locale="zh-TW", **PHONE)
    page.goto(f"/attempts/{attempt['id']}/")
    matching, ordering, blanks = (page.locator(".question").nth(n) for n in (1, 2, 3))
    matching.get_by_label("PCA").focus()
    type_each(page, "V", "C")
    ordering.get_by_label("Center").first.check()
    blanks.locator(".prose input").first.focus()
    type_each(page, "pca", "2", "p")
    for card in (matching, ordering, blanks):
        expect(card.locator(".state")).to_have_text("已儲存。")
    page.reload()
    expect(page.locator("#clock")).to_contain_text("3 / 6")
    expect(blanks.locator("input").first).to_have_value("pca")
    assert fits(page)

    other = visit(demo["students"][0])
    other.goto(page.url)
    with other.expect_response("**/answers/**"):
        other.get_by_label("PCA").select_option(label="Density")
    matching.get_by_label("K-means").select_option(label="Density")
    expect(matching.locator(".conflict li")).to_have_text(["(1) Variance", "(2) Density"])
    expect(matching.locator("option:checked")).to_have_text(["Density", "Centroids"])

    page.on("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        page.click("#finish button")
    expect(matching).to_contain_text("50%")
    expect(blanks.locator(".option.right")).to_have_count(3)
    assert fits(page)
