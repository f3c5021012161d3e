from django.urls import include, path

from . import api, views

_exam = [
    path("", views.exam, name="exam"),
    path("finish/", views.finish, name="finish-exam"),
    path("clock/", views.clock, name="exam-clock"),
    path("live/", views.live, name="live-exam"),
    path("sections/", views.sections, name="exam-sections"),
]

pages = [path("courses/<uuid:course>/exams/<uuid:assignment>/", include(_exam))]

routes = [
    path("courses/<uuid:course>/exams/<uuid:assignment>/", api.OneExam.as_view()),
    path("courses/<uuid:course>/exams/<uuid:assignment>/finish/", api.Finish.as_view()),
]
