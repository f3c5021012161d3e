from django.urls import include, path

from . import api
from .views import applications, attachments, courses, joining, people, rewording

_people = [
    path("", people.people, name="people"),
    path("new/", people.edit_person, name="edit-person"),
    path("<uuid:person>/", people.edit_person, name="edit-person"),
    path("<uuid:person>/drop/", people.drop, {"is_dropped": True}, name="drop"),
    path("<uuid:person>/restore/", people.drop, {"is_dropped": False}, name="restore"),
    path("joining/", people.joining, name="joining"),
    path("requests/", applications.applications, name="applications"),
    path("links/", people.links, name="links"),
]

pages = [
    path("attachments/<uuid:attachment>/", attachments.page, name="attachment"),
    path("attachments/<uuid:attachment>/file/", attachments.raw, name="attachment-file"),
    path("", courses.home, name="home"),
    path("courses/", courses.courses, name="courses"),
    path("courses/new/", courses.new_course, name="new-course"),
    path("courses/<uuid:course>/settings/", courses.settings, name="settings"),
    path("courses/<uuid:course>/wording/<slug:slug>/", rewording.rewording, name="rewording"),
    path("courses/<uuid:course>/log/", courses.log, name="log"),
    path("courses/<uuid:course>/people/", include(_people)),
    path("join/", joining.enter_code, name="join"),
    path("join/<slug:code>/", joining.join, name="join"),
    path("activate/<uuid:enrollment>/<slug:proof>/", joining.activate, name="activate"),
]

routes = [path("courses/", api.Courses.as_view())]
