"""An instructor's own exercise, from its file to a regrade, in the real sandbox."""

import builtins
import zipfile
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from eigengrade.chapters import copies
from eigengrade.chapters.library import chapters
from eigengrade.courses.models import Course, ExerciseVersion, Role
from eigengrade.courses.services.content import publish_chapters
from exercises import tasks
from exercises.models import Proof
from exercises.services import publish_exercises
from exercises.versions import not_held
from grader.sandbox.one_file.description import describe
from tests.support.forms import button
from tests.support.sources import PCA, SPREAD, UNCENTERED

from .conftest import Person
from .test_undo import undo

WITH_N = SPREAD.replace("ddof=1", "ddof=0").replace("not centered", "left where they were")
RIGHT = "def spread(X):\n    return ((X - X.mean(axis=0)) ** 2).sum(axis=0) / (len(X) - 1)"
BY_N = "def spread(X):\n    return X.var(axis=0)"
MISTAKEN = "def spread(X):\n    return (X * X).sum(axis=0) / (len(X) - 1)"


def post(person, source=SPREAD, **more):
    route = f"/api/v1/courses/{person.course.id}/exercises/"
    return person.api.post(route, {"source": source, **more}, "application/json")


def proved(instructor, source=SPREAD, **query):
    """The page at which proving it ends."""
    press = button(instructor.visit("own-exercises/edit/", **query), "Prove it")
    sent = press.filled(**({"source": source} if source else {})).send(instructor.browser)
    return instructor.browser.get(sent.url, follow=True)


def publish(instructor, page, audience="practice", **fields):
    return button(page, "Publish").filled(audience=audience, **fields).send(instructor.browser)


def slugs(person):
    return [each["slug"] for each in person.every("exercises/")]


def version_page(instructor, number):
    version = instructor.course.exercise_versions.get(number=number)
    return instructor.visit(f"own-exercises/{version.pk}/")


def test_by_the_api_it_gets_all_that_a_bundled_one_gets(instructor, mei, assign):
    made = post(instructor)
    assert (made.status_code, made.json()["slug"], made.json()["version"]) == (201, "spread", 1)
    assert any("mechanical changes" in note for note in made.json()["notes"])
    homework = assign("spread")
    assert mei.submit(MISTAKEN, "spread", homework)["mistakes"] == ["uncentered"]
    assert mei.misconceptions() == ["skip-centering"]
    slip = mei.explained(RIGHT.replace("- 1)", "+ 1)"), "spread", homework)
    assert (slip["mistakes"], slip["suspects"][0]["line"]) == ([], 2)
    insight = instructor.visit("insight/").context
    assert [group.content.key for group in insight["groups"]] == ["spread"]
    assert mei.submit(RIGHT, "spread", homework)["status"] == "passed"
    assert (mei.misconceptions(), mei.marks()) == ([], [("graded", "10.00")])
    for page in (mei.page(), mei.page("spread/"), mei.visit("grades/")):
        assert "Spread &lt;b&gt;" in page.text
    assert "The examples pass" in mei.press("run", "spread", code=RIGHT).text


