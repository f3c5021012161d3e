"""A school's provider on loopback, which a test can watch and break."""

import threading
from contextlib import contextmanager

import flask
from werkzeug.serving import make_server

from eigengrade.sso.provider import configured

from .mock import mock_provider


def provider_from(**given):
    return configured(lambda name: given.get(name.removeprefix("EIGENGRADE_SSO_"), ""))


class School:
    def __init__(self):
        self.app = mock_provider()
        self.app.before_request(self._note)
        self.server = make_server("localhost", 0, self.app, threaded=True)
        self.issuer = f"http://localhost:{self.server.server_port}"
        self.settings = {"ISSUER": self.issuer, "CLIENT_ID": "eigengrade", "CLIENT_SECRET": "s"}
        self.settings |= {"NAME": "Campus", "DOMAINS": "example.edu"}
        self.asked, self.instead = {}, {}  # By path: the last form, and a view to answer with.

    def _note(self):
        self.asked[flask.request.path] = flask.request.form.to_dict()
        return self.instead.get(flask.request.path, lambda: None)()

    @contextmanager
    def running(self):
        (thread := threading.Thread(target=self.server.serve_forever, args=[0.01])).start()
        try:
            yield self
        finally:
            self.server.shutdown()
            thread.join()

    def enroll(self, subject, **claims):
        usual = {"email": f"{subject}@example.edu", "email_verified": True, "name": "林美"}
        self.app.test_client().put(f"/users/{subject}", json=usual | claims)

    def answer(self, address, **form):
        """Fills in its sign-in page, and gives the address that this leads back to."""
        assert address.startswith(self.issuer)
        return self.app.test_client().post(address, data=form).location

    def sign_on(self, browser, subject, page="", **claims):
        self.enroll(subject, **claims)
        address = browser.get("/login/school/", {"next": page}).url
        return browser.get(self.answer(address, sub=subject), follow=True)

    def begin_link(self, browser, subject, password="open sesame", **claims):
        self.enroll(subject, **claims)
        leaving = browser.post("/account/school/link/", {"current": password})
        return self.answer(leaving.context["address"], sub=subject)

    def link(self, browser, subject, **claims):
        return browser.get(self.begin_link(browser, subject, **claims), follow=True)
