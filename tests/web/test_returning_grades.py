"""The school's gradebook comes back with our marks in it, and nothing else changed."""

import pytest

from eigengrade.courses.models import Enrollment
from tests.support.material import CANVAS_GRADES, CANVAS_ZIP, MOODLE_GRADES
from tests.support.sources import PCA

from .test_gradebook import csv_rows, sheet
from .test_importing import upload


@pytest.fixture
def homework(mei, jun, assign):
    """Mei has half of it. Jun missed it."""
    Enrollment.objects.filter(pk=jun.enrollment.pk).update(email="jun@example.com")
    mei.submit(PCA, to=(homework := assign("pca", "pve")))
    homework.due_at = homework.closes_at = mei.enrollment.submissions.get().received_at
    homework.save()
    return f"a{homework.pk}"


def returned(instructor, text, encoding="utf-8", **choices):
    chosen = "utf-8-sig" if encoding == "utf-8" else encoding
    page = upload(instructor, "gradebook/return/", text.encode(encoding), chosen).url
    return instructor.browser.post(page, choices | {"download": ""}).content.decode(encoding)


def test_canvas(instructor, homework):
    filled = returned(instructor, CANVAS_GRADES, from5=homework)
    assert filled == CANVAS_GRADES.replace("m,A,,4.50", "m,A,10.00,4.50")


def test_canvas_with_its_columns_moved(instructor, homework):
    moved = "HW (11),SIS User ID,Student\n40,,Points Possible\n,id-mei,Mei\n"
    assert returned(instructor, moved, from0=homework) == moved.replace(",id-mei", "20.00,id-mei")


def test_moodle_out_of_another_number(instructor, homework):
    filled = returned(instructor, MOODLE_GRADES, from4=homework, most4="15")
    assert filled == MOODLE_GRADES.replace(",-,", ",7.50,").replace(",3.00,", ",0.00,")


@pytest.mark.parametrize(
    ("change", "encoding"),
    [
        (lambda text: "\ufeff" + text, "utf-8"),
        (lambda text: text.replace("\n", "\r\n"), "cp950"),
        (lambda text: text.replace(",", "\t"), "utf-16"),
        (lambda text: text.replace(",", ";").replace(".00", ",00"), "utf-8"),
        (lambda text: "成績,,\n\n" + text.replace("\n", "\n,,\n").rstrip(), "utf-8"),
    ],
)
def test_as_a_spreadsheet_saved_it(change, encoding, instructor, homework):
    clean = MOODLE_GRADES.replace(",-,", ",10.00,").replace(",3.00,", ",0.00,")
    assert returned(instructor, change(MOODLE_GRADES), encoding, from4=homework) == change(clean)


def test_a_mark_that_is_not_settled_leaves_the_cell(instructor, mei, assign):
    assert returned(instructor, MOODLE_GRADES, from4=f"a{assign().pk}") == MOODLE_GRADES


def test_who_did_not_match_is_listed(instructor, homework):
    twice = CANVAS_GRADES + "Again,905,id-jun,,A,,,\r\n"
    page = instructor.browser.get(upload(instructor, "gradebook/return/", twice).url).context
    assert [(match.row.line, match.reason[:11]) for match in page["unmatched"]] == [
        (5, "Another row"),
        (6, "Nobody here"),
        (8, "Another row"),
    ]
    assert [student.name for student in page["absent"]] == ["jun"]
    assert [source.label for source, _ in page["form"].pairs] == ["HW (11)", "Essay (12)"]


@pytest.mark.parametrize(
    ("data", "words"), [(CANVAS_ZIP, "as CSV"), ("Name,HW\nA,1", "No header names a column")]
)
def test_another_kind_of_file_is_refused(data, words, instructor):
    assert words in upload(instructor, "gradebook/return/", data).text


def test_each_export_says_whose_total_is_provisional(instructor, mei, jun, assign, request):
    mei.submit(PCA, to=(homework := assign("pca", "pve")))
    request.getfixturevalue("lost_wakes")
    mei.submit("x = 1", "pve", to=homework, query="")
    page = instructor.browser.get(upload(instructor, "gradebook/return/", MOODLE_GRADES).url)
    assert "may still change them: mei (id-mei)</p>" in page.text
    assert returned(instructor, MOODLE_GRADES, from4="total") == MOODLE_GRADES.replace(
        ",-,", ",100.00,"
    )
    expected = [["total [%]", "provisional"], ["", "no"], ["100.00", "yes"]]
    assert [row[-2:] for row in csv_rows(instructor)] == expected
    assert [row[-1].value for row in sheet(instructor)] == ["provisional", "no", "yes"]


def test_one_comma_elsewhere_does_not_change_the_decimal_mark(instructor, homework):
    theirs = 'ID number,Teams,HW\nid-mei,"1,2",-\n'
    assert returned(instructor, theirs, from2=homework) == theirs.replace(",-", ",10.00")
    with_commas = returned(instructor, theirs, from2=homework, decimal_mark=",")
    assert with_commas == theirs.replace(",-", ',"10,00"')


def test_the_preview_shows_decimal_commas(instructor, homework):
    page = upload(instructor, "gradebook/return/", "ID number;HW\nid-mei;3,00\n").url
    assert "<strong>10,00</strong>" in instructor.browser.post(page, {"from1": homework}).text


def test_a_blank_out_of_keeps_the_points(instructor, homework):
    theirs = "Student,SIS User ID,HW (11)\nPoints Possible,,40\nMei,id-mei,\n"
    assert returned(instructor, theirs, from2=homework, most2="").endswith("id-mei,10.00\n")


def test_the_columns_are_remembered_by_heading(instructor, homework):
    def offered(text):
        form = instructor.browser.get(upload(instructor, "gradebook/return/", text).url).context[
            "form"
        ]
        return [(source.value(), str(most.value())) for source, most in form.pairs]

    theirs = "Student,SIS User ID,HW (1),Essay (2)\nPoints Possible,,40,5\nMei,id-mei,,\n"
    returned(instructor, theirs, from2=homework, most2="15")
    returned(instructor, "ID number,Term\nid-mei,-\n", from1="total")
    moved = theirs.replace("HW (1),Essay (2)", "Essay (2),HW (1)").replace("40,5", "5,40")
    assert offered(moved) == [(None, "5"), (homework, "15")]
    assert offered(theirs.replace("40", "50"))[0] == (homework, "50")
    returned(instructor, theirs, from3="total", most3="5")
    assert offered(theirs) == [(None, "40"), ("total", "5")]
