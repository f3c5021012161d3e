from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from eigengrade.courses.models import Course

from .hosts import origin
from .models import Platform

_ONLY_THESE = _("One on each line. Eigengrade calls no other host.")


def _require_https(text: str) -> None:
    if not all(map(origin, text.split())):
        raise forms.ValidationError(_("Give the whole address, starting with https://."))


class InvitationForm(forms.Form):
    name = forms.CharField(label=_("Name of the LMS"), max_length=100)
    addresses = forms.CharField(
        label=_("Addresses of the LMS"),
        help_text=_ONLY_THESE,
        max_length=2000,
        validators=[_require_https],
        widget=forms.Textarea({"rows": 3, "placeholder": "https://moodle.example.edu"}),
    )


class PlatformForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Platform
        fields = (
            *("name", "issuer", "client_id", "deployments"),
            *("login_url", "token_url", "keys_url", "other_hosts", "is_active"),
        )
        widgets = {name: forms.Textarea({"rows": 3}) for name in ("deployments", "other_hosts")}
        help_texts = {
            "deployments": _("One on each line. A launch from any other is refused."),
            "other_hosts": _ONLY_THESE,
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in ("login_url", "token_url", "keys_url", "other_hosts"):
            self.fields[name].validators.append(_require_https)


class TieForm(forms.Form):
    def __init__(self, data: Any, courses: QuerySet[Course]) -> None:
        super().__init__(data)
        self.fields["course"] = forms.ModelChoiceField(courses, label=_("One of your courses"))
