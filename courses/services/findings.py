from datetime import datetime
from uuid import UUID

from courses.models import Finding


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


def forget_findings(source: UUID) -> None:
    """Before the work is judged anew."""
    Finding.objects.filter(source=source).delete()
