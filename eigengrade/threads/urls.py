from django.urls import URLPattern, include, path

from . import outreach, views

_course = [
    path("messages/", views.inbox, name="inbox"),
    path("messages/<uuid:person>/<slug:kind>/<slug:key>/", views.thread, name="thread"),
    path("outreach/", outreach.listing, name="outreach"),
    path("outreach/<uuid:outreach>/", outreach.sent, name="outreach"),
    path("outreach/new/<slug:about>/<slug:key>/", outreach.compose, name="write-to-row"),
]

pages = [path("courses/<uuid:course>/", include(_course))]

routes: list[URLPattern] = []
