import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.programs import program
from tests.support.service import Service

PATIENCE_MS = 90_000  # Only a failure, or a very busy machine, takes this long.
expect.set_options(timeout=PATIENCE_MS)

# The first does not draw a window around each page, which halves its cost.
CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")
PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True}


@pytest.fixture(scope="package")
def service(tmp_path_factory, chromium):
    """It asks for Chromium so that nothing is started for tests that will skip."""
    with Service(tmp_path_factory.mktemp("browser")) as service:
        yield service.start()


@pytest.fixture(scope="module")
def demo(service):
    """One course, for tests that do not get in each other's way."""
    return service.demo(students=1)


@pytest.fixture(scope="package")
def unused_students(service):
    demo = service.demo(students=50)
    return [account | {"course": demo["course"]} for account in demo["students"]]


@pytest.fixture
def student(unused_students):
    """An account with no work yet, and its `course`, which other tests share."""
    return unused_students.pop()


@pytest.fixture(scope="package")  # No longer: Django refuses queries while its event loop runs.
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program(*CHROMIUMS))


@pytest.fixture
def visit(service, chromium):
    """Opens a new browser, signed in if given an account. A script or CSP error fails the test."""
    errors, contexts = [], []

    def visit(account=None, **options):
        contexts.append(chromium.new_context(base_url=service.url, **options))
        contexts[-1].set_default_timeout(PATIENCE_MS)
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda m: "Content Security" in m.text and errors.append(m.text))
        page.goto("/")
        if account:
            page.fill("[name=username]", account["username"])
            page.fill("[name=password]", account["password"])
            with page.expect_navigation():
                page.keyboard.press("Enter")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert errors == []


def write(page, code):
    page.click(".ace_content")
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(code)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def wait_for_figures(page):
    """The server works a figure out on first use, which can take seconds."""
    expect(page.locator("figure[data-source]:empty")).to_have_count(0)


def press(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).first.click()
    assert fits(page), page.url


def follow(page, name):
    press(page, name, "link")


def pick(page, kind, key, points="10"):
    """In the form of an assignment."""
    page.check(f".offered [data-kind={kind}][data-key={key}] [type=checkbox]")
    page.fill(f"[name='{kind}:{key}']", points)
