from django.urls import path

from . import term_pages, views
from .chapters_page import chapters_page
from .merge_page import merge_page
from .searching import Search
from .undoing import undo_entry

pages = [
    path("courses/<uuid:course>/lessons/", views.chapter, name="lessons"),
    path("courses/<uuid:course>/", views.home, name="course"),
    path("courses/<uuid:course>/as/<uuid:person>/", views.students_home, name="course"),
    path("courses/<uuid:course>/settings/chapters/", chapters_page, name="chapters"),
    path("courses/<uuid:course>/next/", views.next_step, name="next"),
    path("courses/<uuid:course>/term/", term_pages.overview, name="term"),
    path("courses/<uuid:course>/term/plan/", term_pages.plan, name="plan"),
    path("courses/<uuid:course>/term/weeks/<slug:monday>/", term_pages.week, name="week"),
    path("courses/<uuid:course>/copy/", views.copy, name="copy-course"),
    path("courses/<uuid:course>/people/<uuid:person>/merge/", merge_page, name="merge"),
    path("courses/<uuid:course>/log/<int:entry>/undo/", undo_entry, name="undo"),
]

routes = [path("courses/<uuid:course>/search/", Search.as_view())]
