import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from eigengrade.accounts.models import User
from eigengrade.courses.models import Assignment, Course, Enrollment, Role

ID_LENGTH = 255  # The standard's limit for a person, a course and a deployment.


class Platform(models.Model):
    """An LMS that the site's administrator has registered."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(_("Name of the LMS"), max_length=100)
    issuer = models.CharField(_("Issuer (platform ID)"), max_length=ID_LENGTH)
    client_id = models.CharField(_("Client ID"), max_length=ID_LENGTH)
    deployments = models.TextField(_("Deployment IDs"), max_length=20_000, blank=True)
    login_url = models.CharField(_("Authentication request URL"), max_length=500)
    token_url = models.CharField(_("Access token URL"), max_length=500)
    keys_url = models.CharField(_("Public keyset URL"), max_length=500)
    other_hosts = models.TextField(_("Other addresses of the LMS"), max_length=2000, blank=True)
    is_active = models.BooleanField(_("In use"), default=True)
    # Of the last launch that was rightly signed, but from a deployment that is not listed.
    refused_deployment = models.CharField(max_length=ID_LENGTH, blank=True)

    class Meta:
        ordering = ("name", "id")
        constraints = (models.UniqueConstraint(fields=["issuer", "client_id"], name="one_client"),)

    def __str__(self) -> str:
        return self.name

    @property
    def addresses(self) -> list[str]:
        return [self.login_url, self.token_url, self.keys_url, *self.other_hosts.split()]


class ToolKey(models.Model):
    """What we sign with. See keys.py."""

    private = models.TextField()
    public = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return f"key of {self.created_at}"


class Ticket(models.Model):
    """A step that may be taken once, by whoever holds its secret. See tickets.py."""

    digest = models.CharField(primary_key=True, max_length=64)
    data = models.JSONField()
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"ticket until {self.expires_at}"


class Identity(models.Model):
    """The account that a person of the LMS signs in to."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="identities")
    subject = models.CharField(max_length=ID_LENGTH)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["platform", "subject"], name="one_lms_identity"),
        )

    def __str__(self) -> str:
        return self.subject


class Tie(models.Model):
    """A course of the LMS, and ours that it opens."""

    platform = models.ForeignKey(Platform, models.PROTECT, related_name="ties")
    deployment = models.CharField(max_length=ID_LENGTH)
    context = models.CharField(max_length=ID_LENGTH)
    course = models.OneToOneField(Course, models.CASCADE, related_name="+")
    title = models.CharField(max_length=200)
    roster_url = models.TextField(blank=True)
    columns_url = models.TextField(blank=True)
    grade_scopes = models.JSONField(default=list)
    # The rest is for sending.py.
    looks_for_columns_until = models.DateTimeField(default=timezone.now)
    fingerprint = models.TextField(blank=True)
    check_at = models.DateTimeField(default=timezone.now)
    leased_until = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["platform", "deployment", "context"], name="tied_once"),
        )

    def __str__(self) -> str:
        return f"{self.platform}: {self.title}"


class Member(models.Model):
    """A person's place in a tied course. After a merge, two may have the same enrollment."""

    tie = models.ForeignKey(Tie, models.CASCADE, related_name="members")
    subject = models.CharField(max_length=ID_LENGTH)
    enrollment = models.ForeignKey(Enrollment, models.CASCADE, related_name="+")
    role = models.CharField(max_length=16, default=Role.STUDENT)  # As the LMS last gave it.

    class Meta:
        constraints = (models.UniqueConstraint(fields=["tie", "subject"], name="one_lms_member"),)

    def __str__(self) -> str:
        return self.subject


class Column(models.Model):
    """A line item: where the LMS's gradebook keeps an assignment."""

    tie = models.ForeignKey(Tie, models.CASCADE, related_name="columns")
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+")
    url = models.CharField(max_length=1000)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["tie", "url"], name="one_lms_column"),)

    def __str__(self) -> str:
        return self.url


class Delivery(models.Model):
    """The latest grade of one person in one column. Those that are not delivered are the queue."""

    column = models.ForeignKey(Column, models.CASCADE, related_name="deliveries")
    subject = models.CharField(max_length=ID_LENGTH)
    points = models.DecimalField(max_digits=10, decimal_places=2, null=True)  # None clears it.
    out_of = models.DecimalField(max_digits=10, decimal_places=2, null=True)
    is_delivered = models.BooleanField(default=False)
    stamped_at = models.DateTimeField(null=True)  # The timestamp of the last try.
    failures = models.PositiveIntegerField(default=0)
    retry_at = models.DateTimeField(null=True)
    problem = models.CharField(max_length=16, blank=True)  # A key of `hosts.PROBLEMS`.
    detail = models.TextField(blank=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["column", "subject"], name="one_delivery"),)

    def __str__(self) -> str:
        return f"{self.subject}: {self.points}"
