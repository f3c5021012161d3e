"""axe finds nothing serious on any kind of page that students or staff meet."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from eigengrade.chapters.library import chapters
from tests.support.service import eigengrade
from tests.support.sources import UNCENTERED

from .conftest import PHONE, fits, wait_for_figures, write

# Between them, each language, width and palette.
LOOKS = {
    "English": {},
    "Chinese on a dark phone": {"locale": "zh-TW", "color_scheme": "dark", **PHONE},
}
IN_A_COURSE = [
    *("", "grades/", "lessons/", "lessons/?q=variance", "lessons/summary/", "exercises/"),
    *("quizzes/", "quizzes/kmeans/", "glossary/", "cards/", "cards/browse/?topic=kmeans"),
    *("cards/preferences/", "cards/mine/new/", "labs/", "exercises/usarrests-pca/", "messages/"),
]
OF_STAFF = [
    *(
        "gradebook/",
        "marking/",
        "insight/",
        "assignments/",
        "assignments/new/",
        "term/",
        "term/plan/",
    ),
    *(
        "copies/pca/",
        "own-exercises/",
        "bank/",
        "bank/new-question/single/",
        "bank/import/",
        "deck/",
    ),
    *("people/", "settings/", "log/", "outreach/new/exercise/pca/"),
]
ELSEWHERE = ["/courses/", "/account/", "/account/profile/", "/account/password/", "/nowhere/"]
SIGNED_OUT = ["/login/", "/join/", "/password/forgot/"]

pytestmark = pytest.mark.parametrize("look", LOOKS.values(), ids=LOOKS)


def faults(page):
    """Of the page with all that is folded laid open."""
    wait_for_figures(page)
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
    found = [
        f"{page.url} {violation['id']}: {node['html'][:120]}"
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    return found if fits(page) else [*found, f"{page.url} scrolls sideways"]


def faults_at(page, paths):
    found = []
    for path in paths:
        assert page.goto(path).ok or path == "/nowhere/"
        found += faults(page)
    return found


@pytest.fixture
def course(demo):
    return f"/courses/{demo['course']}/"


@pytest.fixture
def page(demo, visit, look):
    return visit(demo["students"][0], **look, reduced_motion="reduce")


def test_signing_in(visit, look):
    page = visit({"username": "nobody", "password": "wrong"}, **look)
    assert faults(page) + faults_at(page, SIGNED_OUT) == []


def test_the_editor_with_feedback(page, course):
    page.goto(f"{course}exercises/pca/")
    write(page, UNCENTERED)
    page.click("#submit")
    expect(page.locator("#result img")).to_have_count(2)
    found = faults(page)
    submission = page.locator("#history a").first.get_attribute("href")
    assert found + faults_at(page, [submission]) == []


def test_practice_before_and_after_its_feedback(page, course):
    page.goto(f"{course}quizzes/hierarchical-clustering/")
    with page.expect_navigation():
        page.locator("main form button").last.click()
    found = faults(page)
    page.locator(".question [type=radio]").first.check()
    page.locator(".question:has(:checked) button").click()
    expect(page.locator(".option.chosen")).to_be_visible()
    page.on("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        page.click("#finish button")
    assert found + faults(page) == []


def test_a_graded_quiz(page, course, service):
    reopen = "Assignment.objects.filter(minutes=20).update(closes_at='2999-01-01T00:00Z')"
    assert eigengrade("shell", "-c", reopen, **service.settings).returncode == 0
    page.goto(f"{course}quizzes/kmeans/")
    with page.expect_navigation():
        page.click("button[name=assignment]")
    expect(page.get_by_role("timer")).to_contain_text(":")
    assert faults(page) == []


def test_both_sides_of_a_card(page, course):
    found = faults_at(page, [f"{course}cards/review/"])
    page.keyboard.press("Space")
    expect(page.locator(".back")).to_be_visible()
    assert found + faults(page) == []


def test_lists_and_forms(page, course):
    assert faults_at(page, [course + path for path in IN_A_COURSE] + ELSEWHERE) == []


def test_the_pages_of_staff(visit, demo, course, look):
    """Each look takes every other one."""
    page = visit(demo["instructor"], **look, reduced_motion="reduce")
    assert faults_at(page, [course + path for path in OF_STAFF[bool(look) :: 2]]) == []


def test_lessons(page, course, look):
    """Each look takes every other lesson."""
    found = []
    for topic in chapters()["unsupervised"].topics[bool(look) :: 2]:
        page.goto(f"{course}lessons/{topic.key}/")
        page.locator(".check input").first.check()
        found += faults(page)
    assert found == []
