from django.urls import URLPattern, path

from . import views

pages = [
    # Only what is under login/ stays open to a student in an exam.
    path("login/school/", views.sign_on, name="sign-on"),
    path("login/school/done/", views.done, name="sign-on-done"),
    path("account/school/link/", views.link, name="link-school-account"),
    path("account/school/unlink/", views.unlink, name="unlink-school-account"),
    path("site/accounts/<uuid:user>/unlink/", views.unlink_for, name="unlink-school-account"),
]

routes: list[URLPattern] = []
