from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from . import api

sign_in = LoginView.as_view(template_name="accounts/login.html", redirect_authenticated_user=True)

pages = [
    path("login/", sign_in, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
]

routes = [path("me/", api.Me.as_view())]
