import hashlib
import uuid
from typing import Any

from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _


class User(AbstractUser):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    # One field, as written: family names come first in Chinese and last in English.
    name = models.CharField(max_length=150, blank=True)
    can_create_courses = models.BooleanField(default=False)
    password_links = models.PositiveIntegerField(
        default=0
    )  # How many were made. See password_links.py.
    is_sitting = models.BooleanField(default=False, db_default=False)  # An exam, as a student.
    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]

    _password: str | None  # Django's: a new password that is not saved yet.

    def save(self, **kwargs: Any) -> None:
        if self._state.adding:
            self._refuse_a_look_alike()
        elif self._password is not None:
            self.tokens.all().delete()  # Whoever had the old password may have made some.
        super().save(**kwargs)

    def clean(self) -> None:
        super().clean()
        self._refuse_a_look_alike()

    def _refuse_a_look_alike(self) -> None:
        """Not a constraint, since sites may hold such pairs, and both must keep working."""
        alike = User.objects.filter(username__iexact=self.username)
        if alike.exists() and not alike.filter(username=self.username).exists():
            message = _("Another account has that username, but for upper and lower case.")
            raise ValidationError(message)

    def get_full_name(self) -> str:
        return self.name or self.username

    get_short_name = get_full_name

    @property
    def is_teacher(self) -> bool:
        return self.can_create_courses or self.is_superuser


class Token(models.Model):
    """A bearer token. Only its hash is kept."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    label = models.CharField(max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    # Only a notebook's has these. It works on that course's notebook routes, and nowhere else.
    course = models.UUIDField(null=True)
    expires_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"token of {self.user}"

    @staticmethod
    def digest_of(secret: str) -> str:
        # 256 random bits cannot be guessed, so a fast hash is enough.
        return hashlib.sha256(secret.encode()).hexdigest()


class DeviceCode(models.Model):
    """A notebook's request for a token, until someone approves it. See device_codes.py."""

    code = models.CharField(primary_key=True, max_length=8)
    digest = models.CharField(max_length=64)
    course = models.UUIDField()
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.code[:4]}-{self.code[4:]}"


class Strike(models.Model):
    """One try at something that must not be guessed. See throttle.py."""

    key = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"strike at {self.at}"


class Action(models.TextChoices):
    ACCOUNT_SAVED = "account-saved", _("Saved an account")
    RESET_LINK = "reset-link", _("Made a password link")
    COURSE_SAVED = "course-saved", _("Saved the course")
    CHAPTER_ADDED = "chapter-added", _("Added a chapter")
    CHAPTER_REMOVED = "chapter-removed", _("Removed a chapter")
    TOPICS_SHOWN = "topics-shown", _("Changed the topics that students see")
    EXERCISE_REWORDED = "exercise-reworded", _("Reworded an exercise")
    EXERCISE_PUBLISHED = "exercise-published", _("Published an exercise")
    EXERCISE_WITHDRAWN = "exercise-withdrawn", _("Withdrew an exercise")
    JOINING_CHANGED = "joining-changed", _("Changed how people join")
    LINKS_READ = "links-read", _("Downloaded activation links")
    ROSTER_IMPORTED = "roster-imported", _("Imported a roster")
    PERSON_SAVED = "person-saved", _("Saved a person")
    JOINED = "joined", _("Joined the course")
    ADMITTED = "admitted", _("Admitted a person")
    DECLINED = "declined", _("Declined a request to join")
    MERGED = "merged", _("Merged two entries")
    DROPPED = "dropped", _("Dropped a person")
    RESTORED = "restored", _("Brought a person back")
    CATEGORY_SAVED = "category-saved", _("Saved a category")
    CATEGORY_DELETED = "category-deleted", _("Deleted a category")
    ASSIGNMENT_SAVED = "assignment-saved", _("Saved an assignment")
    ASSIGNMENT_DELETED = "assignment-deleted", _("Deleted an assignment")
    EXTENDED = "extended", _("Granted an extension")
    EXTENSION_REMOVED = "extension-removed", _("Removed an extension")
    OVERRIDDEN = "overridden", _("Set a grade")
    OVERRIDE_REMOVED = "override-removed", _("Went back to the computed grade")
    QUESTION_SAVED = "question-saved", _("Saved a question")
    QUESTIONS_IMPORTED = "questions-imported", _("Imported questions")
    CARDS_IMPORTED = "cards-imported", _("Imported cards")
    QUIZ_SAVED = "quiz-saved", _("Saved a quiz")
    KEY_CORRECTED = "key-corrected", _("Applied a corrected key")
    CARD_SAVED = "card-saved", _("Saved a card")
    CARD_DELETED = "card-deleted", _("Deleted a card")
    TOPICS_OPENED = "topics-opened", _("Changed the open topics")
    MISTAKE_NAMED = "mistake-named", _("Named a mistake")
    MISTAKE_UNNAMED = "mistake-unnamed", _("Removed a mistake's name")
    REGRADE_STARTED = "regrade-started", _("Started a regrade")
    REGRADE_APPLIED = "regrade-applied", _("Applied a regrade")
    REGRADE_DISCARDED = "regrade-discarded", _("Discarded a regrade")
    REGRADE_UNDONE = "regrade-undone", _("Undid a regrade")
    FILE_REQUEST_SAVED = "file-request-saved", _("Saved a file to hand in")
    RUBRIC_SAVED = "rubric-saved", _("Changed a rubric")
    MARKING_CHANGED = "marking-changed", _("Changed who sees marks and names")
    MARK_CHANGED = "mark-changed", _("Changed a mark")
    TERM_PLANNED = "term-planned", _("Changed the term's plan")
    UNDONE = "undone", _("Undid a change")


class AuditEntry(models.Model):
    """Who changed what. No entry is ever removed."""

    course = models.UUIDField(null=True, db_index=True)  # None for the site itself.
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # Or a command.
    action = models.CharField(max_length=32, choices=Action)
    subject = models.TextField(blank=True)
    # [English label, before, after]. A value is text as typed, or a list of choices in English.
    changes = models.JSONField(default=list)
    undo = models.JSONField(null=True)  # See web/undo.py. None if it cannot be undone, or has been.
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return f"{self.action} {self.subject}"

    @property
    def worded_changes(self) -> list[tuple[str, str, str]]:
        return [(gettext(label), _worded(old), _worded(new)) for label, old, new in self.changes]


def _worded(value: str | list[str]) -> str:
    return value if isinstance(value, str) else ", ".join(map(gettext, value))
