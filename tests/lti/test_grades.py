import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from eigengrade.accounts.models import AuditEntry
from eigengrade.lti.models import Platform
from eigengrade.lti.sending import send_grades
from exercises import regrades
from exercises.models import Evaluation, Exercise
from tests.support.sources import PCA
from tests.web.conftest import Person

from .conftest import Visitor

SCORES = "/columns/1/scores"


@pytest.fixture
def homework(teacher, ann, mei, assign):
    """Mei is `ann` in the LMS. Nobody has opened the link."""
    homework = assign("pca", "pve")
    teacher.choose(f"assignment:{homework.pk}")
    ann.prove("mei")
    return homework


@pytest.fixture
def give(instructor, mei, homework):
    def give(points, student=mei):
        instructor.send(student.cell(homework), action="points", points=points, reason="Why")
        send_grades()

    return give


def reasons(instructor):
    return [cell.difference for cell in instructor.visit("lms/").context["page"]]


def test_a_verdict_and_an_override_go_back(lms, mei, homework, give):
    send_grades()
    assert lms.scores == {}
    mei.submit(PCA, to=homework)
    send_grades()
    assert lms.grade("ann") == (10, 20)
    assert lms.calls[-1]["get_data"] == {"type_id": "1"}
    give("0")
    assert lms.grade("ann") == (0, 20)


def test_a_grade_is_cleared_and_a_deadline_sends_zero(lms, mei, instructor, homework, give, wait):
    give("3")
    instructor.send(f"{mei.cell(homework)}restore/")
    send_grades()
    assert lms.scores["1", "ann"]["gradingProgress"] == "NotReady"
    wait(days=8)
    send_grades()
    assert lms.grade("ann") == (0, 20)


def test_hand_marks_go_back_only_once_released(lms, ann, mei, instructor, course, assign):
    title = {"en": "Report", "zh-hant": "報告"}
    key = course.file_requests.create(title=title, instructions=title).key
    report = assign(key, kind="file")
    ann.prove("mei")
    for _ in range(2):
        instructor.send("lms/", do=f"assignment:{report.pk}")
    assert len(lms.columns) == 1
    mei.send(f"hand-ins/{key}/", file=SimpleUploadedFile("a.pdf", b"%PDF-"), assignment=report.pk)
    instructor.mark(instructor.take(report, "file"), 0, adjustment="-1")
    send_grades()
    assert lms.scores == {}
    instructor.release(report)
    send_grades()
    assert lms.grade("ann") == (float(mei.marks()[0][1]), 10)


def test_an_exam_goes_back_once_it_is_finished(lms, ann, mei, instructor, assign):
    exam = assign("pca", closes=7, minutes=30, is_exam=True)
    ann.prove("mei")
    instructor.send("lms/", do=f"assignment:{exam.pk}")
    mei.send(f"exams/{exam.pk}/")
    mei.submit(PCA, to=exam)
    send_grades()
    assert lms.scores == {}
    mei.send(f"exams/{exam.pk}/finish/")
    send_grades()
    assert lms.grade("ann") == (10, 10)


def test_a_regrade_goes_back(lms, mei, instructor, homework):
    mei.submit(PCA, to=homework)
    Evaluation.objects.update(cases_passed=0)  # As a faulty exercise would have judged it.
    send_grades()
    assert lms.grade("ann") == (0, 20)
    regrade = regrades.start(instructor.enrollment, Exercise.objects.get(key="pca"))
    regrades.apply(instructor.enrollment, regrade)
    send_grades()
    assert lms.grade("ann") == (10, 20)


def test_an_outage_loses_nothing_and_sends_only_the_latest(lms, give, instructor, wait):
    lms.instead[SCORES] = lambda request: None
    give("3")
    give("7")
    assert reasons(instructor) == [f"The LMS could not be reached at {lms.url}."]
    lms.instead.clear()
    lms.calls.clear()
    send_grades()
    assert SCORES not in [call["path"] for call in lms.calls]
    wait(seconds=61)
    send_grades()
    assert [call["json"]["scoreGiven"] for call in lms.calls if call["path"] == SCORES] == [7]
    assert reasons(instructor) == []


def test_an_old_score_never_replaces_a_newer_one(lms, give):
    held = []
    lms.instead[SCORES] = held.append
    give("3")
    lms.instead.clear()
    give("7")
    assert lms.serve(held[0])[0] == 409
    lms.instead[SCORES] = lambda request: lms.serve(request) and None  # Taken, but not answered.
    give("9")
    lms.instead.clear()
    give("7")
    assert lms.grade("ann") == (7, 20)


def test_one_process_at_a_time_sends_for_a_course(lms, give, instructor, mei, homework):
    def meanwhile(request):
        lms.instead.clear()
        give("9")
        connection.close()
        during.append(lms.grade("ann"))
        return lms.serve(request)

    during, lms.instead[SCORES] = [], meanwhile
    give("3")
    send_grades()
    assert (during, lms.grade("ann")) == ([(None, None)], (9, 20))


def test_each_difference_has_its_reason(lms, give, instructor, course, homework, assign):
    assign("kmeans", title="Not linked")
    jun, bo = Person("jun", course), Person("bo", course)
    Visitor(lms, "bo").prove("bo")
    del lms.people["bo"]
    give("1", bo)
    give("2", jun)
    give("3")
    lms.scores["1", "ann"]["scoreGiven"] = 15
    instructor.send("lms/", do="compare")
    refused, unknown, changed = reasons(instructor)
    assert refused.startswith("The LMS refused: 403")
    assert "not come from the LMS" in unknown
    assert changed == "It was changed in the LMS, which has 15.00 / 20.00."
    assert "Not linked" in instructor.visit("lms/").text
    lms.enroll("bo")
    instructor.send("lms/", do="send")
    send_grades()
    instructor.send("lms/", do="compare")
    assert (lms.grade("ann"), lms.grade("bo"), reasons(instructor)) == ((3, 20), (1, 20), [unknown])


def test_a_redirect_is_no_receipt_and_leads_to_no_other_host(lms, give, instructor, elsewhere):
    lms.instead[SCORES] = lambda request: (307, {}, {"Location": elsewhere.url + SCORES})
    give("3")
    assert (elsewhere.url in reasons(instructor)[0], elsewhere.calls) == (True, [])
    lms.instead[SCORES] = lambda request: (302, {}, {"Location": "/openid"})
    give("4")
    assert reasons(instructor) == ["The LMS's answer could not be read."]


def test_untying_stops_the_grades_until_it_is_undone(lms, give, instructor):
    give("3")
    instructor.send("lms/", do="untie")
    entry = AuditEntry.objects.first()
    give("4")
    assert lms.grade("ann") == (3, 20)
    instructor.send(f"log/{entry.pk}/undo/")
    send_grades()
    assert lms.grade("ann") == (4, 20)


def test_an_idle_round_reads_no_gradebook(lms, give, wait, django_assert_num_queries):
    give("3")
    wait(hours=1)
    send_grades()
    lms.calls.clear()
    with django_assert_num_queries(8):
        send_grades()
    Platform.objects.update(is_active=False)
    with django_assert_num_queries(1):
        send_grades()
    assert lms.calls == []
