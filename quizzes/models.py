import hashlib
import json
import secrets
import uuid
from fractions import Fraction
from typing import Self

from django.db import models
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from eigengrade.chapters.marking import Marked, mark
from eigengrade.chapters.markup import excerpt
from eigengrade.chapters.questions import Option, Posed
from eigengrade.courses import attempts as raw
from eigengrade.courses.models import Course, Enrollment, Item
from eigengrade.marking.scoring import released_shares, total
from eigengrade.web.language import reader_language

OWN = "own-"  # Starts the key of whatever an instructor wrote.


def own_key() -> str:
    return f"{OWN}{secrets.token_hex(5)}"


class OwnQuestion(models.Model):
    """A question that an instructor wrote for one course."""

    course = models.ForeignKey(Course, models.PROTECT, related_name="own_questions")
    key = models.SlugField(max_length=64, default=own_key)
    body = models.JSONField()
    title = models.CharField(max_length=200, blank=True, db_default="")  # From an imported file.
    category = models.CharField(max_length=200, blank=True, db_default="")
    is_exam_only = models.BooleanField(default=False)
    is_retired = models.BooleanField(default=False)

    class Meta:
        ordering = ("id",)
        constraints = (models.UniqueConstraint(fields=["course", "key"], name="one_question"),)

    def __str__(self) -> str:
        return excerpt(self.body["prompt"][reader_language()]) or self.title or self.key


class OwnQuiz(models.Model):
    course = models.ForeignKey(Course, models.PROTECT, related_name="own_quizzes")
    key = models.SlugField(max_length=64, default=own_key)
    title = models.CharField(_("Title"), max_length=200)
    is_for_practice = models.BooleanField(_("Offer it for practice"), default=False)

    class Meta:
        ordering = ("id",)
        constraints = (models.UniqueConstraint(fields=["course", "key"], name="one_quiz"),)

    def __str__(self) -> str:
        return self.title


class Pool(models.Model):
    quiz = models.ForeignKey(OwnQuiz, models.CASCADE, related_name="pools")
    questions = models.JSONField(default=list)  # Keys, of the chapter's or the course's own.
    draw = models.PositiveSmallIntegerField(null=True)  # None asks them all.

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return f"a pool of {self.quiz}"


class Version(models.Model):
    """A question as it was posed. It never changes, and all who were asked just this share it."""

    digest = models.CharField(primary_key=True, max_length=64)
    body = models.JSONField()

    def __str__(self) -> str:
        return self.digest

    @classmethod
    def of(cls, posed: Posed) -> Self:
        body = posed.to_json()
        return cls(hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest(), body)

    @cached_property
    def posed(self) -> Posed:
        return Posed.from_json(self.body)


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def under_way(self) -> Self:
        """Graded, and not finished."""
        return self.filter(finished_at=None, item__isnull=False)


class Attempt(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    enrollment = models.ForeignKey(Enrollment, models.PROTECT, related_name="quiz_attempts")
    quiz = models.SlugField(max_length=64, db_index=False)
    item = models.ForeignKey(Item, models.PROTECT, null=True, related_name="+")  # None to practice.
    started_at = models.DateTimeField()
    ends_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    # These sum up the answers once it is finished: when the last came in, and the exact score.
    received_at = models.DateTimeField()
    earned = models.BigIntegerField(null=True)
    out_of = models.BigIntegerField(null=True)
    # [question, share of the points, digest] for each essay that staff mark. Not in `earned`.
    essays = models.JSONField(null=True)

    objects = AttemptQuerySet.as_manager()

    class Meta:
        indexes = (
            models.Index(
                fields=["item"], condition=models.Q(finished_at=None), name="attempts_under_way"
            ),
        )
        constraints = (
            models.UniqueConstraint(
                fields=["enrollment", "item"],
                condition=models.Q(finished_at=None),
                name="one_graded_attempt_at_a_time",
            ),
        )

    def __str__(self) -> str:
        return f"attempt {self.id}"

    @property
    def score_without_essays(self) -> Fraction | None:
        return Fraction(self.earned or 0, self.out_of) if self.out_of else None

    @property
    def score(self) -> Fraction | None:
        """None until it is finished, and the marks of its essays are released."""
        if not (self.essays and self.item_id):
            return self.score_without_essays
        shares = released_shares([self.item_id], [self.enrollment_id])
        return total(self.for_the_gradebook(), shares)

    def for_the_gradebook(self) -> raw.Attempt:
        parts = (raw.Part(key, Fraction(share), digest) for key, share, digest in self.essays or ())
        facts = self.enrollment_id, self.item_id or 0, self.received_at, self.earned, self.out_of
        return raw.Attempt(*facts, parts=(*parts,), source=self.id)


class Answer(models.Model):
    """One question of an attempt, from the moment that the attempt starts."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    attempt = models.ForeignKey(Attempt, models.PROTECT, related_name="answers")
    position = models.PositiveSmallIntegerField()
    question = models.SlugField(max_length=64)
    seed = models.BigIntegerField()  # Never shown.
    version = models.ForeignKey(Version, models.PROTECT, db_index=False, related_name="+")
    response = models.JSONField(null=True)  # As `marking.Response`.
    answered_at = models.DateTimeField(null=True)
    revision = models.CharField(
        max_length=32, blank=True, db_default="", default=""
    )  # Its last save.
    was_tried = models.BooleanField(default=False)  # In practice. One request wins the first try.
    # Set as the attempt finishes. It is here so that saving is one conditional UPDATE of one row.
    is_closed = models.BooleanField(default=False)

    class Meta:
        ordering = ("position",)

    def __str__(self) -> str:
        return f"answer {self.id}"

    @property
    def posed(self) -> Posed:
        return self.version.posed

    @property
    def marked(self) -> Marked:
        return mark(self.posed, self.response)

    @property
    def parts(self) -> list["Answer"]:
        """Each as if it were a question of its own. They are never stored."""
        responses = self.response or {}
        return [
            Answer(seed=self.seed, version=Version(body=body), response=responses.get(str(number)))
            for number, body in enumerate(self.version.body.get("parts", ()), 1)
        ]

    @property
    def digest(self) -> str:
        return hashlib.sha256(str(self.response).encode()).hexdigest()

    @property
    def earned(self) -> Fraction:
        """Of its question's points."""
        return self.marked.credit * Fraction(self.posed.points)

    @property
    def choices(self) -> dict[str, Option]:
        """By the id that the student sees. Ids and any shuffle come from the seed alone."""
        named = {
            hashlib.sha256(f"{self.seed}/{option.key}".encode()).hexdigest()[:12]: option
            for option in self.posed.options
        }
        if not self.posed.is_choice:
            return {}
        return named if self.posed.keeps_order else dict(sorted(named.items()))
