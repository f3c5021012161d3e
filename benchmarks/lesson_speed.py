"""What each lesson costs the server, and what a first visit to it transfers.

Run with `make bench-lessons`. It needs Chromium. A figure's data are computed once in each
process, which takes up to 4 s and is not counted.
"""

import http.client
import tempfile
from collections import defaultdict
from itertools import product
from statistics import median

from playwright.sync_api import sync_playwright

from eigengrade.chapters.library import chapters
from grader.reports.messages import LANGUAGES
from tests.support.programs import program
from tests.support.service import Service

from .measuring import timed

MOST_OF_BARE, MOST_KB, ROUNDS = 3, 300, 50
PAGES = list(product(chapters()["unsupervised"].lessons, LANGUAGES))


def signed_in(browser, service, account):
    page = browser.new_page(base_url=service.url)
    page.goto("/")
    page.fill("[name=username]", account["username"])
    page.fill("[name=password]", account["password"])
    with page.expect_navigation():
        page.keyboard.press("Enter")
    return page.context.storage_state()


def kilobytes(browser, state, url, language):
    """With an empty cache: headers and bodies of all that the page asks for, but the math font."""
    with browser.new_context(storage_state=state, locale=language) as context:
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request))
        page.goto(url)
        page.locator("figure:empty").first.wait_for(state="detached", timeout=90_000)
        assert all(request.response().ok for request in requests)
        sizes = [request.sizes() for request in requests if request.resource_type != "font"]
    return sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes) / 1000


def fetch(connection, path, headers):
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    response.read()
    assert response.status == 200


def milliseconds(service, account, state, lessons):
    """The medians of a bare request and of each page, taken in turn."""
    connection, times = http.client.HTTPConnection("127.0.0.1", service.port), defaultdict(list)
    cookies = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in state["cookies"])
    token = {"Authorization": f"Bearer {account['token']}"}
    for _, (key, language) in product(range(ROUNDS), PAGES):
        headers = {"Cookie": cookies, "Accept-Language": language}
        times["bare"].append(timed(fetch, connection, "/api/v1/me/", token)[1])
        times[key, language].append(timed(fetch, connection, f"{lessons}{key}/", headers)[1])
    return {page: median(taken) for page, taken in times.items()}


def main():
    with tempfile.TemporaryDirectory() as folder, Service(folder) as service:
        demo = service.start().demo(students=1)
        [account], lessons = demo["students"], f"/courses/{demo['course']}/lessons/"
        with sync_playwright() as playwright:
            path = program("chromium", "chromium-browser")
            browser = playwright.chromium.launch(executable_path=path)
            state = signed_in(browser, service, account)
            kb = {
                (key, language): kilobytes(
                    browser, state, f"{service.url}{lessons}{key}/", language
                )
                for key, language in PAGES
            }
        ms = milliseconds(service, account, state, lessons)
    bare = ms.pop("bare")
    for page in PAGES:
        print(f"{' '.join(page):<36}{ms[page]:5.1f} ms {kb[page]:5.0f} KB")
    of_bare, heaviest = max(ms.values()) / bare, max(kb.values())
    print(f"slowest: {of_bare:.2f} times a bare request of {bare:.1f} ms")
    print(f"heaviest: {heaviest:.0f} KB beside the math font")
    print(f"targets: at most {MOST_OF_BARE} times, and under {MOST_KB} KB")


if __name__ == "__main__":
    main()
