from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID

from eigengrade.courses.models import Finding
from eigengrade.web.prepared import insert


def findings_of(shown: Mapping[str, bool], **work: Any) -> list[Finding]:
    """`shown` says, by `chapter/misconception`, whether the work showed it or got that right."""
    return [
        Finding(misconception_id=id, shown=was_shown, **work) for id, was_shown in shown.items()
    ]


def record_findings(findings: Iterable[Finding]) -> None:
    insert([*findings])


def forget_findings(*sources: UUID) -> None:
    """Before the work is judged anew."""
    Finding.objects.filter(source__in=sources).delete()
