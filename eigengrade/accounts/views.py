"""One's own account: profile, password and API tokens."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views as auth
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from eigengrade.web.conflicts import versioned
from eigengrade.web.forms import posted

from . import throttle
from .authentication import caller
from .forms import ProfileForm, TokenForm
from .models import User
from .password_links import password_links
from .password_reset import ResetForm, mail_works
from .services import issue_tokens
from .sessions import password_or_recent_sign_in

_MAILS_PER_WINDOW = 3


def account(request: HttpRequest) -> HttpResponse:
    user, form, secret = caller(request), TokenForm(posted(request)), ""
    if form.is_valid():
        [secret] = issue_tokens([user], form.cleaned_data["label"])
        form = TokenForm()
    tokens = user.tokens.exclude(expires_at__lt=timezone.now()).order_by("-created_at")
    context = {"form": form, "secret": secret, "tokens": tokens}
    response = render(request, "accounts/account.html", context)
    if secret:
        response["Content-Location"] = request.path
    return response


@require_POST
def revoke_token(request: HttpRequest, token: UUID) -> HttpResponse:
    get_object_or_404(caller(request).tokens, pk=token).delete()
    messages.success(request, _("The token no longer works."))
    return redirect("account")


@password_or_recent_sign_in
def profile(request: HttpRequest) -> HttpResponse:
    user = User.objects.get(pk=caller(request).pk)
    form = versioned(ProfileForm(posted(request), instance=user, owner=user))
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect("account")
    return render(request, "form.html", {"title": _("Name and email"), "form": form})


@method_decorator(password_or_recent_sign_in, "dispatch")
class ChangePassword(auth.PasswordChangeView):
    template_name = "form.html"
    success_url = reverse_lazy("account")

    def get_form_class(self) -> Any:
        return PasswordChangeForm if caller(self.request).has_usable_password() else SetPasswordForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        has_one = caller(self.request).has_usable_password()
        title = _("Change your password") if has_one else _("Set your password")
        return super().get_context_data(**context) | {"title": title}

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(
            self.request, _("Your password is changed, and any API tokens are revoked.")
        )
        return super().form_valid(form)


class ForgotPassword(auth.PasswordResetView):
    form_class = ResetForm
    template_name = "accounts/forgot.html"
    email_template_name = "accounts/reset_mail.txt"
    subject_template_name = "accounts/reset_subject.txt"
    success_url = reverse_lazy("login")
    token_generator = password_links

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context, has_mail=settings.HAS_MAIL)

    def form_valid(self, form: Any) -> HttpResponse:
        if not settings.HAS_MAIL:
            return self.form_invalid(form)
        if not mail_works():
            message = _("This site cannot send mail just now. Try later, or ask its administrator.")
            form.add_error(None, message)
            return self.form_invalid(form)
        address = form.cleaned_data["email"].casefold()
        throttle.strike({("reset", address): _MAILS_PER_WINDOW}, timezone.now())
        messages.success(self.request, _("If an account has that address, a link is on its way."))
        return super().form_valid(form)


class SetPassword(auth.PasswordResetConfirmView):
    template_name = "accounts/set_password.html"
    post_reset_login = True
    token_generator = password_links
    success_url = reverse_lazy("home")

    def form_valid(self, form: Any) -> HttpResponse:
        user = form.user
        throttle.forgive(*throttle.signing_in(user.username, self.request.META["REMOTE_ADDR"]))
        return super().form_valid(form)
