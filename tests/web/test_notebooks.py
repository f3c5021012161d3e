"""Starter notebooks, a notebook's token, and one upload for a whole assignment."""

import json

import nbformat
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from eigengrade.chapters.library import exercises
from eigengrade.formats.notebooks import blocks_of
from exercises.models import Submission
from tests.support.labs import filled_in
from tests.support.sources import PCA

CENTERED = "# [lab heights] centered\ncentered = people - people.mean()"


@pytest.fixture
def homework(assign, lab):
    made = assign("pca", "pve", "covariance", max_attempts=2)
    made.items.create(kind="lab", key=lab, points=10, position=3)
    return made


def upload(who, assignment, data, name="hw.ipynb"):
    route = f"/api/v1/courses/{who.course.id}/assignments/{assignment.pk}/submissions/?wait=5"
    return who.api.post(route, {"file": SimpleUploadedFile(name, data)})


def connect(course):
    offer = Client().post(f"/api/v1/courses/{course.id}/notebook/connections/").json()
    return offer["code"], Client(headers={"Authorization": f"Bearer {offer['token']}"})


@pytest.mark.parametrize("route", ["exercises/pca/notebook/", "labs/usarrests-pca/notebook/"])
def test_a_starter_is_a_valid_notebook_in_the_readers_language_with_no_secret(mei, route):
    response = mei.api.get(
        f"/api/v1/courses/{mei.course.id}/{route}", headers={"Accept-Language": "zh-TW"}
    )
    nbformat.validate(notebook := nbformat.reads(response.text, 4))
    assert "主成分" in notebook.cells[2].source
    assert not any(str(secret) in response.text for secret in (mei.token, *mei.course.seeds))


def test_no_starter_counts_as_work():
    for content in exercises().values():
        assert not content.is_begun_in(f"x = 1\n{content.starter}\n\nprint(x)"), content.key
        assert content.is_begun_in(f"{content.starter}\ndef {content.exercise.function}():\n    0")


def test_one_upload_grades_what_the_notebook_has_work_on_and_keeps_the_file(
    mei, jun, assistant, homework
):
    starter = mei.fetch(f"assignments/{homework.pk}/notebook/").content
    assert upload(mei, homework, starter).json()["error"]["code"] == "nothing_begun"
    notebook = json.loads(filled_in(starter, PCA, CENTERED))
    notebook["cells"][-1]["source"] = "submit()"
    hostile = {"text/html": "<script>alert(1)</script>", "text/plain": "<i>plain</i>"}
    notebook["cells"][-1]["outputs"] = [
        {"data": hostile},
        {"data": {"image/png": 'AAAA" onload="x'}},
    ]
    notebook["cells"].append({"cell_type": "markdown", "source": "**Mine** <img src=x onerror=x>"})
    for _ in range(2):  # The second time spends no attempt.
        results = upload(mei, homework, json.dumps(notebook).encode()).json()["results"]
        told = {
            each["slug"]: each["submission"] and each["submission"]["status"] for each in results
        }
        assert told == {"pca": "passed", "pve": None, "covariance": None, "heights": "passed"}
    assert Submission.objects.count() == 2
    assert "_eigengrade" not in results[0]["submission"]["code"]
    assert not any(step["errors"] for step in results[3]["submission"]["steps"])

    kept = mei.enrollment.attachments.get()
    assert f"/attachments/{kept.pk}/" in assistant.result(results[0]["submission"])
    page = assistant.browser.get(f"/attachments/{kept.pk}/").text
    assert "<strong>Mine</strong> &lt;img" in page
    assert "&lt;i&gt;plain" in page
    assert not any(mark in page for mark in ("alert(1)", '" onload', "_eigengrade"))
    download = assistant.browser.get(f"/attachments/{kept.pk}/file/")
    assert (json.loads(download.content), download["Content-Disposition"][:10]) == (
        notebook,
        "attachment",
    )
    assert jun.browser.get(f"/attachments/{kept.pk}/").status_code == 404


def test_the_page_hands_in_only_what_is_ticked_and_one_refusal_stops_nothing(mei, homework):
    def send(text, *problems):
        file = SimpleUploadedFile("hw.py", f"{PCA}\n{CENTERED}\n# {text}".encode())
        page = mei.send(f"assignments/{homework.pk}/notebook/", file=file, problems=problems).url
        return mei.browser.get(page).text

    send(1, "pca"), send(2, "pca")
    assert "used all your attempts" in send(3, "pca", "heights")
    assert sorted(work.slug for work in Submission.objects.all()) == ["heights", "pca", "pca"]


def test_a_notebook_may_hold_more_problems_than_a_student_may_queue(
    mei, homework, settings, lost_wakes
):
    settings.MOST_QUEUED = 1
    route = f"/api/v1/courses/{mei.course.id}/assignments/{homework.pk}/submissions/"
    for text, count in ((1, 2), (2, 2)):
        mei.api.post(
            route, {"file": SimpleUploadedFile("a.py", f"{PCA}\n{CENTERED}#{text}".encode())}
        )
        assert Submission.objects.count() == count


def test_a_token_works_once_approved_for_one_course_and_eight_hours(
    clock, mei, outsider, new_course
):
    route = f"/api/v1/courses/{mei.course.id}/notebook/"
    other = new_course("Other")
    other.enrollments.create(user=mei.user, name="mei")
    code, notebook = connect(mei.course)
    assert "No notebook" in outsider.browser.post("/connect/", {"code": code}).text
    assert notebook.get(route).status_code == 401
    mei.browser.post("/connect/", {"code": f" {code.lower().replace('-', '－')}"})
    assert notebook.get(route).json() == {"name": "mei"}
    assert "No notebook" in mei.browser.post("/connect/", {"code": code}).text
    elsewhere = (f"courses/{other.id}/notebook/", f"courses/{mei.course.id}/grades/", "me/")
    assert {notebook.get(f"/api/v1/{path}").status_code for path in elsewhere} == {401}
    clock.advance(hours=8, seconds=1)
    assert notebook.get(route).status_code == 401


def test_a_code_expires_and_cannot_be_guessed(clock, mei):
    code, _notebook = connect(mei.course)
    clock.advance(minutes=11)
    answers = [mei.browser.post("/connect/", {"code": code}).text for _ in range(41)]
    assert ("No notebook" in answers[0], "Too many tries" in answers[-1]) == (True, True)


def test_staffs_token_reads_nobodys_work(mei, instructor):
    code, notebook = connect(mei.course)
    instructor.browser.post("/connect/", {"code": code})
    route = f"/api/v1/courses/{mei.course.id}/notebook/results/{mei.submit(PCA)['id']}/"
    assert notebook.get(route).status_code == 404


KEYS = [
    "cells",
    "source",
    "outputs",
    "data",
    "text",
    "ename",
    "attachments",
    "image/png",
    "text/plain",
]
ANYTHING = st.recursive(
    st.none() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=12,
)


@given(st.lists(ANYTHING, max_size=3))
def test_any_json_is_shown_as_text_or_images(cells):
    for block in blocks_of(json.dumps({"cells": cells}).encode()):
        assert "\0" not in block.text
        assert block.kind != "image" or block.text.startswith("data:image/png;base64,")
