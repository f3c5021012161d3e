"""The provider is on another site than ours, so cookies and the CSP act as they really do."""

import re

from playwright.sync_api import expect, sync_playwright

from tests.browser.conftest import CHROMIUMS, PATIENCE_MS, PHONE, follow, press
from tests.support.programs import program
from tests.support.service import Service

_ELSEWHERE = re.compile(r"^(?!http://(localhost|127\.0\.0\.1):)")  # The mock's style sheet.


def choose(page, subject):
    page.get_by_placeholder("sub").fill(subject)
    press(page, "Authorize")


def test_a_student_links_a_school_account_and_signs_in_with_it(running_school, tmp_path):
    browser = program(*CHROMIUMS)
    settings = {f"EIGENGRADE_SSO_{name}": text for name, text in running_school.settings.items()}
    running_school.enroll("b01")
    with Service(tmp_path, **settings) as service, sync_playwright() as playwright:
        [student] = service.start().demo(students=1)["students"]
        chromium = playwright.chromium.launch(executable_path=browser)
        page = chromium.new_page(base_url=service.url, **PHONE)
        page.set_default_timeout(PATIENCE_MS)
        page.route(_ELSEWHERE, lambda route: route.abort())
        page.goto("/account/")
        page.fill("[name=username]", student["username"])
        page.fill("[name=password]", student["password"])
        press(page, "Sign in")
        follow(page, "Link your school account")
        page.get_by_label("Your password").fill(student["password"])
        page.get_by_role("button", name="Continue").click()
        choose(page, "b01")
        expect(page.get_by_text("You can now sign in as b01@example.edu.")).to_be_visible()

        press(page, "Sign out")
        page.goto("/account/")
        follow(page, "Sign in with Campus")
        choose(page, "b01")
        expect(page).to_have_url(f"{service.url}/account/")
        expect(page.locator("main")).to_contain_text(student["username"])
