import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from eigengrade.chapters.library import chapters, exercises, problems
from eigengrade.courses.models import Finding
from exercises.models import Exercise, Submission
from exercises.services import publish_exercises
from tests.grader.test_solutions import SOLUTIONS
from tests.support.sources import PCA, UNCENTERED, notebook, pca_that_first

WITH_PICTURES = [content.key for content in exercises().values() if content.caption]


def in_editor(person, query=""):
    return person.page(f"pca/{query}").context["editor"]


def pictures(response):
    return re.findall(r'<img src="(/(?:runs|submissions)/[^"]+)"', response.text)


def test_signing_in_leads_to_the_course(mei, client):
    assert client.get("/").url == "/login/?next=/"
    assert "do not match" in client.post("/login/", {"username": "mei", "password": "x"}).text
    page = client.post("/login/", {"username": "mei", "password": "open sesame"}, follow=True)
    assert "Your next step" in page.text


@pytest.mark.sqlite_only
@pytest.mark.parametrize("language", ["en", "zh-hant"])
def test_every_statement_renders_its_math(language, mei):
    for content in exercises().values():
        text = mei.page(f"{content.key}/", accept_language=language).text
        assert "<math" in text
        assert "$" not in text


def test_a_draft_is_kept_for_its_author(mei, jun):
    assert mei.press("draft", code="\n# 草稿\r\n").status_code == 204
    assert in_editor(mei)["code"] == "\n# 草稿\n"
    assert in_editor(jun)["code"] == in_editor(jun)["starter"]


def test_a_run_is_free(mei):
    assert "The data were not centered" in mei.press("run", code=UNCENTERED).text
    assert "The examples pass" in mei.press("run", code=PCA).text
    assert not Submission.objects.exists()
    assert not Finding.objects.exists()


def test_feedback_leads_with_the_mistake(mei):
    text = mei.press("submit", code=UNCENTERED).text
    order = ["The data were not centered", "Hint", "Input", "Your output", "A valid output"]
    assert sorted(order, key=text.index) == order


def test_a_repeated_press_is_one_submission_unless_the_code_changed(mei):
    for code in (UNCENTERED, UNCENTERED, PCA):
        assert mei.press("submit", code=code).status_code == 200
    assert Submission.objects.count() == 2


def test_an_upload_comes_back_as_source(mei):
    answer = mei.press("upload", file=SimpleUploadedFile("a.ipynb", notebook("x = 1")))
    assert answer.json()["code"] == "# %% [cell 1]\nx = 1\n"


@pytest.mark.parametrize(
    ("data", "words"),
    [(b"", "empty"), (b"\0", "not a text file"), (b"#" * 300_000, "256 KB")],
    ids=len,
)
def test_a_refusal_keeps_the_draft(data, words, mei):
    mei.press("draft", code=PCA)
    assert words in mei.press("upload", file=SimpleUploadedFile("a.py", data)).text
    assert words in mei.press("submit", code=data.decode()).text
    assert in_editor(mei)["code"] == PCA


@pytest.mark.sqlite_only
@pytest.mark.parametrize("slug", WITH_PICTURES)
def test_each_exercise_draws_both_outputs(slug, mei):
    wrong = (p.values[1] for p in SOLUTIONS if p.values[0] == slug and "mistake" in p.values[1])
    drawn = (pictures(mei.press("submit", slug, code=solution["code"])) for solution in wrong)
    yours, valid = map(mei.browser.get, next(filter(None, drawn)))  # A wrong shape gets none.
    assert ElementTree.fromstring(yours.content).tag.endswith("svg")
    assert yours["Content-Type"] == valid["Content-Type"] == "image/svg+xml"
    assert len(valid.content) > 3000


@pytest.mark.parametrize(
    "cells", ["np.zeros", "np.ones", "lambda s: np.full(s, -1e99)", "lambda s: np.full(s, 1e-320)"]
)
def test_nonsense_can_still_be_shown(cells, mei):
    for slug, result in {
        "pca": "fill((args[1], args[0].shape[1])), fill((len(args[0]), args[1])), fill(args[1])",
        "hierarchical": "fill((len(args[0]) - 1, 4))",
        "kmeans-lloyd": "fill(len(args[0])), fill(args[1].shape)",
    }.items():
        name = exercises()[f"unsupervised/{slug}"].exercise.function
        code = f"import numpy as np\nfill = {cells}\n{name} = lambda *args: ({result})"
        assert mei.browser.get(pictures(mei.press("submit", slug, code=code))[0]).status_code == 200


