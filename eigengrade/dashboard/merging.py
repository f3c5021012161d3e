"""Makes one entry of two that are the same student's, with all the work of both."""

from django.db import models, transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from eigengrade.accounts.models import Action
from eigengrade.courses.models import Enrollment
from eigengrade.courses.services.courses import lock, log
from eigengrade.lessons.models import Reading
from eigengrade.marking.merging import drop_repeated_marks
from eigengrade.web.refusals import Refused
from eigengrade.web.undo import Snapshot
from exercises.drafts import keep_in_history
from exercises.models import Submission
from flashcards.merging import merge_learners, rows_of_learners


@transaction.atomic
def merge(me: Enrollment, extra: Enrollment, kept: Enrollment) -> None:
    """`kept` takes from `extra` only the details that it lacks, the account among them."""
    lock(me.course)
    both = me.course.enrollments.select_for_update().in_bulk([extra.pk, kept.pk])
    if len(both) < 2 or any(entry.is_staff for entry in both.values()):
        raise Refused("not_two_students", _("Only two students' entries can be merged."))
    extra, kept = both[extra.pk], both[kept.pk]
    _refuse_rival_decisions(extra, kept)
    # Every table that points at an enrollment, so that a new kind of work is never left behind.
    relations = Enrollment._meta.get_fields(include_hidden=True)
    keys = [relation.field for relation in relations if isinstance(relation, models.ManyToOneRel)]
    before = Snapshot(
        me.course.enrollments.filter(pk__in=both),
        *(models.QuerySet(key.model).filter(**{f"{key.name}__in": list(both)}) for key in keys),
        *rows_of_learners(list(both)),
    )
    _settle_duplicates(extra, kept)
    merge_learners(extra, kept)
    drop_repeated_marks(extra, kept)
    for key in keys:  # Past the model's own manager, since a submission's forbids any change.
        models.QuerySet(key.model).filter(**{key.name: extra}).update(**{key.name: kept})
    changes = [
        (gettext_lazy("Name"), extra, kept),
        (gettext_lazy("Account"), extra.user, kept.user or extra.user),
    ]
    for name in ("user", "student_id", "email", "section"):
        setattr(kept, name, getattr(kept, name) or getattr(extra, name))
    kept.time_factor = max(kept.time_factor, extra.time_factor)
    extra.delete()
    kept.save()
    log(me, Action.MERGED, kept, changes, before)


def _refuse_rival_decisions(extra: Enrollment, kept: Enrollment) -> None:
    """Which of two stands is for staff to say."""
    if grade := extra.overrides.filter(item__in=kept.overrides.values("item")).first():
        message = _("Both entries have a grade set by staff for %(item)s. Remove one first.")
        raise Refused("two_grades", message % {"item": grade.item})
    extended = kept.extensions.values("assignment")
    if extension := extra.extensions.filter(assignment__in=extended).first():
        message = _("Both entries have an extension for %(item)s. Remove one first.")
        raise Refused("two_extensions", message % {"item": extension.assignment})
    if sitting := extra.sittings.filter(assignment__in=kept.sittings.values("assignment")).first():
        message = _("Both entries have sat %(item)s, so they cannot be merged.")
        raise Refused("two_sittings", message % {"item": sitting.assignment})
    if extra.sittings.filter(finished_at=None) or kept.sittings.filter(finished_at=None):
        raise Refused(
            "exam_under_way", _("One of them is sitting an exam. Merge once it has ended.")
        )
    taking = kept.quiz_attempts.filter(finished_at=None).values("item")
    if attempt := extra.quiz_attempts.filter(finished_at=None, item__in=taking).first():
        message = _("Both entries have an attempt under way at %(item)s. Merge once one has ended.")
        raise Refused("two_attempts", message % {"item": attempt.item})


def _settle_duplicates(extra: Enrollment, kept: Enrollment) -> None:
    read = Reading.objects.filter(enrollment=kept).values("topic")
    Reading.objects.filter(enrollment=extra, topic__in=read).delete()
    keys = kept.submissions.exclude(idempotency_key="").values("idempotency_key")
    repeated = Submission._base_manager.filter(enrollment=extra, idempotency_key__in=keys)
    repeated.update(idempotency_key="")
    for draft in extra.drafts.filter(exercise__in=kept.drafts.values("exercise")):
        pair = (draft, kept.drafts.get(exercise=draft.exercise_id))
        older = min(pair, key=lambda each: each.saved_at)
        keep_in_history(older)
        older.delete()
