import csv
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from eigengrade.accounts.models import AuditEntry
from eigengrade.courses.models import Enrollment
from eigengrade.courses.roster.reading import find_layout, read_roster
from eigengrade.courses.roster.tables import Unreadable, read_table

CLEAN = "student id,name,email\n00123,林小華,hua@example.org\nB0456,Ada Sample,ada@example.org\n"
STUDENTS = [("00123", "林小華", "hua@example.org"), ("B0456", "Ada Sample", "ada@example.org")]
SHARED = Path(__file__).parents[3] / "shared/formats"


def workbook(*sheets, id_format="General"):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for cell in sheet["A"]:
            cell.number_format = id_format
    book.save(data := io.BytesIO())
    return data.getvalue()


def zipped(text):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", text)
    return data.getvalue()


SAME = {
    "Excel's UTF-8": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old line ends": CLEAN.replace("\n", "\r"),
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "letter case": CLEAN.replace("student id,name,email", "STUDENT_ID,Name,E-Mail"),
    "padding": CLEAN.replace(",", " \u3000, \xa0"),
    "a title and empty rows": "統計學, 114-1, 修課名單\n,,\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "Chinese headers": CLEAN.replace("student id,name,email", "學　號,姓名 (Name),電子郵件"),
    "full-width digits": CLEAN.replace("00123", "００１２３"),
    "protected zeros": CLEAN.replace("00123", '="00123"'),
    "Moodle in Chinese": "名字,姓氏,學號,電子郵件信箱\n小華,林,00123,hua@example.org\n"
    "Ada,Sample,B0456,ada@example.org",
    "Canvas": "Student,ID,SIS User ID,SIS Login ID,Section,HW (1)\n,,,,,Manual Posting\n"
    "    Points Possible,,,,,10\n林小華,1,00123,hua@example.org,A,9\n"
    'Ada Sample,2,B0456,ada@example.org,A,EX\n"Student, Test",3,,0f3a,A,',
    "XLSX": workbook([["Notes"]], [["Roster"], [], ["學號", "姓名", "Email"], *STUDENTS]),
    "XLSX with numbers": workbook(
        [["學號", "姓名", "Email"], [123, *STUDENTS[0][1:]], STUDENTS[1]], id_format="00000"
    ),
}


@pytest.fixture
def run(course, tmp_path):
    def run(data, *options):
        (tmp_path / "roster").write_bytes(data.encode() if isinstance(data, str) else data)
        out = io.StringIO()
        call_command(
            "import_roster", course.id, tmp_path / "roster", "--json", *options, stdout=out
        )
        return json.loads(out.getvalue())

    return run


def enrolled():
    students = Enrollment.objects.filter(role="student").order_by("student_id", "name")
    return list(students.values_list("student_id", "name", "email"))


@pytest.mark.parametrize("variant", SAME)
def test_a_roster_as_people_save_it_reads_as_a_clean_one(variant, run):
    run(SAME[variant])
    assert enrolled() == STUDENTS


@pytest.mark.parametrize("encoding", ["cp950", "utf-16", "utf-16-le"])
def test_another_encoding_reads_when_chosen_and_is_named_when_not(encoding, run):
    with pytest.raises(CommandError, match="encoding is not utf-8"):
        run(CLEAN.encode(encoding))
    run(CLEAN.encode(encoding), "--encoding", encoding)
    assert enrolled() == STUDENTS


def test_importing_twice_changes_nothing(run):
    run(CLEAN)
    before = list(Enrollment.objects.values()), AuditEntry.objects.count()
    run(CLEAN)
    assert (list(Enrollment.objects.values()), AuditEntry.objects.count()) == before


def test_a_later_roster_cannot_give_a_student_anothers_email(run):
    run("Student ID,Name,Email\nZ1,Ana Voss,ana@example.edu\nZ6,Ed Orr,ed@example.edu\n")
    before = enrolled()
    with pytest.raises(CommandError):
        run("Student ID,Name,Email\nZ6,Ed Orr,ana@example.edu\n")
    assert enrolled() == before


