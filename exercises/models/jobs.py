"""The rows of the queue, and the regrades that add to it."""

import re
import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from eigengrade.accounts.models import User
from eigengrade.chapters.chapter import Problem
from eigengrade.courses.models import (
    Course,
    Enrollment,
    ExerciseVersion,
    content_of_version,
)

from .content import Exercise, published_content
from .work import Code, Submission


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    PASSED = "passed"
    FAILED = "failed"
    SYSTEM_ERROR = "system_error"


PENDING = (Status.QUEUED, Status.RUNNING)
_QUEUE_ORDER = ("status", "lane", "rank", "created_at")


class Lane(models.TextChoices):
    FAST = "fast", _("Fast")
    SLOW = "slow", _("Slow")
    LAB = "lab", _("Labs")
    SNIPPET = "snippet", _("Code in lessons")
    REGRADE = "regrade", _("Regrades")
    EXPLAIN = "explain", _("Explanations")
    PROOF = "proof", _("Proofs of exercises")


class Job(models.Model):
    """Work for the sandbox. The row is the truth, and a Celery message only wakes a worker."""

    WORK = ""  # The path to its code, in a filter.

    status = models.CharField(max_length=16, choices=Status, default=Status.QUEUED)
    lane = models.CharField(max_length=8, choices=Lane, default=Lane.FAST)
    rank = models.PositiveSmallIntegerField(default=0)  # Its student's jobs that were then pending.
    # Counts claims, and so also fences: only the holder of the latest claim may finish the job.
    tries = models.PositiveSmallIntegerField(default=0)
    lease_until = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    report = models.JSONField(null=True)

    class Meta:
        abstract = True

    @property
    def is_pending(self) -> bool:
        return self.status in PENDING

    @property
    def work(self) -> Code:
        raise NotImplementedError

    @property
    def content(self) -> Problem | None:
        """None once a chapter's exercise is retired."""
        raise NotImplementedError

    @property
    def awaited(self) -> tuple[str, int]:
        """The id by which a request waits for it, and the enrollment whose it is."""
        return str(self.work.pk), self.work.enrollment_id


class Judging(Job):
    """Code against an exercise. That of a course's own stays with the version that it was given."""

    exercise_version = models.ForeignKey(
        ExerciseVersion, models.PROTECT, null=True, db_index=False, related_name="+"
    )

    class Meta:
        abstract = True

    @property
    def content(self) -> Problem | None:
        version = self.exercise_version_id
        return content_of_version(version) if version else published_content(self.work.exercise_id)


class Regrade(models.Model):
    """A new evaluation for each of a course's submissions to one exercise, current if applied."""

    class State(models.TextChoices):
        OPEN = "open", _("Not applied yet")
        APPLYING = "applying", _("Being applied")
        APPLIED = "applied", _("Applied")
        DISCARDED = "discarded", _("Discarded")
        UNDOING = "undoing", _("Being undone")
        UNDONE = "undone", _("Undone")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    course = models.ForeignKey(Course, models.PROTECT, related_name="regrades")
    exercise = models.ForeignKey(Exercise, models.PROTECT, related_name="regrades")
    state = models.CharField(max_length=16, choices=State, default=State.OPEN)
    # Who last asked to apply or undo it. The log names them once that is done.
    decided_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.exercise_id.partition("/")[2]

    @property
    def content(self) -> Problem | None:
        return published_content(self.exercise_id)

    @property
    def is_switching(self) -> bool:
        return self.state in (self.State.APPLYING, self.State.UNDOING)

    def with_verdicts(self) -> "models.QuerySet[Evaluation]":
        """Where grading failed this time, the old score stays."""
        return self.evaluations.filter(status__in=[Status.PASSED, Status.FAILED])

    def left_to_switch(self) -> "models.QuerySet[Evaluation]":
        return self.with_verdicts().filter(is_current=self.state == self.State.UNDOING)


