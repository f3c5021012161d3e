from eigengrade.courses.models import Enrollment
from eigengrade.courses.services.findings import forget_findings


def drop_repeated_marks(extra: Enrollment, kept: Enrollment) -> None:
    """Where both entries gave the same answer, one mark stays: the kept entry's, if it has one."""
    theirs = {(mark.rubric_id, mark.digest): mark for mark in kept.hand_marks.all()}
    for mark in extra.hand_marks.all():
        if other := theirs.get((mark.rubric_id, mark.digest)):
            dropped = mark if other.marked_at else other
            forget_findings(dropped.pk)
            dropped.delete()
