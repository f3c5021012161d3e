"""What a change of a course's time zone does to its assignments. It changes no mark."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from eigengrade.courses.models import Course, Extension, SectionTimes


def leave_zone(course: Course, old: ZoneInfo, now: datetime, *, keeps_clock_times: bool) -> None:
    """`course` has its new zone."""
    course.assignments.filter(opens_at__lte=now, time_zone="").update(time_zone=old.key)
    if not keeps_clock_times:
        return

    def moved(moment: datetime) -> datetime:
        """Nothing moves out of the past or into it, which would make someone late or on time."""
        same_clock = moment.astimezone(old).replace(tzinfo=course.zone).astimezone(UTC)
        return same_clock if min(moment, same_clock) > now else moment

    for assignment in course.assignments.all():
        assignment.opens_at = moved(assignment.opens_at)
        assignment.due_at = due_at = max(assignment.opens_at, moved(assignment.due_at))
        assignment.closes_at = assignment.closes_at and max(due_at, moved(assignment.closes_at))
        assignment.save(update_fields=["opens_at", "due_at", "closes_at"])
    for times in SectionTimes.objects.filter(assignment__course=course):
        times.opens_at = moved(times.opens_at)
        times.closes_at = max(times.opens_at, moved(times.closes_at))
        times.save()
    for extension in Extension.objects.filter(assignment__course=course):
        extension.due_at = extension.due_at and moved(extension.due_at)
        extension.closes_at = extension.closes_at and moved(extension.closes_at)
        extension.save(update_fields=["due_at", "closes_at"])
