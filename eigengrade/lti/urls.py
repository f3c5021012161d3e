from django.urls import URLPattern, path

from .views import arrival, choosing, course, launch, platforms

pages = [
    path("lti/jwks/", launch.jwks, name="lti-jwks"),
    path("lti/login/", launch.login, name="lti-login"),
    path("lti/launch/", launch.launch, name="lti-launch"),
    path("lti/enter/<slug:ticket>/", launch.enter, name="lti-enter"),
    path("lti/welcome/", arrival.welcome, name="lti-welcome"),
    path("lti/tie/", arrival.tie, name="lti-tie"),
    path("lti/choose/", choosing.choose, name="lti-choose"),
    path("lti/register/<slug:ticket>/", platforms.register, name="lti-register"),
    path("site/lms/", platforms.platforms, name="lms-platforms"),
    path("site/lms/invite/", platforms.invite, name="lms-invite"),
    path("site/lms/new/", platforms.edit, name="lms-platform"),
    path("site/lms/<uuid:platform>/", platforms.edit, name="lms-platform"),
    path("courses/<uuid:course>/lms/", course.overview, name="lms"),
    path("courses/<uuid:course>/lms/roster/", course.preview, name="lms-roster"),
]

routes: list[URLPattern] = []
