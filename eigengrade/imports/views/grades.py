"""Upload the gradebook of Canvas or Moodle, choose its columns, and take it back filled in."""

from uuid import UUID

from django.http import HttpRequest, HttpResponseBase
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from eigengrade.courses.access import for_instructors
from eigengrade.courses.models import Enrollment
from eigengrade.courses.selectors import students_of
from eigengrade.gradebook.book import Book
from eigengrade.imports.exports import start_export
from eigengrade.imports.forms import ColumnsForm
from eigengrade.imports.grades import new_cells, sources
from eigengrade.imports.lms_gradebook import TheirGradebook, cell_of
from eigengrade.imports.models import Kind, State
from eigengrade.imports.returned_columns import remember, remembered
from eigengrade.web.forms import posted, refusals_on
from exercises.scores import ungraded

from .exporting import file_or_progress
from .uploading import progress, upload_page, uploaded

_MOST_ROWS, _MOST_CELLS = 200, 4000  # Of the preview.


@for_instructors
def send_back(request: HttpRequest, me: Enrollment, upload: UUID | None = None) -> HttpResponseBase:
    title = _("Return grades to Canvas or Moodle")
    if not upload:
        lead = _("Export its gradebook as CSV. You get the same file back, with marks filled in.")
        page = {"tab": "gradebook", "title": title, "lead": lead}
        return upload_page(request, me, Kind.GRADEBOOK, page)
    if (kept := uploaded(me, upload, Kind.GRADEBOOK)).state != State.READY:
        return progress(request, kept, {"tab": "gradebook", "title": title})
    theirs = TheirGradebook(bytes(kept.data), kept.encoding, kept.summary)
    book = Book(me.course, timezone.now())
    earlier = remembered(me.course, theirs.columns, offered := sources(book))
    form = ColumnsForm(posted(request), theirs, offered, earlier)
    if form.is_valid() and "download" in request.POST:
        chosen = [[choice.column.place, choice.key, str(choice.out_of)] for choice in form.choices]
        options = {"chosen": chosen, "decimal_mark": form.cleaned_data["decimal_mark"]}
        with refusals_on(form):
            remember(me.course, theirs.columns, form.cleaned_data)
            export = start_export(me, Kind.GRADEBOOK, kept.name, upload=str(upload), **options)
            return file_or_progress(export)
    matches = theirs.matches(students := list(students_of(me.course)))
    matched = {match.student: match for match in matches if match.student}
    context = {
        "tab": "gradebook",
        "upload": kept,
        "form": form,
        "is_remembered": bool(earlier) and not form.is_bound,
        "ungraded": ungraded(book.items),
        "provisional": [row.student for row in book.rows(students) if row.is_provisional],
        "matched": len(matched),
        "unmatched": [match for match in matches if not match.student],
        "absent": [student for student in students if student not in matched],
    }
    if form.is_valid():
        places = [choice.column.place for choice in form.choices]
        shown = [*matched.values()][: min(_MOST_ROWS, _MOST_CELLS // len(places))]
        changes = new_cells(theirs, shown, book, form.choices, form.cleaned_data["decimal_mark"])
        context["rows"] = [
            (person, [(cell_of(old, place), cells.get(place)) for place in places])
            for person, old, cells in changes
        ]
    return TemplateResponse(request, "imports/grades.html", context)
