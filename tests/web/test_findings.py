from django.utils import timezone

from exercises.models import Evaluation
from exercises.queue import worker
from exercises.queue.claim import claim_job
from tests.support.sources import PCA, UNCENTERED


def test_a_mistake_opens_its_misconception_for_that_student(mei, jun):
    mei.submit(UNCENTERED)
    mei.submit(UNCENTERED)
    assert (mei.misconceptions(), jun.misconceptions()) == (["skip-centering"], [])
    assert "Centering is optional in PCA." in mei.visit().text


def test_later_work_closes_it_and_can_open_it_again(mei):
    for code, expected in [(UNCENTERED, 1), ("pca = 1", 1), (PCA, 0), (UNCENTERED, 1)]:
        mei.submit(code)
        assert len(mei.misconceptions()) == expected


def test_the_order_of_handing_in_counts_and_not_of_grading(mei, lost_wakes):
    mei.submit(UNCENTERED, query="")
    mei.submit(PCA, query="")
    for evaluation in Evaluation.objects.order_by("-id"):
        worker.perform(claim_job(evaluation, timezone.now()))
    assert mei.misconceptions() == []


def test_a_slip_leads_to_its_habit_and_a_run_is_no_finding(mei):
    assert mei.submit(PCA.replace("(len(X) - 1)", "len(X)"))["mistakes"] == ["ddof-zero"]
    mei.press("run", code=UNCENTERED)
    assert mei.misconceptions() == ["default-divisor"]
