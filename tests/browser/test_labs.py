"""A lab is done in the browser, and marked by keyboard."""

from playwright.sync_api import expect

from tests.support.labs import ARRESTS, cells_of

from .conftest import PHONE, fits, follow, pick, press

PROSE = '第一主成分是犯罪率。\nIt has """ in it, and $\\frac12$ \\'


def fill(page, place, code):
    page.locator(".lab-step .ace_content").nth(place).click()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(code)


def set_lab(page, course):
    page.goto(f"/courses/{course}/assignments/new/")
    page.fill("[name=title]", "Lab 1")
    page.check("[name=is_published]")
    pick(page, "lab", "usarrests-pca", "13")
    press(page, "Save")


def test_a_lab_from_the_first_cell_to_the_released_mark(visit, demo):
    teacher, student = visit(demo["instructor"]), visit(demo["students"][0], **PHONE)
    set_lab(teacher, demo["course"])
    follow(student, "Labs")
    student.get_by_text("principal components of USArrests").click()
    cells = [cell.partition("\n")[2] for cell in cells_of(ARRESTS)]
    for place, code in enumerate(cells[:-1]):
        fill(student, place, code)
    fill(student, 1, "scaled = (arrests - arrests.mean()).values")
    student.fill(".lab-step > textarea", PROSE)
    student.click("#run")
    expect(student.locator("[data-step=scaled]")).to_contain_text("centered, but not scaled")
    expect(student.locator("[data-step=biplot] img")).to_be_visible()
    assert fits(student)

    fill(student, 1, cells[1])
    expect(student.locator("#draft-state")).to_have_text("Draft saved")
    student.reload()
    expect(student.locator(".lab-step > textarea")).to_have_value(PROSE)
    student.dblclick("#submit")
    expect(student.locator(".verdict")).to_contain_text("Every checked step is right")
    expect(student.locator("#history li a[href*=submissions]")).to_have_count(1)

    follow(teacher, "Marking")
    for key in "112":
        press(teacher, "Mark")
        teacher.keyboard.press(key)
        teacher.keyboard.press("c")
        teacher.keyboard.type("Step 1 is fine")
        with teacher.expect_navigation():
            teacher.keyboard.press("Control+Enter")
    press(teacher, "Release marks and comments")
    follow(student, "Marks and comments →")
    expect(student.locator(".out-of")).to_contain_text("12 / 13")
    expect(student.locator("main")).to_contain_text("Step 1 is fine")
    expect(student.locator("main")).to_contain_text("第一主成分是犯罪率")
    assert fits(student)
