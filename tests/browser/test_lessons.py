"""Every figure of every lesson, worked as a student would work it."""

import pytest
from playwright.sync_api import expect

from eigengrade.chapters.library import chapters

from .conftest import PHONE, fits, wait_for_figures

LESSONS = chapters()["unsupervised"].lessons
LONGER_THAN_A_REPLAY_MS = 10_000

# With every control at its last setting. These were computed apart from the figures' own code.
AT_THE_END = {
    "added-constant": ("Standard deviation of the result", "0.0001"),
    "cutting-noise": ("Spread removed", "93%"),
    "alarm-threshold": ("False alarms", "66 / 300"),
    "gaussian-shell": ("Nearest point", "7.3"),
    "two-shadows": ("Variance", "107.82"),
    "turning-line": ("Variance", "205.55"),
    "turning-grid": ("Their sum", "214.00"),
    "five-steps": ("Covariance", "0.00"),
    "signed-bars": ("Share of variance", "3.95%"),
    "four-subjects": ("Share of variance", "17.7%"),
    "two-moves": ("Along PC2", "3.63"),
    "arrests-biplot": ("Assault on PC1", "0.995"),
    "falling-points": ("Squared error", "1186.00"),
    "random-sketch": ("Squared error", "216.279"),
    "scree-cut": ("PVE of the last one kept", "4.3%"),
    "three-rules": ("Kaiser keeps", "14"),
    "rows-or-cells": ("Held-out rows", "0.54"),
    "changing-units": ("Angle of PC1", "45.00°"),
    "rounding-the-cloud": ("Correlation", "0.00"),
    "amplified-noise": ("Whitened", "60%"),
    "missing-weights": ("Fill at 183 cm", "72.0"),
    "round-by-round": ("Masked RMSE", "1.45"),
    "many-masks": ("Mean", "0.63"),
    "parabola": ("Sum of squares about it", "84"),
    "two-rings": ("First eigenvalue", "4.27"),
    "lloyd-steps": ("WSS", "30.1"),
    "elbow": ("WSS", "15.0"),
    "shapes": ("WSS of K-means", "224.0"),
    "merging": ("Merge height", "4.00"),
    "turning-branches": ("Height at which they join", "4.00"),
    "linkages": ("Cluster sizes", "8, 7, 4, 2, 2, 1"),
    "growing-radius": ("Core", "60"),
    "valleys": ("Noise", "3"),
    "em-steps": ("Log-likelihood", "−295.3"),
    "graph-width": ("Weight between the rings", "31.2%"),
    "shoppers": ("WSS", "8319.00"),
    "silhouettes": ("Mean silhouette", "0.44"),
    "nci60": ("ARI with complete linkage", "0.27"),
    "digit-maps": ("The same, in all 64 pixels", "96%"),
    "soft-neighbors": ("σ", "5.58"),
    "three-groups": ("Width of C ÷ A, in the data", "5.0"),
    "spiral": ("Path from end to end", "15.4"),
    "one-cut": ("Gain", "0.056"),
    "growing-tree": ("Training error", "0.0%"),
    "pruning": ("RSS", "110"),
}


@pytest.fixture
def read(demo, visit):
    """Opens a lesson with its clock stopped. Any error in the console fails the test."""
    errors = []

    def read(path, **options):
        page = visit(demo["students"][0], **options)
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.clock.install(time=0)
        page.clock.pause_at(3600)
        page.goto(f"/courses/{demo['course']}/lessons/{path}")
        wait_for_figures(page)
        return page

    yield read
    assert errors == []


def value(box, name):
    return box.locator(f".values dt:text-is('{name}') + dd")


def predict(box, options):
    radios, badges = box.locator(".option input"), box.locator(".outcome .mine")
    radios.first.press("ArrowDown")
    expect(badges.nth(1)).to_be_hidden()
    box.get_by_text("Was my prediction right?").press("Enter")
    mine = box.locator(".outcome p:has(.mine:visible)")
    expect(mine).to_have_class("right" if options[1].is_right else "wrong")


def set_to_last(control):
    match control.get_attribute("class"):
        case "slider":
            control.get_by_role("slider").press("End")
        case "choice":
            while not control.get_by_role("radio").last.is_checked():
                control.locator(":checked").press("ArrowRight")
        case "cycle":
            place, count = map(int, control.locator("span").inner_text().split(" / "))
            for _ in range(count - place):
                control.get_by_role("button").press("Enter")


def replay(box):
    control = box.locator(".controls > div").last
    ending = control.aria_snapshot()
    box.get_by_role("button", name="Replay").press("Enter")
    expect(box.locator(".replay")).to_have_text("Stop")
    assert control.aria_snapshot() != ending
    box.page.clock.run_for(LONGER_THAN_A_REPLAY_MS)
    expect(box.locator(".replay")).to_have_text("Replay")
    assert control.aria_snapshot() == ending


