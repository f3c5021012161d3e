from django.urls import URLPattern, path

from . import views

pages = [
    path("courses/<uuid:course>/hand-ins/new/", views.edit, name="edit-file-request"),
    path("courses/<uuid:course>/hand-ins/<slug:slug>/", views.hand_in, name="hand-in"),
    path("courses/<uuid:course>/hand-ins/<slug:slug>/edit/", views.edit, name="edit-file-request"),
]

routes: list[URLPattern] = []
