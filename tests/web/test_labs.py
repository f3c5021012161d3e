"""Labs in a course: listed, run, handed in, limited, written by an instructor and regraded."""

import pytest

from exercises import regrades, tasks
from exercises.models import Evaluation, Exercise, Lane
from tests.support.labs import ARRESTS, HEIGHTS, heights, with_step
from tests.support.sources import PCA

from .conftest import lose_wakes


def test_labs_are_listed_apart_from_exercises(mei):
    labs = {lab["slug"]: lab["title"] for lab in mei.every("labs/")}
    assert len(labs) == 7
    assert not labs.keys() & {exercise["slug"] for exercise in mei.every("exercises/")}
    assert all(title in mei.visit("labs/").text for title in labs.values())


def test_a_mistake_is_named_and_reaches_home_until_it_is_mended(mei):
    wrong = with_step(ARRESTS, "scaled", "scaled = (arrests - arrests.mean()).to_numpy()")
    told = mei.submit(wrong, "usarrests-pca")
    assert (told["status"], told["mistakes"]) == ("failed", ["only-centered"])
    assert mei.misconceptions() == ["pca-unit-free"]
    assert "各欄置中了" in mei.result(told, **{"Accept-Language": "zh-TW"})
    told = mei.submit(ARRESTS, "usarrests-pca")
    assert (told["status"], told["score"], mei.misconceptions()) == ("passed", 1, [])
    assert told["steps"][6]["figures"][0].startswith("data:image/svg+xml;base64,")
    mei.submit(ARRESTS + "\n# Again", "usarrests-pca")
    assert mei.enrollment.attachments.count() == 4  # The last one's figures were there already.


def test_each_student_has_a_sample_of_their_own(mei, jun, lab):
    first, again, other = (
        who.submit(f"{heights()}#{n}", lab)["steps"][0]["value"]
        for n, who in enumerate((mei, mei, jun))
    )
    assert first == again != other


def test_a_free_run_does_not_get_around_a_limit_on_attempts(mei, lab, assign):
    def run(**options):
        return mei.press("run", lab, code=heights(**options)).text

    assert "Nothing was subtracted" in run(is_right=False)
    assign(lab, kind="lab", max_attempts=1)
    for page in (run(is_right=False), run()):
        assert "only a submission says" in page
        assert not any(word in page for word in ("subtracted", "passed", "Not right", "wrong"))


def test_a_lab_never_stands_before_an_exercise(mei, jun, lab, monkeypatch):
    lose_wakes(monkeypatch, "labs")
    waiting = mei.submit(heights(), lab, query="")
    assert (waiting["status"], Evaluation.objects.get().lane) == ("queued", Lane.LAB)
    assert [who.submit(PCA)["status"] for who in (jun, mei)] == ["passed", "passed"]
    tasks.drain("labs")
    assert mei.read(waiting).json()["status"] == "passed"


@pytest.mark.sqlite_only
def test_an_instructor_publishes_one_and_regrades_it_without_losing_marks(instructor, mei, assign):
    def publish(source):
        route = f"/api/v1/courses/{mei.course.id}/exercises/"
        return instructor.api.post(route, {"source": source}, "application/json")

    assert "must draw an example" in publish(HEIGHTS.replace("plt.plot(", "print(")).text
    assert publish(HEIGHTS).json()["slug"] == "heights"
    homework = assign("heights", kind="lab")
    mei.submit(heights("Mine", is_drawn=True), "heights", homework)
    for step in ("cloud", "meaning"):
        instructor.mark(instructor.take(homework, step), 0)
    instructor.release(homework)
    assert mei.marks() == [("graded", "10.00")]
    assert publish(HEIGHTS.replace("people.mean()", "people.median()")).json()["version"] == 2
    regrade = regrades.start(instructor.enrollment, Exercise.objects.get(key="heights"))
    assert "mei" in instructor.visit(f"regrades/{regrade.pk}/").text
    instructor.send(f"regrades/{regrade.pk}/", do="apply")
    assert mei.marks() == [("graded", "5.00")]


def test_a_private_lab_is_hidden_until_its_assignment_opens(clock, mei, lab, assign):
    assign(lab, kind="lab", opens=1)
    routes = (f"labs/{lab}/notebook/", f"exercises/{lab}/notebook/", f"labs/{lab}/submissions/")
    assert {mei.fetch(route).status_code for route in routes} == {404}
    assert "Heights" not in mei.visit("labs/").text + mei.fetch("labs/").text + mei.visit().text
    clock.advance(days=2)
    assert {mei.fetch(route).status_code for route in routes} == {200}