def test_every_figure_has_an_expected_value():
    figures = [key for lesson in LESSONS.values() for key in lesson.figures]
    assert sorted(figures) == sorted(AT_THE_END)


@pytest.mark.parametrize("lesson", [key for key in LESSONS if LESSONS[key].figures])
def test_each_figure_works_by_keyboard(lesson, read):
    page = read(f"{lesson}/", **PHONE)
    blocks = [b for s in LESSONS[lesson].outline for b in s.blocks if b.kind == "figure"]
    expect(page.locator(".predict")).to_have_count(len(LESSONS[lesson].figures))
    for block in blocks:
        box, (name, expected) = page.locator(f"#figure-{block.name}"), AT_THE_END[block.name]
        predict(box, block.options)
        page.emulate_media(reduced_motion="no-preference")
        for control in box.locator(".controls > div").all():
            set_to_last(control)
        expect(value(box, name)).to_have_text(expected)
        page.emulate_media(reduced_motion="reduce")  # Or every glide of the replay is drawn.
        replay(box)
        expect(value(box, name)).to_have_text(expected)
    assert fits(page)


def test_a_finger_drags_the_handle_and_not_the_page(read):
    page = read("pca-choosing-components/", **PHONE, reduced_motion="reduce")
    box = page.locator("#figure-scree-cut")
    box.locator(".handle:visible").first.scroll_into_view_if_needed()
    handle, scrolled = box.locator(".handle:visible").first.bounding_box(), page.evaluate("scrollY")
    x, y = handle["x"] + handle["width"] / 2, handle["y"] + handle["height"] / 2
    screen = page.context.new_cdp_session(page)
    for kind, points in [
        ("touchStart", [{"x": x, "y": y}]),
        ("touchMove", [{"x": x + 40, "y": y - 30}]),
        ("touchMove", [{"x": 360, "y": y - 40}]),
        ("touchEnd", []),
    ]:
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(value(box, "PVE of the last one kept")).to_have_text("4.3%")
    assert page.evaluate("scrollY") == scrolled
    box.get_by_role("button", name="One step back").tap()
    expect(value(box, "PVE of the last one kept")).to_have_text("8.9%")


@pytest.mark.parametrize(("motion", "pictures"), [("no-preference", 3), ("reduce", 1)])
def test_marks_glide_unless_motion_is_reduced(motion, pictures, read):
    box = read("pca-directions/", reduced_motion=motion).locator("#figure-five-steps")
    box.get_by_role("slider").press("End")
    seen = set()
    for _ in range(3):
        seen.add(box.locator(".panels").inner_html())
        box.page.clock.run_for(400)
    assert len(seen) == pictures


def test_a_self_check_explains_the_chosen_option_alone(read):
    check = read("kmeans/", locale="zh-TW", **PHONE).locator(".check").first
    expect(check.locator(".why:visible")).to_have_count(0)
    for verdict, sign in [("wrong", "✗"), ("right", "✓")]:
        check.locator(f".option:has(.{verdict})").first.tap()
        expect(check.locator(".why:visible")).to_contain_text(sign)


def test_a_link_from_a_mistake_lands_on_its_pitfall_opened(read):
    lesson, section = chapters()["unsupervised"].cleared_up_in["skip-centering"]
    page = read(f"{lesson}/?pitfall=skip-centering#{section}", **PHONE)
    expect(page.locator(".pitfalls [open]")).to_be_in_viewport()
    expect(page.locator(".pitfalls [open]")).to_contain_text("Centering is optional in PCA.")


def test_a_figure_that_did_not_load_can_be_tried_again(demo, visit):
    page = visit(demo["students"][0], **PHONE)
    page.route("**/lloyd-steps.json", lambda request: request.abort(), times=1)
    page.goto(f"/courses/{demo['course']}/lessons/kmeans/")
    figure = page.locator("figure[data-source*=lloyd-steps]")
    figure.get_by_role("button", name="Try again").click()
    wait_for_figures(page)
    expect(figure.locator("figcaption")).to_be_visible()


def test_a_block_is_edited_and_run_and_a_change_of_language_keeps_the_place(visit, student):
    page = visit(student, **PHONE)
    page.goto(f"/courses/{student['course']}/lessons/kmeans/")
    block = page.locator(".run").first
    original = block.locator(".output").inner_text()
    block.get_by_role("button", name="Edit and run").click()
    block.locator("textarea").fill("print(6 * 7)")
    block.get_by_role("button", name="Run", exact=True).dblclick()
    expect(block.locator(".output")).to_have_text("42")
    block.get_by_role("button", name="Back to the original").click()
    assert block.locator(".output").inner_text() == original

    page.locator(".check input").first.check()
    with page.expect_navigation():
        page.locator("#language button").evaluate("button => button.click()")
    expect(page.locator(".check input").first).to_be_checked()
    assert "#" in page.url
