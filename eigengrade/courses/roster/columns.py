"""What a header means, in English or Chinese, and as Canvas and Moodle write it."""

import re
import unicodedata

HEADER_WITHIN = 30  # Rows that are not empty.

# By field, the best spelling first. Canvas's "ID" is its own number, and never the school's.
_SPELLINGS = {
    "student_id": "studentid studentidnumber studentnumber studentno sisuserid idnumber sid "
    "學號 学号 學生證號 學生編號 學生學號 id",
    "login": "sisloginid",
    "name": "name fullname studentname student 姓名 學生姓名 中文姓名 學生 全名",
    "first_name": "firstname givenname 名字 名",
    "last_name": "lastname surname familyname 姓氏 姓",
    "email": "email emailaddress mail studentemail 電子郵件 電子郵件信箱 電子郵件地址 電子信箱 "
    "電子邮件 电子邮件 信箱 電郵",
    "section": "section class 班別 班級 組別 分組 系級",
    "role": "role roles 角色 身分 身份",
}
_MEANINGS = {
    spelling: (field, rank)
    for field, spellings in _SPELLINGS.items()
    for rank, spelling in enumerate(spellings.split())
}
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u202a\u202c"))

Columns = dict[str, int]  # By field, the place in a row.


def recognize(cells: list[str]) -> Columns:
    found: dict[str, tuple[int, int]] = {}
    for place, cell in enumerate(cells):
        if meaning := _meaning(cell[:80]):
            field, rank = meaning
            found[field] = min(found.get(field, (rank, place)), (rank, place))
    if "login" in found and found.get("student_id", (0,))[0] == _MEANINGS["id"][1]:
        del found["student_id"]
    if "name" not in found and "first_name" in found and "last_name" not in found:
        found["name"] = found.pop("first_name")
    return {field: place for field, (_, place) in found.items()}


def spaced(text: str) -> str:
    """Without padding of any width. The characters of a name stay as they are."""
    return " ".join(text.translate(_INVISIBLE).split())


def tidy(text: str) -> str:
    """For an ID or an address, where full-width letters and digits mean the plain ones."""
    return spaced(unicodedata.normalize("NFKC", text))


def plain_id(text: str) -> str:
    """Without what protects leading zeros, as in ="007" and '007, or shows an ID as a number."""
    text = re.sub(r"""^="(.*)"$|^'(\d+)$""", r"\1\2", tidy(text))
    number = re.fullmatch(r"(\d+|\d{1,3}(?:,\d{3})+)(?:\.0+)?", text)
    return number[1].replace(",", "") if number else text


def repeats(cells: list[str], columns: Columns) -> list[Columns]:
    """Further lists beside the first, under the same headings. They share its other columns."""
    headings = [tidy(cell[:80]).casefold() for cell in cells]
    own = columns.keys() - {"section", "role"}
    found = []
    for shift in range(1, len(headings)) if len(own) > 1 else ():
        moved = {
            field: n + shift
            for field, n in columns.items()
            if n + shift < len(headings) and headings[n] == headings[n + shift] != ""
        }
        if own <= moved.keys():
            found.append(columns | moved)
    return found


def _meaning(header: str) -> tuple[str, int] | None:
    letters = re.sub(r"[\W_]", "", tidy(header).casefold())
    # A header may say it in both languages: 學號 (Student ID).
    readings = letters, re.sub("[a-z]", "", letters), re.sub("[^a-z]", "", letters)
    known = [_MEANINGS.get(reading) for reading in readings]
    return known[0] or (known[1] if known[1] and known[2] and known[1][0] == known[2][0] else None)
