from django.urls import path

from . import api, views

pages = [path("", views.home, name="home")]

routes = [path("courses/", api.Courses.as_view())]
