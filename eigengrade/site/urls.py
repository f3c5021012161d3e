from importlib import import_module

from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language
from drf_spectacular.views import SpectacularAPIView

from eigengrade.web import errors
from eigengrade.web.write_once import repeatable

from . import health

_APPS = (
    "eigengrade.accounts",
    "eigengrade.courses",
    "exercises",
    "quizzes",
    "flashcards",
    "eigengrade.lessons",
    "eigengrade.handins",
    "eigengrade.gradebook",
    "eigengrade.imports",
    "eigengrade.exams",
    "eigengrade.threads",
    "eigengrade.sso",
    "eigengrade.lti",
    "eigengrade.dashboard",
)
_URLS = [import_module(f"{app}.urls") for app in _APPS]

urlpatterns = [
    path("healthz", health.healthz),
    path("metrics", health.metrics),
    path("site/status/", health.status_page, name="status"),
    path("language/", repeatable(login_not_required(set_language)), name="language"),
    path("api/v1/schema/", SpectacularAPIView.as_view()),
    *(path("api/v1/", include(urls.routes)) for urls in _URLS),
    *(path("", include(urls.pages)) for urls in _URLS),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
