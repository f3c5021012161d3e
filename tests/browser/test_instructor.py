import csv

import pytest
from playwright.sync_api import expect

from tests.support.service import eigengrade
from tests.support.sources import UNCENTERED

from .conftest import PHONE, follow, pick, press, write

ROSTER = "學號,姓名,班別\n" + "".join(f"{n:06},範例 {n},{'AB'[n % 2]}\n" for n in range(300))
PASSWORD = "correct horse"


def download(page, control):
    with page.expect_download() as started:
        control.click()
    with started.value.path().open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def choose_password(page, link, button):
    page.goto(link)
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    press(page, button)


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
def test_a_class_from_the_first_administrator_to_the_marks(screen, service, visit):
    root, teacher = f"root{len(screen)}", f"lin{len(screen)}"
    arguments = ("createsuperuser", "--no-input", "--username", root, "--email", "a@example.org")
    eigengrade(*arguments, DJANGO_SUPERUSER_PASSWORD=PASSWORD, **service.settings)
    page = visit({"username": root, "password": PASSWORD}, **screen)
    follow(page, "Accounts")
    follow(page, "New account")
    page.get_by_label("Username").fill(teacher)
    press(page, "Save")
    link = page.inner_text(".secret")

    page = visit(**screen)
    choose_password(page, link, "Save")
    follow(page, "New course")
    page.get_by_label("Title").fill("統計學習")
    press(page, "Save")
    follow(page, "Import a roster")
    file = {"name": "名單.csv", "mimeType": "text/csv", "buffer": ROSTER.encode()}
    page.set_input_files("[type=file]", file)
    press(page, "Preview")
    press(page, "Import")
    links = download(page, page.locator("button[value=csv]"))
    assert len(links) == 300
    follow(page, "Assignments")
    follow(page, "New assignment")
    for label, value in [("Title", "HW1"), ("Attempts", "3")]:
        page.get_by_label(label).first.fill(value)
    pick(page, "exercise", "pca")
    page.get_by_label("Published").check()
    press(page, "Save")

    student = visit(**screen)
    choose_password(student, links[len(screen)]["link"], "Join")
    follow(student, "Continue →")
    for left in (2, 1, 0):
        write(student, f"{UNCENTERED}\n# {left}")
        student.click("#submit")
        expect(student.locator("#destinations")).to_contain_text(f"Attempts left: {left}")

    follow(page, "Insight")
    expect(page.locator(".ranking")).to_contain_text("Centering is optional")
    expect(page.locator("ul.roll > li", has_text=f"範例 {len(screen)}")).to_contain_text("× 3")
    follow(page, "Gradebook")
    page.click("tbody .mark.zero")
    follow(page, "Grant an extension")
    page.get_by_label("Extra attempts").fill("1")
    press(page, "Grant an extension")
    write(student, f"{UNCENTERED}\n# once more")
    student.click("#submit")
    expect(student.locator("#history > ol > li")).to_have_count(4)

    follow(page, "Gradebook")
    follow(page, "Regrade")
    press(page, "Preview")
    press(page, "Apply")
    follow(page, "Gradebook")
    page.click("tbody .mark.zero")
    page.get_by_label("Points").fill("6.5")
    page.get_by_label("Reason").fill("Right but for the centering")
    press(page, "Save")
    follow(page, "Gradebook")
    marks = download(page, page.get_by_role("link", name="CSV"))
    assert (len(marks), marks[len(screen)]["total [%]"]) == (300, "65.00")
