from django.db.models import QuerySet

from eigengrade.courses.models import MARK, Course, Finding
from eigengrade.courses.services.findings import findings_of, record_findings

from .models import HandMark


def refresh_findings(course: Course, marks: QuerySet[HandMark]) -> None:
    """Once released, a line shows its misconception. Full points put all of the rubric's right."""
    Finding.objects.filter(source__in=marks.values("pk")).delete()
    released = marks.filter(marked_at__isnull=False, rubric__item__are_marks_released=True)
    catalog, findings = course.misconceptions, []
    for mark in released.prefetch_related("rubric__lines", "rubric__item"):
        put_right = mark.rubric.lines.all() if mark.share == 1 else ()
        shown = {line.misconception: False for line in put_right}
        shown |= {line.misconception: True for line in mark.applied}
        findings += findings_of(
            {catalog[key].id: was_shown for key, was_shown in shown.items() if key in catalog},
            enrollment_id=mark.enrollment_id,
            item_kind=MARK,
            item_key=mark.rubric.item.key,
            source=mark.id,
            handed_in_at=mark.handed_in_at,
        )
    record_findings(findings)
