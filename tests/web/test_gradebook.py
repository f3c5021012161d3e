import csv
import io
from urllib.parse import quote

import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from openpyxl.utils.escape import unescape

from eigengrade.courses.models import Enrollment
from tests.support.sources import PCA, UNCENTERED

from .conftest import Person

DDOF_ZERO = PCA.replace("(len(X) - 1)", "len(X)")


def csv_rows(person):
    return list(csv.reader(io.StringIO(person.fetch("gradebook.csv").content.decode("utf-8-sig"))))


def sheet(person):
    return openpyxl.load_workbook(io.BytesIO(person.fetch("gradebook.xlsx").content)).active


def names(person, **query):
    return [row.student.name for row, _ in person.visit("gradebook/", **query).context["rows"]]


def test_pending_missing_excused_and_zero_differ(mei, instructor, assign, request):
    assignment = assign("pve", "pca", "dbscan", "cut-tree", due=-1)
    instructor.send(mei.cell(assignment), action="excuse", reason="ill")
    mei.submit(UNCENTERED, to=assignment)
    request.getfixturevalue("lost_wakes")
    mei.submit("x = 1", "dbscan", to=assignment, query="")
    expected = ["excused", "0.00", "pending", "missing", "0.00", "0.00", "yes"]
    assert csv_rows(instructor)[1][4:] == expected
    assert [cell.value for cell in sheet(instructor)[2][4:8]] == [
        "excused",
        0,
        "pending",
        "missing",
    ]
    cells = instructor.visit("gradebook/").context["rows"][0][1]
    for look in ("excused", "zero", "pending", "missing"):
        assert cells.count(f'class="mark {look}"') == 1


def test_sorting_search_and_sections(mei, jun, instructor, assign):
    assignment = assign(due=-1)
    mei.submit(PCA, to=assignment)
    Enrollment.objects.filter(user=jun.user).update(section="B 班")
    item = assignment.items.get().pk
    for sort in ("-total", f"-{item}", "-name", "section"):
        assert names(instructor, sort=sort) == ["mei", "jun"]
    for sort in ("total", item, "", "nonsense", "-²"):
        assert names(instructor, sort=sort) == ["jun", "mei"]
    assert (names(instructor, q=" ID-ME\0"), names(instructor, q="%")) == (["mei"], [])
    assert names(instructor, section="B 班") == ["jun"]


def test_staff_work_stays_out(instructor, assign):
    instructor.submit(UNCENTERED, to=assign())
    assert names(instructor) == []
    assert instructor.visit("insight/").context["misconceptions"] == []


def test_a_cell_opens_the_code_the_attempts_and_the_report(mei, assistant, assign):
    assignment = assign()
    first = mei.submit(UNCENTERED, to=assignment)
    mei.submit(PCA, to=assignment)
    assert "X = X - X.mean" in assistant.visit(mei.cell(assignment)).text
    assert "Hint" in assistant.visit(mei.cell(assignment), attempt=first["id"]).text


def test_an_override_stands_is_logged_and_can_be_removed(mei, assistant, instructor, assign):
    assignment = assign(due=-0.5, late_penalty=25)
    cell, why = mei.cell(assignment), {"reason": "for staff", "comment": "Nearly!"}
    assert "required" in assistant.send(cell, action="points", points=8).text
    assert "extra credit?" in assistant.send(cell, action="points", points=80, **why).text
    assistant.send(cell, action="points", points="8.25", **why)
    mei.submit(PCA, to=assignment)
    assert mei.marks() == [("graded", "8.25")]
    for seen in (mei.visit("grades/").text, mei.fetch("grades/").text):
        assert ("Nearly!" in seen, "for staff" in seen) == (True, False)
    assert "<del>0.00</del> → 8.25" in instructor.visit("log/").text
    assistant.send(f"{cell}restore/")
    assert mei.marks() == [("graded", "7.50")]
    assert "Days late: 1, so 25% off." in mei.visit("grades/").text


def test_a_whole_assignment_can_be_excused(mei, instructor, assign):
    instructor.send(mei.cell(assign("pca", "pve", due=-1)), action="excuse-all", reason="ill")
    assert mei.marks() == [("excused", None)] * 2
    assert mei.fetch("grades/").json()["total"] is None


@pytest.mark.parametrize("name", ["=1+1", "<b>x</b>", "＝1+1", "@", '";=1+1', "-2\x07", "<r>&</r>"])
def test_a_name_stays_text(name, mei, instructor, assign):
    assignment = assign(title=name)
    Enrollment.objects.filter(user=mei.user).update(name=name, section=name, student_id="007")
    for _ in range(3):
        mei.submit(f"{UNCENTERED}# {name!r}", to=assignment)
    instructor.send(mei.cell(assignment), action="excuse", reason=name, comment=name)
    own = mei.enrollment.public_id
    pages = ["gradebook/", "insight/", "people/", "log/", "assignments/", mei.cell(assignment)]
    pages += [f"{start}/{own}/" for start in ("grades", "as", "people")]
    pages += [f"assignments/{assignment.id}/extensions/", f"gradebook/?q={quote(name)}"]
    for page in pages:
        response = instructor.browser.get(f"/courses/{mei.course.id}/{page}")
        assert (response.status_code, "<b>" in response.text) == (200, False), page
    header, row = csv_rows(instructor)
    assert row[:2] == ["007", name if name[0] in '<"' else f"'{name}"]
    assert header[4][0] not in "=＝@-"
    cells = [*sheet(instructor)[2][:2], sheet(instructor)["E1"]]
    assert [cell.data_type for cell in cells] == ["s"] * 3
    assert [unescape(cell.value).strip() for cell in cells[:2]] == ["007", name]


@pytest.mark.parametrize("path", ["gradebook/?sort=total", "gradebook.csv", "insight/"])
def test_queries_do_not_grow_with_the_class(path, instructor, course, assign):
    counts = []
    for size in (1, 3):
        assignments = [assign("pca", "pve") for _ in range(size)]
        for student in [Person(f"s{size}-{n}", course) for n in range(size)]:
            for assignment in assignments * 3:
                student.submit(UNCENTERED, to=assignment)
        with CaptureQueriesContext(connection) as queries:
            assert instructor.browser.get(f"/courses/{course.id}/{path}").status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_insight_ranks_what_students_still_show(mei, jun, instructor, course, assign):
    assignment, idle, cured = assign(), Person("idle", course), Person("cured", course)
    for student, sources in [
        (mei, [UNCENTERED] * 3),
        (jun, [UNCENTERED, PCA.replace("** 2 / (len(X) - 1)", "")]),
        (cured, [UNCENTERED, PCA, DDOF_ZERO]),
    ]:
        for source in sources:
            student.submit(source, to=assignment)
    page = instructor.visit("insight/")
    seen = page.context
    ranked = [
        (entry.misconception.key, [finding.enrollment.name for finding in entry.findings])
        for entry in seen["misconceptions"]
    ]
    assert ranked == [
        ("skip-centering", ["jun", "mei"]),
        ("default-divisor", ["cured"]),
        ("singular-value-is-variance", ["jun"]),
    ]
    assert "np.linalg.svd" in page.text
    assert [(s.student.name, s.struggles[0].failures) for s in seen["stuck"]] == [("mei", 3)]
    assert seen["not_started"] == [(assignment, [idle.enrollment])]
    [pca] = (entry for entry in seen["uptake"] if entry.tried)
    assert (pca.passed, pca.tried, pca.attempts.median) == (1, 3, 2)
    assert [count for _, count in seen["totals"].bars] == [2, 0, 0, 0, 0, 0, 0, 0, 0, 1]