def test_a_students_text_stays_text(mei, instructor):
    markup = "</script><img src=x>"
    mei.user.name = markup
    mei.user.save()
    code = f"open({markup!r})\n" + pca_that_first(
        f"print({markup!r})", f"raise OSError({markup!r})"
    )
    pages = [mei.press("run", code=code), mei.press("submit", code=code), mei.page("pca/")]
    pages.append(instructor.browser.get(f"/submissions/{Submission.objects.get().id}/"))
    for page in pages:
        assert "&lt;img src=x&gt;" in page.text
        assert "<img src=x>" not in page.text


def test_nobody_else_sees_my_work(mei, jun, outsider):
    shown = pictures(mei.press("submit", code=UNCENTERED)) + pictures(
        mei.press("run", code=UNCENTERED)
    )
    submission = Submission.objects.get().id
    for url in [*shown, f"/submissions/{submission}/", f"/submissions/{submission}/result/"]:
        codes = [
            c.get(url).status_code for c in (mei.browser, jun.browser, outsider.browser, Client())
        ]
        assert codes == [200, 404, 404, 302]
    assert in_editor(mei, f"?from={submission}")["earlier"] == UNCENTERED
    assert in_editor(jun, f"?from={submission}")["earlier"] is None
    assert outsider.browser.get(f"/courses/{mei.course.id}/exercises/pca/").status_code == 404


def test_a_press_needs_the_csrf_token(mei):
    route = f"/courses/{mei.course.id}/exercises/pca/submit/"
    assert mei.browser.post(route, {"code": PCA}, HTTP_X_CSRFTOKEN="").status_code == 403


def test_history_is_paged(mei):
    for _ in range(11):
        mei.submit("pca = 1")
    assert [mei.page(f"pca/history/?page={n}").text.count("<li>") for n in (1, 2)] == [10, 1]


def test_work_outlives_its_exercise(mei, monkeypatch):
    report = mei.submit(UNCENTERED)
    for held in (exercises(), problems()):
        monkeypatch.delitem(held, "unsupervised/pca")
    emptied = replace(chapters()["unsupervised"], topics=[])
    monkeypatch.setitem(chapters(), "unsupervised", emptied)
    publish_exercises(chapters().values())
    assert Exercise.objects.get(key="pca").retired
    assert mei.page("pca/").status_code == 404
    assert mei.read(report).json()["mistakes"] == ["not-centered"]
    assert "no longer offered" in mei.browser.get(f"/submissions/{report['id']}/").text


def test_a_title_with_math_is_rendered_wherever_it_is_shown(mei, instructor, assign):
    assignment = assign("covariance")
    code = "import numpy as np\ncovariance = lambda X: np.atleast_2d(np.cov(X.T, ddof=0))"
    *_, last = [mei.submit(code, "covariance", to=assignment) for _ in range(3)]
    assert "$n$" in last["feedback"][0]["title"]
    staff = (instructor.visit(path) for path in ("insight/", mei.cell(assignment)))
    for page in (mei.page("covariance/"), *staff):
        assert re.search("The sums are divided by <span[^>]*><math", page.text)
        assert "$n$" not in page.text


def next_after(person, slug, **fields):
    code = next(
        solution["code"]
        for exercise, solution in (p.values for p in SOLUTIONS)
        if exercise == slug and solution.get("right")
    )
    page = person.press("submit", slug, code=code, **fields).text
    assert "Passed. Well done!" in page
    onward = person.browser.get(re.search(r'href="([^"]+/next/[^"]+)"', page)[1]).url
    return onward.removeprefix(f"/courses/{person.course.id}/")


def test_next_stays_in_the_assignment(mei, assign):
    exam = assign("pca", "pve", "silhouette", max_attempts=2)
    to = {"assignment": exam.id}
    assert next_after(mei, "pca", **to) == f"exercises/pve/?assignment={exam.id}"
    assert next_after(mei, "pve", **to) == f"exercises/silhouette/?assignment={exam.id}"
    assert next_after(mei, "silhouette", **to) == "cards/review/"


def test_next_goes_onward_after_practice(mei):
    assert next_after(mei, "pca") == "lessons/pca-loadings-biplot/"


def test_indices_do_not_look_like_data(mei):
    assert '<th scope="row">[0]</th>' in mei.page("pca/").text
