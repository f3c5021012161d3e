from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_logged_out


class AccountsConfig(AppConfig):
    name = "eigengrade.accounts"

    def ready(self) -> None:
        from . import csrf, sessions  # noqa: PLC0415 (they need the models)

        user_logged_in.connect(sessions.renew)
        user_logged_in.connect(sessions.note_sign_in)
        user_logged_in.connect(csrf.bind_to)
        user_logged_out.connect(csrf.unbind)
