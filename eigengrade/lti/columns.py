"""Finds, makes and reads the columns of the LMS's gradebook."""

from decimal import Decimal
from typing import Any

from pylti1p3.lineitem import LineItem

from eigengrade.courses.models import Assignment
from eigengrade.web.undo import row_of

from . import targets
from .connector import grade_service
from .hosts import CallFailed
from .models import Column, Delivery, Tie

_TOLERANCE = Decimal("0.011")  # In the LMS's points, which it rounds.


def find(tie: Tie) -> list[str]:
    """Notes those that were made for our assignments. Returns the address of each that it has."""
    if not tie.columns_url:
        raise CallFailed("not_allowed")
    with grade_service(tie) as service:
        theirs = {_url(item["id"]): str(item.get("resourceId")) for item in service.get_lineitems()}
    ours = {targets.key_of(each): each for each in tie.course.assignments.all()}
    for url, key in theirs.items():
        if key in ours:
            tie.columns.get_or_create(url=url, defaults={"assignment": ours[key]})
    return list(theirs)


def make(tie: Tie, assignment: Assignment) -> None:
    find(tie)
    if not tie.columns.filter(assignment=assignment).exists():
        with grade_service(tie) as service:
            url = _url(service.create_lineitem(targets.line_item(assignment)).get_id())
        tie.columns.get_or_create(url=url, defaults={"assignment": assignment})


def _url(given: Any) -> str:
    if not isinstance(given, str) or len(given) > 1000 or "\0" in given:
        raise CallFailed("unreadable")
    return given


def compare(tie: Tie) -> None:
    """Forgets the columns that were deleted there, and notes each grade that was changed there."""
    tie.columns.exclude(url__in=find(tie)).delete()
    subjects = list(tie.members.values_list("subject", flat=True))
    for column in tie.columns.all():
        deliveries = {each.subject: each for each in column.deliveries.all()}
        results = _results(tie, column)
        for subject in subjects:
            ours, theirs = deliveries.get(subject), results.get(subject)
            if theirs and not ours:
                blank = {"is_delivered": True}
                ours, _ = column.deliveries.get_or_create(subject=subject, defaults=blank)
            if ours and ours.is_delivered:
                _note(ours, theirs)


def _results(tie: Tie, column: Column) -> dict[str, tuple[Decimal, Decimal]]:
    with grade_service(tie) as service:
        results: Any = service.get_grades(LineItem().set_id(column.url))
        return {
            str(r["userId"]): (_number(r["resultScore"]), _number(r.get("resultMaximum") or 1))
            for r in results
            if r.get("resultScore") is not None
        }


def _number(given: Any) -> Decimal:
    return Decimal(round(float(given) * 100)).scaleb(-2)


def _note(ours: Delivery, theirs: tuple[Decimal, Decimal] | None) -> None:
    if theirs and ours.points is not None and ours.out_of:
        is_same = abs(ours.points / ours.out_of * theirs[1] - theirs[0]) <= _TOLERANCE
    else:
        is_same = theirs is None and ours.points is None
    detail = f"{theirs[0]} / {theirs[1]}" if theirs else "—"
    found = ("", "") if is_same else ("changed", detail)
    if found != (ours.problem, ours.detail):
        unmoved = row_of(ours).filter(is_delivered=True, stamped_at=ours.stamped_at)
        unmoved.update(problem=found[0], detail=found[1])
