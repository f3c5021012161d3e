from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from coursepack import chapter as content

from .models import Chapter, ContentRow, Enrollment, Finding, Misconception


def publish_chapters(chapters: Collection[content.Chapter]) -> None:
    Chapter.objects.bulk_create((Chapter(key=c.key) for c in chapters), ignore_conflicts=True)
    publish_rows(Misconception, {c.key: c.misconceptions.keys() for c in chapters})


def publish_rows(model: type[ContentRow], keys: dict[str, Collection[str]]) -> None:
    """Make these, by chapter, the live rows, and retire the rest. Call inside a transaction."""
    rows = model._default_manager
    rows.update(retired=True)
    for chapter, present in keys.items():
        rows.bulk_create((model(chapter_id=chapter, key=k) for k in present), ignore_conflicts=True)
        rows.filter(chapter=chapter, key__in=list(present)).update(retired=False)


def record_findings(
    enrollment: Enrollment,
    item: tuple[str, str],
    source: UUID,
    handed_in_at: datetime,
    shown: dict[str, bool],
) -> None:
    """Say, by misconception, what one piece of work showed, in place of anything said before."""
    Finding.objects.filter(source=source).delete()
    about = Misconception.objects.filter(chapter=enrollment.course.chapter_id, key__in=shown)
    Finding.objects.bulk_create(
        Finding(
            enrollment=enrollment,
            misconception=misconception,
            shown=shown[misconception.key],
            item_kind=item[0],
            item_key=item[1],
            source=source,
            handed_in_at=handed_in_at,
        )
        for misconception in about
    )
