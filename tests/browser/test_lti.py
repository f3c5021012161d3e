"""The LMS is at localhost and we are at 127.0.0.1, so its frames get none of our cookies."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.support.lms import TEACHER, Lms
from tests.support.service import eigengrade, wait_until
from tests.support.sources import PCA

from .conftest import PHONE, fits, follow, press, write

ADMINISTRATOR = {"username": "lms-administrator", "password": "a long enough phrase"}


def framed(page, lms, address):
    page.goto(f"{lms.url}/frame?{urlencode({'src': address})}")
    return page.frame_locator("iframe")


def launched(page, lms, who, link=None):
    with page.context.expect_page() as opened:
        framed(page, lms, lms.start(who, link)).get_by_text("Open in a new window").click()
    opened.value.wait_for_url("**/lti/welcome/")
    assert fits(opened.value)
    return opened.value


def register(page, lms):
    page.goto("/courses/")
    follow(page, "LMS")
    follow(page, "Register an LMS")
    page.fill("[name=name]", "Moodle")
    page.fill("[name=addresses]", lms.url)
    press(page, "Make the address")
    frame = framed(page, lms, lms.registering(page.inner_text("code")))
    expect(frame.get_by_text("Eigengrade is registered")).to_be_visible()
    page.frames[1].wait_for_load_state()
    frame.get_by_role("button").click()
    expect(page).to_have_title("org.imsglobal.lti.close")


def test_from_registration_to_a_grade_in_the_lms(service, demo, visit):
    asked = ("--noinput", "--username", ADMINISTRATOR["username"], "--email", "a@example.org")
    settings = service.settings | {"DJANGO_SUPERUSER_PASSWORD": ADMINISTRATOR["password"]}
    assert eigengrade("createsuperuser", *asked, **settings).returncode == 0
    with Lms("localhost") as lms:
        lms.enroll("teacher", TEACHER)
        lms.enroll("ann")
        lms.enroll("bo")
        register(visit(ADMINISTRATOR, **PHONE), lms)

        in_lms = visit(**PHONE)
        teacher = launched(in_lms, lms, "teacher")
        follow(teacher, "I have an account")
        teacher.fill("[name=username]", demo["instructor"]["username"])
        teacher.fill("[name=password]", demo["instructor"]["password"])
        press(teacher, "Sign in")
        press(teacher, "Link this account")
        teacher.select_option("[name=course]", demo["course"])
        press(teacher, "Use this course")

        route = f"/courses/{demo['course']}"
        frame = framed(in_lms, lms, lms.start("teacher", is_choosing=True))
        frame.get_by_label("HW3 · PCA").check()
        frame.get_by_text("Exercises", exact=True).click()
        frame.locator("[value='exercise:pca']").check()
        frame.get_by_role("button").click()
        expect(frame.get_by_text("Added 2")).to_be_visible()

        teacher.goto(f"{route}/settings/")
        follow(teacher, "LMS")
        follow(teacher, "The LMS's roster")
        press(teacher, "Update the roster")

        ann = launched(visit(), lms, "ann", lms.links[1])
        press(ann, "I am new here")
        write(ann, PCA)
        ann.get_by_role("button", name="Submit").click()
        wait_until(lambda: lms.grade("ann")[0])

        press(teacher, "Read the LMS's grades")
        expect(teacher.get_by_text("has not come from the LMS").first).to_be_visible()
        teacher.on("dialog", lambda dialog: dialog.accept())
        press(teacher, "Untie from the LMS")
