"""The cast of tests/web, and an LMS in which `teacher` teaches `ann` and `bo`."""

from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.test import Client
from django.utils import timezone

from eigengrade.accounts.models import User
from eigengrade.lti.models import ToolKey
from tests.support.lms import TEACHER, Lms, key_pair
from tests.web.conftest import (  # noqa: F401 (fixtures)
    assign,
    course,
    csrf_checks,
    instructor,
    mei,
    new_course,
    outsider,
    quick_flushes,
)


class Visitor:
    """Someone's browser, coming from the LMS."""

    def __init__(self, lms, who, browser=None):
        self.lms, self.who, self.browser = lms, who, browser or Client()

    def signed(self, link=None, is_choosing=False, **options):
        """What the LMS would have this browser post."""
        place = {"Sec-Fetch-Dest": "iframe" if is_choosing else "document"}
        asking = self.browser.get(self.lms.start(self.who, link, is_choosing), headers=place)
        return self.lms.answer(dict(parse_qsl(urlsplit(asking.url).query)), **options)

    def post(self, signed):
        """From another site, so with no cookie."""
        answer = Client().post("/lti/launch/", signed)
        return self.browser.get(answer.url, follow=True) if answer.status_code == 302 else answer

    def launch(self, link=None):
        return self.post(self.signed(link))

    def join(self, link=None):
        self.launch(link)
        return self.browser.post("/lti/welcome/", follow=True)

    def prove(self, username):
        self.launch()
        self.browser.post("/login/", {"username": username, "password": "open sesame"})
        return self.browser.post("/lti/welcome/", follow=True)

    def offered(self):
        return self.post(self.signed(is_choosing=True))

    def choose(self, *targets):
        fields = {"ticket": self.offered().context["ticket"], "target": targets}
        return self.lms.take_choice(
            {"JWT": Client().post("/lti/choose/", fields).context["signed"]}
        )

    @property
    def user(self):
        return User.objects.filter(pk=self.browser.session.get("_auth_user_id")).first()


def where(response):
    return response.request["PATH_INFO"]


def invitation(administrator, *addresses):
    fields = {"name": "Moodle", "addresses": "\n".join(addresses)}
    return administrator.post("/site/lms/invite/", fields).context["address"]


@pytest.fixture
def administrator(transactional_db):
    browser = Client()
    browser.force_login(User.objects.create_superuser("root"))
    return browser


@pytest.fixture
def unregistered(transactional_db):
    pair = key_pair("tool")
    private = pair.export_to_pem(private_key=True, password=None).decode()
    ToolKey.objects.create(private=private, public=pair.export_to_pem().decode())
    with Lms() as lms:
        lms.tool_keys = lambda: lms.published
        lms.published = Client().get("/lti/jwks/").json()
        lms.enroll("teacher", TEACHER)
        lms.enroll("ann", email="ann@example.org", lis_person_sourcedid="B01")
        lms.enroll("bo")
        yield lms


@pytest.fixture
def lms(unregistered, administrator):
    address = invitation(administrator, unregistered.url)
    assert Client().get(unregistered.registering(address)).status_code == 200
    return unregistered


@pytest.fixture
def elsewhere():
    """A server that the administrator has not named."""
    with Lms() as other:
        yield other


@pytest.fixture
def teacher(lms, instructor):  # noqa: F811
    """They have tied the LMS's course to ours."""
    teacher = Visitor(lms, "teacher")
    teacher.prove("instructor")
    teacher.browser.post("/lti/tie/", {"do": "existing", "course": instructor.course.pk})
    return teacher


@pytest.fixture
def ann(lms, teacher):
    return Visitor(lms, "ann")


@pytest.fixture
def wait(monkeypatch):
    def wait(**span):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(**span))

    return wait
