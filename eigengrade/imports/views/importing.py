"""Upload, preview, import: for questions, for the course's cards and for one's own."""

from functools import partial
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from eigengrade.chapters.cards import faces, numbers_of
from eigengrade.chapters.variants import Question
from eigengrade.courses.access import for_instructors, for_members
from eigengrade.courses.models import Enrollment
from eigengrade.formats.convert import posed_from
from eigengrade.formats.preview_file import PAGE, Packed
from eigengrade.imports.cards import card_imports, set_removed
from eigengrade.imports.forms import WaysForm
from eigengrade.imports.models import Kind, State, Upload
from eigengrade.imports.uploads import read_again, start_importing
from eigengrade.imports.wording import WAYS, listed
from eigengrade.web.refusals import Refused
from quizzes.views.bank import preview

from .uploading import progress, upload_page, uploaded

_MOST_LISTED = 50


@for_instructors
def bank(request: HttpRequest, me: Enrollment, upload: UUID | None = None) -> HttpResponse:
    page = {"tab": "bank", "title": _("Import questions")}
    if not upload:
        lead = _("From GIFT, Aiken, Moodle XML, or a quiz export from Canvas (QTI 1.2).")
        return upload_page(request, me, Kind.QUESTIONS, page | {"lead": lead})
    kept = _current(request, me, upload, Kind.QUESTIONS, as_quizzes="quizzes" in request.POST)
    if kept.state != State.READY:
        return progress(request, kept, page, _("Questions imported: %(count)d"))
    context, items = _previewed(request, kept)
    shown = [(item, preview(Question("", posed_from(item)).pose(0), 0)) for item in items]
    return TemplateResponse(request, "imports/questions.html", context | page | {"shown": shown})


def _deck(
    request: HttpRequest, me: Enrollment, upload: UUID | None = None, *, kind: Kind, tab: str
) -> HttpResponse:
    page = {"tab": tab, "title": _("Import cards")}
    if not upload:
        lead = _("From an Anki package or text export, or a spreadsheet with the front first.")
        earlier = card_imports(me.course, _owner(me, kind))[:_MOST_LISTED]
        texts = {**page, "lead": lead, "earlier": earlier}
        return upload_page(request, me, kind, texts, "imports/import_cards.html")
    chosen = {name: name in request.POST for name in ("overwrite", "restore")}
    if (kept := _current(request, me, upload, kind, **chosen)).state != State.READY:
        return progress(request, kept, page, _("Cards imported: %(count)d"))
    context, items = _previewed(request, kept)
    shown = [faces(item.front, item.back, numbers_of(item.front)[0]) for item in items]
    return TemplateResponse(request, "imports/cards.html", context | page | {"shown": shown})


def _read_again(request: HttpRequest, kept: Upload) -> None:
    if kept.state == State.READY:
        form = WaysForm(request.POST, Packed(bytes(kept.data)).choices)
        if form.is_valid():
            read_again(kept, request.POST.getlist("ways"), form.cleaned_data)


def _earlier(request: HttpRequest, me: Enrollment, source: UUID, *, kind: Kind) -> HttpResponse:
    """Removes the cards that an import added, or brings them back."""
    owner, is_removed = _owner(me, kind), "restore" not in request.POST
    found = get_object_or_404(card_imports(me.course, owner), pk=source)
    try:
        count = set_removed(me, owner, found, is_removed=is_removed)
        done = _("Cards removed: %(count)d") if is_removed else _("Cards brought back: %(count)d")
        messages.success(request, done % {"count": count})
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("import-cards" if owner else "import-course-cards", me.course_id)


course_cards = for_instructors(partial(_deck, kind=Kind.COURSE_CARDS, tab="deck"))
private_cards = for_members(partial(_deck, kind=Kind.PRIVATE_CARDS, tab="cards"))
earlier_course_cards = for_instructors(require_POST(partial(_earlier, kind=Kind.COURSE_CARDS)))
earlier_private_cards = for_members(require_POST(partial(_earlier, kind=Kind.PRIVATE_CARDS)))


def _owner(me: Enrollment, kind: Kind) -> Enrollment | None:
    return me if kind == Kind.PRIVATE_CARDS else None


def _current(request: HttpRequest, me: Enrollment, id: UUID, kind: Kind, **chosen: bool) -> Upload:
    if "read_again" in request.POST:
        _read_again(request, uploaded(me, id, kind))
    elif request.method == "POST":
        start_importing(uploaded(me, id, kind), **chosen)
    return uploaded(me, id, kind)


def _previewed(request: HttpRequest, kept: Upload) -> tuple[dict[str, Any], list[Any]]:
    packed, form = Packed(bytes(kept.data)), forms.Form({})
    if kept.problem:
        form.add_error(None, kept.problem)
    page = Paginator(range(packed.counts["items"]), PAGE).get_page(request.GET.get("page"))
    held_back = kept.summary.get("overwrite", 0) + kept.summary.get("restore", 0)
    context = {
        "upload": kept,
        "form": form,
        "compared": kept.summary,
        "page": page,
        "packed": packed,
        "ways": [(way, WAYS[way], way in kept.options.get("ways", ())) for way in packed.ways],
        "choices": WaysForm(None, packed.choices),
        "new": kept.new,
        "known": packed.counts["items"] - kept.new - held_back,
        "skipped": listed(packed.remarks("skipped")),
        "warnings": listed(packed.remarks("warnings")),
    }
    return context, packed.page(page.number)
