"""How many submissions each student needed to pass an exercise, or has made in vain."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from django.db.models import QuerySet

from eigengrade.courses.models import CODE, Course, Enrollment, Item

from .score_columns import NO_VERDICT, Verdicts, by_item, practice


@dataclass
class Effort:
    """By enrollment, the graded submissions to one exercise up to its first pass, if any."""

    to_pass: dict[int, int] = field(default_factory=dict)
    in_vain: Counter[int] = field(default_factory=Counter)
    latest: dict[int, int] = field(default_factory=dict)  # The last of the evaluations in vain.


def efforts_in(
    course: Course, students: QuerySet[Enrollment], known: Mapping[int, Verdicts]
) -> dict[str, Effort]:
    """By slug. Practice counts too. `known` has the items that the caller has read already."""
    items = Item.objects.filter(assignment__course=course, kind__in=CODE)
    slugs, ids = dict(items.values_list("pk", "key")), list(students.values_list("pk", flat=True))
    counted = {**known, **by_item(slugs.keys() - known.keys(), students)}
    by_slug = defaultdict(list)
    for slug, verdicts in [*((slugs[id], v) for id, v in counted.items()), *practice(students)]:
        by_slug[slug].append(verdicts)
    found: dict[str, Effort] = defaultdict(Effort)
    for slug, parts in by_slug.items():
        work = Verdicts._make(map(np.concatenate, zip(*parts, strict=True)))
        found[slug] = _effort(
            work.where(np.isin(work.enrollment, ids) & (work.total != NO_VERDICT))
        )
    return found


def _effort(work: Verdicts) -> Effort:
    students, whose = np.unique(work.enrollment, return_inverse=True)
    at, never = work.received_at.view(np.int64), np.iinfo(np.int64).max
    first_pass, is_pass = np.full(len(students), never), work.passed == work.total
    np.minimum.at(first_pass, whose[is_pass], at[is_pass])
    failures = np.bincount(whose[at < first_pass[whose]], minlength=len(students))
    has_passed = first_pass != never
    in_vain = work.where(~has_passed[whose])
    by_time = np.lexsort((in_vain.evaluation, in_vain.received_at))
    return Effort(
        dict(np.column_stack([students, failures + 1])[has_passed].tolist()),
        Counter(in_vain.enrollment.tolist()),
        dict(np.column_stack([in_vain.enrollment, in_vain.evaluation])[by_time].tolist()),
    )