def test_a_later_roster_updates_and_erases_nothing(run):
    run(CLEAN)
    run("id,name,email\nb0456,Ada Renamed,\n")
    assert enrolled() == [STUDENTS[0], ("b0456", "Ada Renamed", "ada@example.org")]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("9,,x@example.org", "name is missing"),
        (",Bo,x@example.org", "ID is missing"),
        ("9,Bo,nobody", "not an email"),
        ("00123,Bo,x@example.org", "Line 2 has the same ID"),
        ("9,Sample, Bo,x@example.org", "more cells"),
        ("4.11E+08,Bo,", "rounded the ID"),
        (f"9,{'x' * 151},", "too long"),
    ],
)
def test_a_bad_row_is_named_and_stops_everything(row, reason, run):
    [skipped] = run(f"{CLEAN}\n{row}", "--dry-run")["skipped"]
    assert skipped["where"] == "line 5"
    assert reason in skipped["reason"]
    with pytest.raises(CommandError, match="Nothing was imported"):
        run(f"{CLEAN}\n{row}")
    assert enrolled() == []
    run(f"{CLEAN}\n{row}", "--skip-bad-rows")
    assert enrolled() == STUDENTS


REFUSED = {
    "empty": " \n,,\n",
    "Line 2 has a quote": CLEAN.replace("林", '"林'),
    "20,000 rows": "id,name\n" + "".join(f"{n},A\n" for n in range(20_001)),
    "10 MB": "id,name\n" + " " * 10 * 2**20,
    "unpack to 50 MB": zipped("0" * 60 * 2**20),
    "damaged": zipped("<"),
    "damaged or locked": b"\xd0\xcf\x11\xe0" + bytes(600),
    "--column": "a,b\n1,2",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_is_refused_with_its_cause(cause, run):
    with pytest.raises(CommandError, match=cause):
        run(REFUSED[cause])


def test_columns_can_be_named(run):
    columns = ["--column=student_id=1", "--column=name=2", "--column=email=3"]
    run(CLEAN.partition("\n")[2], "--no-header", *columns)
    assert enrolled() == STUDENTS


def test_the_page_asks_for_the_encoding_and_the_columns_and_then_previews(instructor):
    data = CLEAN.replace("student id,name", "座號,稱呼").encode("cp950")
    sent = instructor.send(
        "people/import/", file=SimpleUploadedFile("a", data), encoding="utf-8-sig"
    )
    assert "encoding is not utf-8" in instructor.browser.get(sent.url).text
    address = sent.url.replace("utf-8-sig", "cp950")
    assert "Say which columns" in instructor.browser.get(address).text
    address += "&student_id=0&name=1&email=2&has_header=on"
    assert "2 new, 0 updated" in instructor.browser.get(address).text
    assert enrolled() == []
    instructor.browser.post(address)
    assert enrolled() == STUDENTS


@pytest.mark.skipif(not SHARED.is_dir(), reason="the outside samples are not here")
@pytest.mark.parametrize(
    ("path", "names"),
    [
        ("canvas-csv", ["Last1, First1", "Last2, First2"]),
        ("moodle-csv", ["Anne Able", "Bobby Bunce"]),
    ],
)
def test_a_real_export(path, names, run):
    data = next((SHARED / path).iterdir()).read_bytes()
    run(data)
    assert [item["name"] for item in run(data)["items"]] == names
    assert sorted(name for _, name, _ in enrolled()) == names


def read(data):
    table = read_table(data, "utf-8-sig")
    return read_roster(table, find_layout(table))


@given(
    names=st.lists(st.text("ab林,;'\"=|", min_size=1), min_size=1, max_size=6),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_any_names_survive(names, delimiter, quoting):
    rows = [(f"{n:04}", name) for n, name in enumerate(names)]
    csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows(
        [("學號", "姓名"), *rows]
    )
    assert [(s.student_id, s.name) for s in read(text.getvalue().encode()).students] == rows


@given(st.text('ab@.,;"\n\r\t ', max_size=60))
def test_every_row_of_any_text_is_accounted_for(text):
    data = f"id,name,email\n{text}".encode()
    try:
        roster = read(data)
    except Unreadable:
        assert '"' in text
    else:
        assert len(roster.students + roster.skipped) == len(read_table(data, "utf-8").rows) - 1
