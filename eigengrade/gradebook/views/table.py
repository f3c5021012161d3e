"""The gradebook itself, and its downloads."""

from fractions import Fraction

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_safe

from eigengrade.courses.access import for_staff
from eigengrade.courses.models import Enrollment
from eigengrade.courses.selectors import matching, sections_of, students_of
from eigengrade.gradebook import export, policy
from eigengrade.gradebook.activities import titles
from eigengrade.gradebook.book import Book, Row
from eigengrade.gradebook.overview import Overview
from eigengrade.gradebook.templatetags.marks import shown
from exercises.scores import ungraded

_PAGE = 50


@for_staff
@require_safe
def table(request: HttpRequest, me: Enrollment) -> HttpResponse:
    query, book = request.GET, Book(me.course, timezone.now())
    found = matching(students_of(me.course), query.get("q", ""), query.get("section", ""))
    students = _sorted(book, list(found), query.get("sort", ""))
    page = Paginator(students, _PAGE).get_page(query.get("page"))
    context = {
        "tab": "gradebook",
        "book": book,
        "titles": titles(me.course),
        "sections": sections_of(me.course),
        "page": page,
        "ungraded": ungraded(book.items),
        "is_regrading": any(regrade.is_switching for regrade in me.course.regrades.all()),
        "rows": [(row, _cells(row)) for row in book.rows(list(page))],
    }
    return TemplateResponse(request, "gradebook/table.html", context)


@for_staff
@require_safe
def download(request: HttpRequest, me: Enrollment, suffix: str) -> HttpResponse:
    return export.download(me.course, suffix)


def _sorted(book: Book, students: list[Enrollment], sort: str) -> list[Enrollment]:
    """By a field, by "total" or by an item's id. A leading minus reverses the order."""
    key, is_reversed = sort.removeprefix("-"), sort.startswith("-")
    values: list[Fraction | None]
    if key in ("name", "student_id", "section"):
        return sorted(students, key=lambda s: getattr(s, key).casefold(), reverse=is_reversed)
    if key == "total":
        values = Overview(book, students).totals
    elif item := next((item for item in book.items if str(item.pk) == key), None):
        values = Overview(Book(book.course, book.now, pk=key), students).points(item)
    else:
        return students
    pairs = list(zip(values, students, strict=True))
    known = [(policy.sort_key(value), s) for value, s in pairs if value is not None]
    known.sort(key=lambda pair: pair[0], reverse=is_reversed)
    return [s for _, s in known] + [s for value, s in pairs if value is None]


def _cells(row: Row) -> SafeString:
    """Not in the template, whose loop would take most of the page's time."""
    student = reverse("grades", args=[row.student.course_id, row.student.public_id])
    cell = '<td><a href="{}{}/">{}</a></td>'
    return mark_safe("".join(format_html(cell, student, m.item.pk, shown(m)) for m in row.marks))
