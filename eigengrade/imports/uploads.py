"""An upload's two steps: it is read for its preview, and then imported."""

from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.db.models import Q
from django.utils import timezone

from eigengrade.formats.banks import read_bank
from eigengrade.formats.decks import read_deck
from eigengrade.formats.doubts import read_in
from eigengrade.formats.isolation import isolated
from eigengrade.formats.preview_file import Packed, Reader, pack
from eigengrade.formats.records import Reading

from . import cards, jobs, questions, rosters
from .comparing import Comparison
from .lms_gradebook import outline_of
from .models import CardImport, Kind, State, Upload


def keep(upload: Upload) -> None:
    """The rows of earlier ones stay for a while, so that their pages can say what came of them."""
    now = timezone.now()
    Upload.objects.filter(created_at__lt=now - timedelta(days=30)).delete()
    is_stale = Q(created_at__lt=now - timedelta(days=1))
    is_replaced = Q(enrollment=upload.enrollment) & ~Q(state=State.IMPORTING)
    waiting = Upload.objects.exclude(state__in=[State.IMPORTED, State.EXPIRED])
    waiting.filter(is_stale | is_replaced).update(state=State.EXPIRED, data=b"", summary={})
    upload.save()


def start_reading(upload: Upload, **options: Any) -> None:
    jobs.start(upload, _step, state=State.SENT, options=options)


def read_again(upload: Upload, ways: list[str], choices: dict[str, str]) -> None:
    """In the ways that its sender chose at its preview."""
    if upload.state == State.READY and (packed := Packed(bytes(upload.data))).is_in_doubt:
        options = {"ways": [way for way in packed.ways if way in ways], "choices": choices}
        jobs.start(upload, _step, state=State.SENT, options=options, data=packed.source())


def start_importing(upload: Upload, **options: Any) -> None:
    if upload.state == State.READY:
        jobs.start(upload, _step, state=State.IMPORTING, done=0, options=options)


def resume_uploads(now: datetime) -> None:
    jobs.resume(Upload.objects.all(), _step, now)


def _step(upload: Upload) -> jobs.Fields:
    if upload.state == State.SENT:
        return {"state": State.READY, **_read(upload)}
    count = _import(upload)
    # One that was cut off counts what came in before, too.
    done = upload.to_import if upload.tries > 1 else count
    return {"state": State.IMPORTED, "data": b"", "summary": {}, "done": done}


def _read(upload: Upload) -> jobs.Fields:
    course, data = upload.enrollment.course, bytes(upload.data)
    if upload.kind == Kind.ROSTER:
        return {"summary": rosters.summary_of(course, data, upload.options["query"])}
    if upload.kind == Kind.GRADEBOOK:
        return {"summary": outline_of(data, upload.encoding)}
    read: Reader = partial(read_deck, ways=upload.options.get("choices"))
    read = partial(
        read_in,
        upload.options.get("ways", ()),
        read_bank if upload.kind == Kind.QUESTIONS else read,
    )
    items = Packed(packed := isolated(pack, read, data, upload.encoding)).items()
    if upload.kind == Kind.QUESTIONS:
        return {"data": packed, "new": len(questions.new_questions(course, Reading(items)))}
    comparison = Comparison(course, upload.owner, items, CardImport(created_at=timezone.now()))
    return {"data": packed, "new": len(comparison.changed), "summary": comparison.summary}


def _import(upload: Upload) -> int:
    def report(done: int) -> None:
        jobs.update(upload, done=upload.done + done)

    me, name, data, options = upload.enrollment, upload.name, bytes(upload.data), upload.options
    if upload.kind == Kind.ROSTER:
        return rosters.import_roster(me, data, **options)
    reading = Packed(data).reading()
    if upload.kind == Kind.QUESTIONS:
        return questions.import_questions(
            me.user, me.course, reading, name, report=report, **options
        )
    record = CardImport(upload.pk, name, timezone.now())
    comparison = Comparison(me.course, upload.owner, reading.items, record, **options)
    return cards.import_cards(me.user, comparison, reading.files, report)
