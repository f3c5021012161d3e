"""The site administrator's pages."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from eigengrade.accounts.administration import administrators_only
from eigengrade.lti import keys, registration
from eigengrade.lti.forms import InvitationForm, PlatformForm
from eigengrade.lti.models import Platform, ToolKey
from eigengrade.web.conflicts import versioned
from eigengrade.web.forms import posted

from .frames import for_the_lms, page


@administrators_only
def platforms(request: HttpRequest) -> HttpResponse:
    if request.POST.get("do") == "rotate":
        keys.rotate()
        messages.success(request, _("A new key signs from now on."))
        return redirect("lms-platforms")
    context = {"platforms": Platform.objects.all(), "key": ToolKey.objects.first()}
    return render(request, "lti/platforms.html", context)


@administrators_only
def invite(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(posted(request))
    if form.is_valid():
        address = request.build_absolute_uri(registration.invite(**form.cleaned_data))
        response = render(request, "lti/invitation.html", {"address": address})
        response["Content-Location"] = reverse("lms-platforms")
        return response
    context = {"title": _("Register an LMS"), "form": form, "button": _("Make the address")}
    return render(request, "form.html", context)


@administrators_only
def edit(request: HttpRequest, platform: UUID | None = None) -> HttpResponse:
    found = get_object_or_404(Platform, pk=platform) if platform else Platform()
    refused = found.refused_deployment
    refused = "" if refused in found.deployments.split() else refused
    form = versioned(PlatformForm(posted(request), instance=found))
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect("lms-platforms")
    ours = registration.our_addresses(request.build_absolute_uri("/"))
    context = {"title": _("LMS"), "form": form, "ours": ours, "refused": refused}
    return render(request, "lti/platform.html", context)


@for_the_lms
@require_GET
def register(request: HttpRequest, ticket: str) -> HttpResponse:
    configuration = request.GET.get("openid_configuration", "")
    token, site = request.GET.get("registration_token", ""), request.build_absolute_uri("/")
    return page("registered", platform=registration.register(ticket, configuration, token, site))
