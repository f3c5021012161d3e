"""Rosters that could be misread: each is read rightly, or its preview says what was chosen."""

import pytest
from django.core.management import CommandError

from tests.support.spreadsheets import MERGED, MERGED_XLS, ods, xlsx

from .test_importing import upload
from .test_roster import enrolled, run  # noqa: F401

TWO_LISTS = "班級,學號,姓名,,學號,姓名\n甲,1,A,,3,C\n甲,2,B,,,\n"
STAFF = "Name,SID,Role\nA,1,Student\nB,2,Instructor\nC,3,TA\nD,4,僑生\n"
SPELLINGS = "ID,Name,Section\n1,A,Soirée\n2,B,SOIRE\u0301E\n3,C,Ｓｏｉｒéｅ\n4,D,Noon\n"


def column(result, name):
    return [item[name] for item in result["items"]]


@pytest.mark.parametrize(
    "data", [xlsx(MERGED, "A1:C1", "A3:A4", "A5:A6"), MERGED_XLS], ids=["xlsx", "xls"]
)
def test_a_merged_section_is_in_each_of_its_rows(data, run):  # noqa: F811
    result = run(data)
    assert column(result, "section") == [*"甲甲乙乙"]
    assert column(result, "student_id") == ["101", "102", "103", "104"]
    assert ("leading zeros" in str(result["warnings"])) == (data == MERGED_XLS)


@pytest.mark.parametrize(
    ("data", "field", "usual", "flag", "other"),
    [
        (TWO_LISTS, "name", [*"ACB"], "--first-list", [*"AB"]),
        (STAFF, "name", [*"AD"], "--with-staff", [*"ABCD"]),
        (ods(MERGED), "section", ["甲", "", "乙", ""], "--fill-sections", [*"甲甲乙乙"]),
        (
            SPELLINGS,
            "section",
            ["Soirée"] * 3 + ["Noon"],
            "--exact-sections",
            ["Soirée", "SOIRE\u0301E", "Ｓｏｉｒéｅ", "Noon"],
        ),
    ],
    ids=["two lists", "staff", "gaps", "spellings"],
)
def test_the_other_reading_is_offered(data, field, usual, flag, other, run):  # noqa: F811
    result = run(data, "--dry-run")
    assert column(result, field) == usual
    assert any(flag in warning for warning in result["warnings"])
    assert column(run(data, flag), field) == other


def test_the_page_offers_it_and_imports_as_previewed(instructor):
    address = upload(instructor, "people/import/", STAFF).url
    page = instructor.browser.get(address).text
    for words in ("2 new", "The role of C is TA.", 'name="with-staff"'):
        assert words in page
    address += "&student_id=1&name=0&has_header=on&with-staff=on"
    assert "4 new" in instructor.browser.get(address).text
    instructor.browser.post(address)
    assert len(enrolled()) == 4


def test_a_section_keeps_the_courses_spelling(run):  # noqa: F811
    run("ID,Name,Section\n1,A,Noon\n")
    assert column(run("ID,Name,Section\n2,B,NOON\n"), "section") == ["Noon"]


def test_an_id_that_was_saved_as_a_number(run, mei):  # noqa: F811
    mei.enrollment.student_id = "411001.0"
    mei.enrollment.save()
    run('ID,Name\n411001.0,A\n"411,002",B\n4.5,C\n')
    assert [(id, name) for id, name, _ in enrolled()] == [
        ("4.5", "C"),
        ("411001", "A"),
        ("411002", "B"),
    ]


def test_canvas_with_no_school_ids(run):  # noqa: F811
    result = run(
        "Student,ID,Section,HW (1)\n,,,Manual Posting\n  Points Possible,,,10\n"
        '"Lee, Ann",501,A,9\n"Student, Test",599,A,\n'
    )
    assert enrolled() == [("501", "Lee, Ann", "")]
    assert "Canvas's own numbers" in result["warnings"][0]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("ID,Name\r\n1,A\r\n2,B\0\r\n", "Line 3 has a NUL"),
        ("\ufeff<html><table><tr><td>學號", "web page"),
        (ods([["x"]], repeated=1000), "too many cells"),
    ],
    ids=["NUL", "HTML", "repeats"],
)
def test_a_refusal_names_its_cause(data, words, run):  # noqa: F811
    with pytest.raises(CommandError, match=words):
        run(data)