class Evaluation(Judging):
    """One grading of a submission. A regrade adds another."""

    WORK = "submission__"

    submission = models.ForeignKey(
        Submission, models.PROTECT, related_name="evaluations", db_index=False
    )
    is_current = models.BooleanField(default=True)
    regrade = models.ForeignKey(Regrade, models.PROTECT, null=True, related_name="evaluations")
    replaces = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    # The score as an exact fraction. Null until there is a verdict: our fault is never a zero.
    cases_passed = models.PositiveSmallIntegerField(null=True)
    cases_total = models.PositiveSmallIntegerField(null=True)
    # Of a lab, whose cases are its points: [key, points, digest] for each step that staff mark.
    by_hand = models.JSONField(null=True)
    grader_digest = models.CharField(max_length=64, blank=True)
    versions = models.JSONField(default=dict)
    # Equal for wrong answers that are alike. Blank if the exercise has a name for the mistake.
    behavior = models.CharField(max_length=64, blank=True)

    class Meta:
        indexes = (
            models.Index(fields=_QUEUE_ORDER),
            # For the gradebook, as on Submission: the rows hold long reports.
            models.Index(fields=["submission", "is_current", "cases_passed", "cases_total"]),
            models.Index(
                fields=["submission", "is_current", "behavior"],
                condition=models.Q(behavior__gt=""),
                name="unnamed_behaviors",
            ),
        )
        constraints = (
            models.UniqueConstraint(
                fields=["submission"], condition=models.Q(is_current=True), name="one_current"
            ),
        )

    def __str__(self) -> str:
        return f"evaluation {self.pk}"

    @property
    def work(self) -> Submission:
        return self.submission

    @property
    def awaits_explanation(self) -> bool:
        is_unexplained = self.status == Status.FAILED and "suspects" not in self.report
        return is_unexplained and self.content is not None


class Explanation(Job):
    """Adds to the report of a failed evaluation. It has passed once that is done."""

    WORK = "evaluation__submission__"
    WATCHED, UNWATCHED = 0, 1  # Its ranks.

    evaluation = models.OneToOneField(Evaluation, models.CASCADE, related_name="+")
    lane = models.CharField(max_length=8, choices=Lane, default=Lane.EXPLAIN)

    class Meta:
        indexes = (models.Index(fields=_QUEUE_ORDER),)

    def __str__(self) -> str:
        return f"explanation {self.pk}"

    @property
    def work(self) -> Submission:
        return self.evaluation.submission

    @property
    def content(self) -> Problem | None:
        return self.evaluation.content


class Run(Judging, Code):  # noqa: DJ008 (Code has __str__)
    """A free try on the statement's examples. It counts for nothing, and is kept for a day."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)

    class Meta:
        indexes = (models.Index(fields=_QUEUE_ORDER), models.Index(fields=["created_at"]))

    @property
    def work(self) -> "Run":
        return self


class Proof(Job):
    """Tries an instructor's file. If it passes, it has made a version."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    enrollment = models.ForeignKey(Enrollment, models.PROTECT, related_name="proofs")
    lane = models.CharField(max_length=8, choices=Lane, default=Lane.PROOF)
    source = models.TextField()
    based_on = models.PositiveIntegerField(null=True)  # As on a version.

    class Meta:
        indexes = (models.Index(fields=_QUEUE_ORDER),)

    def __str__(self) -> str:
        return f"proof {self.pk}"

    @property
    def awaited(self) -> tuple[str, int]:
        return str(self.pk), self.enrollment_id

    @property
    def first_line(self) -> str:
        """Without its quotes, so usually the title."""
        return re.sub(r"""^r?["']{3}[#\s]*""", "", self.source.strip()).partition("\n")[0]

    @property
    def version(self) -> ExerciseVersion:
        """They share their id."""
        return ExerciseVersion.objects.get(pk=self.pk)


class Snippet(Job):
    """A lesson's block of code, as a reader has edited it. Like a run, it is kept for a day."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    enrollment = models.ForeignKey(Enrollment, models.PROTECT, related_name="snippets")
    lane = models.CharField(max_length=8, choices=Lane, default=Lane.SNIPPET)
    lesson = models.SlugField(max_length=64, db_index=False)
    code = models.TextField()

    class Meta:
        indexes = (models.Index(fields=_QUEUE_ORDER), models.Index(fields=["created_at"]))

    def __str__(self) -> str:
        return f"snippet {self.pk}"

    @property
    def awaited(self) -> tuple[str, int]:
        return str(self.pk), self.enrollment_id


JUDGED: tuple[type[Job], ...] = (Evaluation, Run)  # Someone waits for their verdicts.
ON_CODE: tuple[type[Job], ...] = (*JUDGED, Explanation)
MODELS: tuple[type[Job], ...] = (*ON_CODE, Proof, Snippet)
