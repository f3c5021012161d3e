from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from coursepack import chapter as content

from .models import Chapter, ContentRow, Finding, Misconception


def publish_chapters(chapters: Collection[content.Chapter]) -> None:
    Chapter.objects.bulk_create((Chapter(key=c.key) for c in chapters), ignore_conflicts=True)
    publish_rows(Misconception, {c.key: c.misconceptions.keys() for c in chapters})


def publish_rows(model: type[ContentRow], keys: dict[str, Collection[str]]) -> None:
    """Make these, by chapter, the live rows, and retire the rest. Call inside a transaction."""
    rows = model._default_manager
    rows.update(retired=True)
    for chapter, present in keys.items():
        rows.bulk_create((model.named(chapter, key) for key in present), ignore_conflicts=True)
        rows.filter(chapter=chapter, key__in=list(present)).update(retired=False)


def record_findings(
    enrollment_id: int, kind: str, item_id: str, source: UUID, at: datetime, shown: dict[str, bool]
) -> None:
    """Say, by misconception, whether one piece of work showed it or got that point right."""
    chapter, _, item_key = item_id.partition("/")
    Finding.objects.bulk_create(
        Finding(
            enrollment_id=enrollment_id,
            misconception_id=f"{chapter}/{key}",
            shown=was_shown,
            item_kind=kind,
            item_key=item_key,
            source=source,
            handed_in_at=at,
        )
        for key, was_shown in shown.items()
    )
