from typing import Any

from django import forms
from django.contrib.auth import forms as auth
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from eigengrade.web.refusals import Throttled

from . import known_browsers, throttle
from .models import User


class SignInForm(auth.AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        assert self.request
        username = self.cleaned_data.get("username", "")
        account = User.objects.filter(username=username).first()
        browser = known_browsers.known_as(self.request, account) if account else None
        limits = throttle.signing_in(username, self.request.META.get("REMOTE_ADDR", ""), browser)
        try:
            throttle.strike(limits, timezone.now())
        except Throttled as refusal:
            raise forms.ValidationError(str(refusal), refusal.code) from None
        cleaned = super().clean()
        if self.user_cache:
            throttle.forgive(*limits)
        return cleaned

    def get_invalid_login_error(self) -> forms.ValidationError:
        return forms.ValidationError(
            _("That username and password do not match. Both are case-sensitive.")
        )


class SignUpForm(auth.UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("username", "email")
        labels = {"username": _("Username"), "email": _("Email")}
        help_texts = {
            "username": _("Letters and digits, such as your student ID."),
            "email": _("Optional. It is used only to reset your password."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        del self.fields["username"].widget.attrs["autofocus"]


class OwnerForm(forms.Form):
    """For a change to the ways into an account, which an unattended browser must not make.

    Guard its view with `password_or_recent_sign_in`, for an owner who has no password.
    """

    current = forms.CharField(label=_("Your password"), strip=False, widget=forms.PasswordInput)

    def __init__(self, *args: Any, owner: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.owner = owner
        if not owner.has_usable_password():
            del self.fields["current"]

    def clean_current(self) -> None:
        if not self.owner.check_password(self.cleaned_data["current"]):
            raise forms.ValidationError(_("That is not your password."))


class ProfileForm(OwnerForm, forms.ModelForm):  # type: ignore[type-arg]
    """Whoever changes the address can reset the password."""

    class Meta:
        model = User
        fields = ("name", "email")
        labels = {"name": _("Name"), "email": _("Email")}


class TokenForm(forms.Form):
    label = forms.CharField(label=_("What the token is for"), max_length=100)


class AccountForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("username", "name", "email", "can_create_courses", "is_superuser", "is_active")
        labels = {
            "username": _("Username"),
            "name": _("Name"),
            "email": _("Email"),
            "can_create_courses": _("May create courses"),
            "is_superuser": _("Site administrator"),
            "is_active": _("May sign in"),
        }
        help_texts = dict.fromkeys(fields, "")