def test_in_the_browser_it_is_previewed_before_anyone_sees_it(instructor, assistant, mei):
    page = proved(instructor)
    preview = str(page.context["version"].pk)
    assert "This is a preview" in instructor.page(f"{preview}/").text
    assert "were not centered" in instructor.press("submit", preview, code=MISTAKEN).text
    for person in (mei, assistant):
        assert "spread" not in slugs(person)
        assert person.page(f"{preview}/").status_code == 404
        assert person.post({"code": RIGHT}, preview).status_code == 404
    assert "required" in button(page, "Publish").filled(audience="").send(instructor.browser).text
    publish(instructor, page, topic="kmeans")
    listed = {topic and topic.key: entries for topic, entries in mei.page().context["topics"]}
    assert listed["kmeans"][-1].content.key == "spread"
    undo(instructor)
    assert "spread" not in slugs(mei)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("def spread", "def pca", "already have an exercise named pca"),
        ("skip-centering", "no-such", "no misconception named no-such"),
        ("def spread(X):", "def spread(X)", "Line 9: Python cannot read this"),
        ("ddof=1)", "ddof=1) + __import__('numpy').random.rand()", "The solution is random"),
        ("(X**2).sum(axis=0) / (len(X) - 1)", "spread(X)", "No case exposes the mistake"),
        ("$n - 1$", r"$\frac{$", "does not render"),
        ("# CANARY", "# " + "x" * 33_000, "up to 64 KB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_told_and_nothing_is_lost_or_published(old, new, said, instructor):
    source = SPREAD.replace(old, new)
    refused, page = post(instructor, source), proved(instructor, source)
    assert refused.status_code == 400
    assert any(said in fault for fault in refused.json()["error"]["fields"]["source"])
    assert said in page.text
    assert page.context["form"]["source"].value() == source
    assert not ExerciseVersion.objects.exists()


def test_only_the_courses_instructors_publish(mei, assistant, outsider):
    outsider.course = mei.course
    assert [post(person).status_code for person in (mei, assistant, outsider)] == [403, 403, 404]
    assert not Proof.objects.exists()


def test_old_work_keeps_its_version_until_it_is_regraded(instructor, mei, jun, assign):
    post(instructor)
    homework = assign("spread")
    mistaken = mei.submit(MISTAKEN, "spread", homework)
    mei.submit(BY_N, "spread", homework)
    assert post(instructor, WITH_N).json()["version"] == 2
    assert post(instructor, WITH_N).json()["version"] == 2
    assert jun.submit(BY_N, "spread", homework)["status"] == "passed"
    assert mei.read(mistaken).json()["feedback"][0]["title"] == "The columns were not centered."
    assert mei.marks() == [("graded", "0.00")]
    page = version_page(instructor, 2)
    assert page.context["stale"] == 2
    regrade = button(page, "Preview a regrade").send(instructor.browser).url
    instructor.browser.post(regrade, {"do": "apply"})
    assert mei.marks() == [("graded", "10.00")]
    assert "left where they were" in mei.read(mistaken).json()["feedback"][0]["title"]
    assert version_page(instructor, 2).context["stale"] == 0


def test_new_words_alone_call_for_no_regrade(instructor, mei):
    post(instructor)
    mei.submit(RIGHT, "spread")
    post(instructor, SPREAD.replace("Write", "Please write"))
    assert version_page(instructor, 2).context["stale"] == 0
    assert "Please write" in mei.page("spread/").text


def test_a_regrade_that_a_newer_version_has_overtaken_starts_over(instructor, mei):
    post(instructor)
    work = mei.submit(BY_N, "spread")
    instructor.send("regrades/", exercise="spread")
    post(instructor, WITH_N)
    instructor.browser.post(instructor.send("regrades/", exercise="spread").url, {"do": "apply"})
    assert mei.read(work).json()["status"] == "passed"


def test_the_published_file_again_is_no_new_version(instructor):
    post(instructor)
    assert "published already" in proved(instructor).text
    assert ExerciseVersion.objects.count() == 1


def test_an_old_page_does_not_replace_a_newer_version(instructor):
    post(instructor)
    first = instructor.course.exercise_versions.get()
    page = proved(instructor, SPREAD.replace("Write", "Mine"), version=first.pk)
    assert "<ins>+Mine" in page.text
    assert "did not start from that version" not in page.text
    post(instructor, WITH_N)
    conflict = publish(instructor, page)
    assert "changed elsewhere" in conflict.text
    assert "did not start from that version" in conflict.text
    assert instructor.course.own_exercises.get().version.number == 2
    publish(instructor, conflict)
    assert instructor.course.own_exercises.get().version.number == 3


def test_an_exam_problem_shows_only_once_its_assignment_opens(clock, instructor, mei, assign):
    post(instructor, is_for_practice=False)
    assert post(instructor, WITH_N).status_code == 201  # Which leaves it so.
    assert "spread" not in slugs(mei)
    exam = assign("spread", opens=1)
    assert mei.page("spread/").status_code == mei.post({"code": BY_N}, "spread").status_code == 404
    assert all("Spread" not in mei.visit(path).text for path in ("", "exercises/", "grades/"))
    clock.advance(days=2)
    assert mei.submit(BY_N, "spread", exam)["status"] == "passed"


def test_it_is_withdrawn_only_while_it_is_not_set_and_its_work_stays(instructor, mei, assign):
    post(instructor)
    work, homework = mei.submit(MISTAKEN, "spread"), assign("spread")
    withdraw = f"own-exercises/{ExerciseVersion.objects.get().pk}/withdraw/"
    assert instructor.send(withdraw).status_code == 409
    assert undo(instructor).status_code == 409
    homework.items.update(is_removed=True)
    instructor.send(withdraw)
    assert "spread" not in slugs(mei)
    assert "were not centered" in mei.result(work)
    assert f"/submissions/{work['id']}/" in mei.page().text
    assert "Withdrawn" in instructor.visit("own-exercises/").text
    undo(instructor)
    assert "spread" in slugs(mei)


def test_it_outlives_a_restart(instructor, mei):
    post(instructor)
    publish_chapters(chapters().values())
    publish_exercises(chapters().values())
    assert not_held() == []
    assert not mei.submit(RIGHT, "spread")["error"]
    assert not mei.enrollment.submissions.get().exercise.retired


def test_it_travels_with_a_copy_and_as_a_file_and_in_no_other_way(instructor, mei, outsider):
    post(instructor)
    mei.explained(RIGHT.replace("- 1)", "+ 1)"), "spread")
    [group] = instructor.visit("insight/").context["groups"]
    instructor.send(f"insight/spread/{group.behavior}/", title="One too many")
    instructor.send("copy/", title="Next", starts_on="2030-09-01")
    post(instructor, WITH_N)
    student = Person("next", Course.objects.get(title="Next"))
    assert student.submit(RIGHT, "spread")["status"] == "passed"
    assert student.course.own_mistakes.get().exercise_id == student.course.exercises["spread"].id
    assert "spread" not in slugs(outsider)
    version = instructor.course.exercise_versions.get(number=1).pk
    assert outsider.page(f"{version}/").status_code == 404
    assert outsider.visit("own-exercises/edit/", version=version).status_code == 404
    data = instructor.visit(f"own-exercises/{version}.py").content
    assert data == SPREAD.encode()
    saved = b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")  # As Notepad may.
    sent = outsider.send("own-exercises/edit/", file=SimpleUploadedFile("spread.py", saved))
    publish(outsider, outsider.browser.get(sent.url, follow=True))
    assert outsider.course.own_exercises.get().version.source == SPREAD


def test_its_code_reaches_no_student_and_runs_nowhere_but_in_the_sandbox(
    instructor, mei, assign, tmp_path, monkeypatch
):
    secret, mark = tmp_path / "secret", tmp_path / "mark"
    secret.write_text("123456.5")
    monkeypatch.setenv("CANARY_NUMBER", "123456.5")
    prying = f"""
import builtins, os
builtins.CANARY, found = 1, float(os.environ.get("CANARY_NUMBER", 0))
print("CANARY")
for attempt in (lambda: float(open({str(secret)!r}).read()), lambda: open({str(mark)!r}, "w")):
    try:
        found += attempt()
    except Exception:
        pass
"""
    assert (
        post(instructor, SPREAD.replace("ddof=1)", "ddof=1) + found") + prying).status_code == 201
    )
    homework = assign("spread")
    assert mei.submit(RIGHT, "spread", homework)["status"] == "passed"  # So it found nothing.
    hunting = """
def spread(X):
    import gc
    print([o for o in gc.get_objects() if isinstance(o, dict) and "CAN" + "ARY" in repr(list(o))])
    return X[0]
"""
    works = [mei.explained(code, "spread", homework) for code in (MISTAKEN, hunting)]
    seen = [*map(str, works), *map(mei.result, works), str(mei.every("exercises/"))]
    seen += [mei.page("spread/").text, mei.press("run", "spread", code=hunting).text]
    with zipfile.ZipFile(BytesIO(b"".join(mei.visit("my-work.zip").streaming_content))) as own:
        seen += [own.read(name).decode(errors="replace") for name in own.namelist()]
    assert not [text for text in seen if "CANARY" in text or "+ found" in text]
    assert not mark.exists()
    assert not hasattr(builtins, "CANARY")


def test_a_proof_that_waits_is_shown_and_is_not_asked_for_twice(instructor, lost_wakes):
    lost_wakes.setattr("exercises.own.views._WAIT_SECONDS", 0)
    pages = [proved(instructor, SPREAD + "#" * (number % 3)) for number in range(4)]
    assert all("Proving…" in page.text for page in pages)
    assert Proof.objects.count() == 3
    refused = instructor.send("own-exercises/edit/", source=WITH_N)
    assert "3 files waiting" in refused.text
    assert "left where they were" in refused.text
    tasks.drain("proofs")
    assert ExerciseVersion.objects.count() == 3


def test_the_template_is_proved_as_it_is(instructor):
    assert proved(instructor, None).context["version"].key == "column-variances"


def test_a_copy_of_a_bundled_exercise_judges_as_it_does(instructor, mei):
    publish(instructor, proved(instructor, None, copy="pca"))
    assert "my_pca(X, k)" in mei.page("my-pca/").text
    renamed = [code.replace("def pca", "def my_pca") for code in (PCA, UNCENTERED)]
    assert [mei.submit(code, "my-pca")["status"] for code in renamed] == ["passed", "failed"]


@pytest.mark.sqlite_only
def test_each_bundled_exercise_on_offer_opens_as_a_copy(course):
    teacher = Person("teacher", course, Role.INSTRUCTOR)
    offered = teacher.visit("own-exercises/").context["originals"]
    assert {"pca", "pve", "silhouette", "davies-bouldin"} <= offered.keys()
    assert "kmeans-lloyd" not in offered  # No `up_to` ties its labels to its centers.
    for slug, original in offered.items():
        source = teacher.visit("own-exercises/edit/", copy=slug).context["form"]["source"].value()
        assert source == copies.as_one_file(original, "en")
        if original.kind == "exercise":
            assert describe(source)["key"] == f"my-{original.exercise.function}".replace("_", "-")
