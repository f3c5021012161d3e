from django.db import models

from eigengrade.accounts.models import User


class Identity(models.Model):
    """An account at a provider, and the account here that it signs in to."""

    user = models.ForeignKey(User, models.CASCADE, related_name="school_accounts")
    issuer = models.CharField(max_length=255)
    subject = models.CharField(max_length=255)
    label = models.CharField(max_length=255)  # Such as its address. Only ever shown.
    linked_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_per_identity"),
            models.UniqueConstraint(fields=["issuer", "user"], name="one_identity_per_provider"),
        )

    def __str__(self) -> str:
        return self.label
