"""Carries out the decision to apply or undo a regrade, a few whole students at a time.

The rows themselves say what is left, so any worker can go on from wherever another stopped.
"""

import time

from django.db import connection, transaction
from django.db.models import Count, Q, QuerySet

from eigengrade.accounts import audit
from eigengrade.accounts.models import Action
from eigengrade.courses.services.findings import forget_findings
from exercises.findings import note_findings
from exercises.models import Evaluation, Regrade
from exercises.versions import held_versions

BATCH_SIZE = 200
_ENDS = {
    Regrade.State.APPLYING: (Regrade.State.APPLIED, Action.REGRADE_APPLIED),
    Regrade.State.UNDOING: (Regrade.State.UNDONE, Action.REGRADE_UNDONE),
}


def has_decisions() -> bool:
    return Regrade.objects.filter(state__in=_ENDS).exists()


def apply_next_batch() -> bool:
    """Says whether there was anything to do."""
    ours = Q(exercise__version__in=held_versions()) | Q(exercise__retired=True)
    if not (regrade := Regrade.objects.filter(ours, state__in=_ENDS).order_by("?").first()):
        return False
    left = regrade.left_to_switch()
    students = _next_students(left)
    with transaction.atomic():
        unchanged = Regrade.objects.filter(pk=regrade.pk, state=regrade.state)
        if not unchanged.select_for_update(no_key=True):
            return True
        if students:
            rows = left.filter(submission__enrollment__in=students).values_list("replaces", "pk")
            is_undoing = regrade.state == Regrade.State.UNDOING
            _switch({new: old for old, new in rows} if is_undoing else dict(rows))
        else:
            state, action = _ENDS[Regrade.State(regrade.state)]
            unchanged.update(state=state)
            audit.record(regrade.decided_by, regrade.course_id, action, regrade)
    if students and connection.vendor == "sqlite":
        time.sleep(0.1)  # SQLite has no queue: a writer that waits tries ten times a second.
    return True


def _next_students(left: QuerySet[Evaluation]) -> list[int]:
    students, size = [], 0
    for student, count in left.values_list("submission__enrollment").annotate(Count("pk")):
        students.append(student)
        if (size := size + count) >= BATCH_SIZE:
            break
    return students


def _switch(successors: dict[int, int]) -> None:
    """From each current evaluation to its successor. Findings are written only if they differ."""
    old = Evaluation.objects.filter(pk__in=successors.keys())
    new = Evaluation.objects.filter(pk__in=successors.values())
    old.update(is_current=False)
    new.update(is_current=True)
    gists = {pk: gist for pk, *gist in (old | new).values_list("pk", "status", "report__mistakes")}
    differing = [after for before, after in successors.items() if gists[before] != gists[after]]
    changed = list(Evaluation.objects.filter(pk__in=differing).select_related("submission"))
    forget_findings(*(evaluation.submission_id for evaluation in changed))
    note_findings(*changed)
