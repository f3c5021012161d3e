from urllib.parse import urlencode
from uuid import UUID

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from eigengrade.accounts.administration import administrators_only
from eigengrade.accounts.authentication import caller
from eigengrade.accounts.forms import OwnerForm
from eigengrade.accounts.models import User
from eigengrade.accounts.sessions import password_or_recent_sign_in
from eigengrade.web.forms import posted, refusals_on
from eigengrade.web.refusals import Forbidden, Refused

from . import oidc, services
from .provider import Provider
from .selectors import identity_of


@login_not_required
@require_GET
@never_cache
def sign_on(request: HttpRequest) -> HttpResponse:
    """Reached by a link, since the CSP's form-action stops a form's redirect to another site."""
    provider, page = _provider(), request.GET.get("next", "")
    if not (page.startswith("/") and url_has_allowed_host_and_scheme(page, None)):
        page = reverse("home")
    if request.user.is_authenticated:
        return redirect(page)
    try:
        return redirect(oidc.begin(request, provider, oidc.Purpose(page)))
    except Refused as refusal:
        return _turn_back(request, str(refusal), page)


@login_not_required
@require_GET
@never_cache
def done(request: HttpRequest) -> HttpResponse:
    """Where the provider sends the browser back to."""
    provider = _provider()
    purpose = oidc.purpose_of(request, provider)
    if request.user.is_authenticated and not (purpose and purpose.link_to):  # By Back, or a tab.
        return redirect(purpose.next if purpose else "home")
    if not purpose:
        return _turn_back(request, _("That did not finish. Sign in again."), reverse("home"))
    try:
        if purpose.link_to:
            _link(request, provider, purpose.link_to)
        else:
            _sign_in(request, provider)
    except Refused as refusal:
        return _turn_back(request, str(refusal), purpose.next)
    return redirect(purpose.next)


@password_or_recent_sign_in
@never_cache
def link(request: HttpRequest) -> HttpResponse:
    provider, user = _provider(), caller(request)
    if identity_of(user):
        return redirect("account")
    form = OwnerForm(posted(request), owner=user)
    context = {"title": _("Link your school account"), "form": form, "button": _("Continue")}
    if form.is_valid():
        with refusals_on(form):
            address = oidc.begin(request, provider, oidc.Purpose(reverse("account"), str(user.pk)))
            # A page that leads on by itself is no redirect, so form-action allows it.
            response = render(request, "sso/leaving.html", context | {"address": address})
            response["Refresh"] = f"0; url={address}"
            return response
    lead = _("Next, choose your account at %(provider)s. From then on it signs you in here.")
    return render(request, "form.html", context | {"lead": lead % {"provider": provider.name}})


def unlink(request: HttpRequest) -> HttpResponse:
    _provider()
    user = caller(request)
    if not (identity := identity_of(user)):
        return redirect("account")
    if not user.has_usable_password():
        messages.warning(request, _("Set a password first, or you could not sign in again."))
        return redirect("change-password")
    form = OwnerForm(posted(request), owner=user)
    if form.is_valid():
        services.unlink(user, identity)
        messages.success(request, _("The school account is no longer linked."))
        return redirect("account")
    context = {"title": _("School account"), "lead": identity, "form": form, "button": _("Unlink")}
    return render(request, "form.html", context)


@administrators_only
@require_POST
def unlink_for(request: HttpRequest, user: UUID) -> HttpResponse:
    _provider()
    if identity := identity_of(get_object_or_404(User, pk=user)):
        services.unlink(caller(request), identity)
    messages.success(request, _("The school account is no longer linked."))
    return redirect("edit-account", user)


def _provider() -> Provider:
    if not settings.SSO_PROVIDER:
        raise Http404
    return settings.SSO_PROVIDER


def _sign_in(request: HttpRequest, provider: Provider) -> None:
    user, is_new = services.account_for(provider, oidc.finish(request, provider))
    auth.login(request, user)
    if is_new:
        message = _(
            "You have a new account, %(username)s. If you already had one here, sign out, "
            "sign in with its password, and link your school account on the account page."
        )
        messages.info(request, message % {"username": user.username})


def _link(request: HttpRequest, provider: Provider, account: str) -> None:
    if account != str(request.user.pk):
        raise Forbidden("forbidden", _("That did not finish. Sign in again."))
    if hasattr(request, "exam"):  # The lockdown leaves this route open, for signing in.
        raise Forbidden("exam_under_way", _("This is closed while you sit your exam."))
    identity = services.link(caller(request), provider, oidc.finish(request, provider))
    messages.success(request, _("You can now sign in as %(account)s.") % {"account": identity})


def _turn_back(request: HttpRequest, message: str, page: str) -> HttpResponse:
    messages.error(request, message)
    if request.user.is_authenticated:
        return redirect(page)
    return redirect(f"{reverse('login')}?{urlencode({'next': page})}")
