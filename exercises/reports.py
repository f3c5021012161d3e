"""A report as one reader may see it. Pages and API both get it from here."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from uuid import UUID

from django.db.models import QuerySet
from django.utils.functional import cached_property

from eigengrade.accounts.models import User
from eigengrade.chapters.feedback import describe, no_verdict
from eigengrade.chapters.lab_feedback import without_verdicts
from eigengrade.courses.deadlines import Terms, Timetable
from eigengrade.courses.models import CODE, STAFF, Item
from eigengrade.courses.visibility import bars_practice, keeps_solution
from eigengrade.web.language import reader_language
from eigengrade.web.prepared import prepared
from grader.reports.report import Json

from .course_mistakes import Names, names_in
from .lab_reports import with_figures
from .models import KIND, Code, Evaluation, Job, OwnMistake, Run
from .queue.lanes import place_of


@dataclass
class Reports:
    """Of one student's work on one exercise. It asks the database only for what a report needs."""

    reader: User  # That student, or one of their staff.
    work: Code  # Any piece of that work.
    now: datetime

    def of(self, job: Job) -> Json:
        """In the reader's language."""
        told = self._in_full(job)
        mistakes = [
            *told["feedback"],
            *(s["mistake"] for s in told.get("steps", ()) if s["mistake"]),
        ]
        if mistakes and self.hides(job, "hides_hints"):
            for mistake in mistakes:
                mistake["hint"] = ""
        return told

    def _in_full(self, job: Job) -> Json:
        if job.report is None:
            return no_verdict(job.status) | {"place": place_of(job)}
        if "steps" in job.report:
            return self._of_lab(job)
        is_submission = isinstance(job, Evaluation)
        has_lines = is_submission and bool(job.report.get("suspects"))
        fixes = has_lines and self.shows_fixes(job)
        told = describe(job.report, job.content, job.work.code, reader_language(), fixes=fixes)
        is_coming = isinstance(job, Evaluation) and job.awaits_explanation
        if not (is_coming or (has_lines and not self.hides(job, "hides_suspects"))):
            told["suspects"] = []
        return told | self._own_mistake(job) | {"place": None}

    def _of_lab(self, job: Job) -> Json:
        """A free run has the sample that is graded, so it must not get around a limit."""
        is_withheld = isinstance(job, Run) and bars_practice(
            self._bearing_on(job).values(), self.now
        )
        report = without_verdicts(job.report) if is_withheld else job.report
        told = describe(report, job.content, job.work.code, reader_language())
        opening, *steps = with_figures([told["opening"], *told["steps"]])
        return told | {"opening": opening, "steps": steps, "place": None}

    def shows_fixes(self, job: Job) -> bool:
        if self._is_staff:
            return True
        closings = [terms.closes_at for terms in self._bearing_on(job).values()]
        has_closed = bool(closings) and all(time and time < self.now for time in closings)
        return has_closed and not self._is_solution_kept

    def hides(self, job: Job, setting: Literal["hides_suspects", "hides_hints"]) -> bool:
        return not self._is_staff and any(
            getattr(item.assignment, setting)
            and (_counts_for(job, item) or terms.is_open(self.now))
            for item, terms in self._bearing_on(job).items()
        )

    def _bearing_on(self, job: Job) -> dict[Item, Terms]:
        """What it counted for, even if that is withdrawn, and wherever its exercise is set."""
        return {
            item: terms
            for item, terms in self._items.items()
            if _counts_for(job, item) or (item.assignment.is_published and not item.is_removed)
        }

    def _own_mistake(self, job: Job) -> Json:
        if not (isinstance(job, Evaluation) and job.behavior):
            return {}
        if not (own := self._names.get((self.work.exercise_id, job.behavior))):
            return {}
        key = OwnMistake.key_of(own.behavior)
        texts = {"title": own.title, "explanation": own.explanation, "hint": own.hint}
        entry = {"mistake": key, "misconception": None, **texts, "is_plain_text": True}
        return {"mistakes": [key], "feedback": [entry]}

    @property
    def _is_staff(self) -> bool:
        author = self.work.enrollment
        return author.user_id != self.reader.pk or (author.role in STAFF and not author.is_dropped)

    @cached_property
    def _is_solution_kept(self) -> bool:
        return keeps_solution(self.work.enrollment.course, KIND, self.work.slug, self.now)

    @cached_property
    def _items(self) -> dict[Item, Terms]:
        author = self.work.enrollment
        found = _items_named(author.course_id, self.work.slug)
        timetable = Timetable(author.course, [author.pk], {item.assignment for item in found})
        return {item: timetable.for_item(item, author) for item in found}

    @cached_property
    def _names(self) -> Names:
        return names_in(self.work.enrollment.course)


@prepared
def _items_named(course: UUID, slug: str) -> QuerySet[Item]:
    items = Item.objects.filter(assignment__course=course, kind__in=CODE, key=slug)
    return items.select_related("assignment")


def _counts_for(job: Job, item: Item) -> bool:
    return isinstance(job, Evaluation) and job.submission.item_id == item.pk
