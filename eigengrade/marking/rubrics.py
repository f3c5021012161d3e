"""Making and changing rubrics. A mark names its lines, so a change reaches every mark at once."""

from collections.abc import Iterable
from decimal import Decimal

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from eigengrade.accounts.audit import Change
from eigengrade.accounts.models import Action
from eigengrade.courses.models import Enrollment, Item
from eigengrade.courses.services.courses import lock, log
from eigengrade.web.refusals import Refused
from eigengrade.web.undo import Snapshot
from grader.reports.messages import LANGUAGES

from .findings import refresh_findings
from .models import HandMark, Rubric, RubricLine
from .questions import Question

MOST_LINES = 40

_RIGHT, _MISSING = _("Right and complete"), _("Missing, or not an answer to the question")


@transaction.atomic
def rubric_for(item: Item, question: Question) -> Rubric:
    """It starts with a line for each extreme, and those that the question's author suggests."""
    out_of = round(Decimal(question.points), 2) or Decimal(1)
    rubric, is_new = item.rubrics.get_or_create(question=question.key, defaults={"out_of": out_of})
    if is_new:
        rubric.lines.create(text=_in_each_language(_RIGHT), costs=0)
        for line in question.lines:
            rubric.lines.create(text=line.text, costs=line.costs, misconception=line.misconception)
        rubric.lines.create(text=_in_each_language(_MISSING), costs=out_of)
    return rubric


@transaction.atomic
def save_line(me: Enrollment, line: RubricLine, changes: list[Change]) -> None:
    lock(me.course)
    lines = line.rubric.lines.all()
    if not line.pk and lines.count() >= MOST_LINES:
        message = _("A rubric can have up to %(count)d lines.")
        raise Refused("too_many", message % {"count": MOST_LINES})
    before = Snapshot(lines) if line.pk else None
    line.save()
    _changed(me, line.rubric, changes, before)


@transaction.atomic
def delete_line(me: Enrollment, line: RubricLine) -> None:
    lock(me.course)
    before, changes = Snapshot(line.rubric.lines.all()), [(_("Line of the rubric"), str(line), "")]
    line.delete()
    _changed(me, line.rubric, changes, before)


def copy_rubrics(old: int, new: Item) -> None:
    """From an item, by its id."""
    for rubric in Rubric.objects.filter(item=old).prefetch_related("lines"):
        copy = new.rubrics.create(question=rubric.question, out_of=rubric.out_of)
        for line in rubric.lines.all():
            copy.lines.create(text=line.text, costs=line.costs, misconception=line.misconception)


def _changed(
    me: Enrollment, rubric: Rubric, changes: Iterable[Change], before: Snapshot | None
) -> None:
    refresh_findings(me.course, HandMark.objects.filter(rubric=rubric))
    log(me, Action.RUBRIC_SAVED, rubric, changes, before)


def _in_each_language(lazy: object) -> dict[str, str]:
    def worded(language: str) -> str:
        with translation.override(language):
            return str(lazy)

    return {language: worded(language) for language in LANGUAGES}
