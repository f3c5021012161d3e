"""Every route that takes a POST is tried twice, stale and cut short.

The forms are read from the pages, so a new one is tried with no change here. What a script sends is
listed in SCRIPTED.
"""

import socket
import threading
from contextlib import contextmanager
from datetime import timedelta
from urllib.parse import urlencode, urlsplit

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import models, transaction
from django.test import Client
from django.urls import resolve

from eigengrade.accounts.models import Action, User
from eigengrade.site.server.web import WebServer
from tests.support.forms import Press, presses
from tests.support.material import MOODLE_GRADES
from tests.support.sources import PCA

from .conftest import Person
from .test_routes import RULES, address, cast, plain  # noqa: F401 (two are fixtures)

COURSE = "courses/<course>/"
SCRIPTED = {
    f"{COURSE}exercises/<slug>/draft/": {"code": "x = 1", "version": "tab:1"},
    f"{COURSE}exercises/<slug>/upload/": {},
    f"{COURSE}exercises/<slug>/run/": {"code": PCA},
    f"{COURSE}exercises/<slug>/submit/": {"code": PCA},
    f"{COURSE}lessons/<slug>/run/": {"code": "1"},
    "attempts/<id>/answers/<question>/": {},
    "cards/<id>/": {"action": "3", "revision": "0"},
}
# Their buttons show only once something else has been done, and they have no fields.
BARE = [
    f"{COURSE}exams/<assignment>/finish/",
    "attempts/<id>/answers/<question>/variant/",
    f"{COURSE}bank/questions/<question>/correct/",
]
# Only an LMS leads to these, with a ticket that works once. See tests/lti.
LAUNCHED = {"lti/login/", "lti/launch/", "lti/choose/", "lti/welcome/", "lti/tie/"}
UPLOADS = [  # Whose previews have forms of their own.
    ("instructor", "people/import/", b"student_id,name\n1,A"),
    ("instructor", "bank/import/", b"Two and two? {=4 ~5}"),
    ("instructor", "deck/import/", b"Two and two?,Four"),
    ("instructor", "gradebook/return/", MOODLE_GRADES.encode()),
    ("student", "cards/import/", b"Two and two?,Four"),
]
TYPED = {  # For a required field that is empty, by its name or else its type.
    "password": "open sesame",
    "email": "new@example.org",
    "number": "1",
    "date": "2030-01-01",
    "datetime-local": "2030-01-01T00:00",
    "code": "ABC",
}
OPTIONAL = {"points": "1", "exercise:pca": "5", "front": "F", "back": "B", "prompt": "Why?"}
OPTIONAL |= {
    "o0-text": "Yes",
    "o0-right": "on",
    "o1-text": "No",
    "adjustment": "-1",
    "text": "A line",
    "due_at": "2030-01-01T00:00",
}
NOT_WORK = {
    "sessions.Session",
    "web.Receipt",
    "accounts.Strike",
    "exercises.Run",
    "exercises.Snippet",
}


def stored():
    """Every row, but those that hold nobody's work."""
    tables = (model for model in apps.get_models() if model._meta.label not in NOT_WORK)
    own = (t for t in tables if t._meta.app_label not in ("auth", "contenttypes"))
    rows = ((t._meta.label, row) for t in own for row in models.QuerySet(t).values())
    # The log rightly lists each download of the links.
    return {(label, repr(row)) for label, row in rows if row.get("action") != Action.LINKS_READ}


@contextmanager
def tried(user):
    """A browser, all of whose doings are rolled back."""
    with transaction.atomic():
        yield signed_in(Client(), user)
        transaction.set_rollback(True)


def signed_in(client, user):
    if user:
        client.post("/login/", {"username": user.username, "password": "open sesame"})
    return client


def filled(press):
    values = {}
    for name, facts in press.inputs.items():
        if any(press.fields.get(name, ())) or facts.get("type") == "radio":
            continue
        if facts.get("type") == "file" and "required" in facts:
            values[name] = SimpleUploadedFile("a.csv", b"student_id,name\n1,A")
        elif name in OPTIONAL or "required" in facts:
            values[name] = (
                OPTIONAL.get(name) or TYPED.get(name) or TYPED.get(facts.get("type"), "x")
            )
    return press.filled(**values)


def send(press, client):
    for value in press.fields.values():
        if hasattr(value[0], "seek"):
            value[0].seek(0)
    is_scripted = "csrfmiddlewaretoken" not in press.fields
    return press.send(client, **({"X-CSRFToken": press.label} if is_scripted else {}))


def route_of(path):
    return plain(resolve(urlsplit(path).path).route)


def is_page(route):
    return not route.startswith("api/") and RULES[route]


def reader_of(route, cast):  # noqa: F811
    roles = ("anonymous", "student", "instructor", "administrator")
    role = next(role for role in roles if role in RULES[route])
    return cast[role].user if role in cast else None


@pytest.fixture
def writes(cast, address, settings, monkeypatch):  # noqa: F811
    """Each is who sends it and what, one for each button of each route."""
    monkeypatch.setattr("eigengrade.imports.views.rosters._FRESH_FOR", timedelta.max)
    settings.HAS_MAIL = True
    settings.ALLOWED_HOSTS = ["localhost", "testserver"]
    student, instructor = cast["student"], cast["instructor"]
    item = address(f"{COURSE}grades/<person>/<item>/")
    instructor.browser.post(item, {"action": "points", "points": "7", "reason": "Why not"})
    classmate = cast["classmate"].enrollment
    instructor.send(f"people/{classmate.public_id}/drop/")
    newcomer = User.objects.create_user("newcomer")
    student.course.applications.create(user=newcomer, name="New", student_id="9")
    pages = [
        (route, reader_of(route, cast)) for route in RULES if is_page(route) and "." not in route
    ]
    pages.append((f"{COURSE}people/{classmate.public_id}/", instructor.user))
    pages.append((f"{COURSE}people/<person>/merge/?into=<enrollment>", instructor.user))
    for number, (role, page, data) in enumerate(UPLOADS):
        person = Person(f"uploader{number}", student.course, role)  # Each keeps only their last.
        sent = person.send(page, file=SimpleUploadedFile("a.txt", data), encoding="utf-8-sig")
        pages.append((sent.url[1:], person.user))
    settings.IMPORT_WAIT_SECONDS = 0  # No job starts from a transaction that is rolled back.
    found = {}
    for route, user in pages:
        with tried(user) as client:
            for press in presses(client.get(address(route), follow=True)):
                key = route_of(press.action), press.label
                if key[0] not in SCRIPTED:
                    found.setdefault(key, (user, filled(press)))
    for route in (*SCRIPTED, *BARE):
        user = reader_of(route, cast)
        with tried(user) as client:
            [token] = presses(client.get("/account/"))[0].fields["csrfmiddlewaretoken"]
        fields = SCRIPTED.get(route, {"csrfmiddlewaretoken": token})
        found[route, ""] = user, Press("/", address(route), token).filled(**fields)
    return found


def test_every_write_is_safe_twice_stale_and_cut_short(writes, cast, address):  # noqa: F811
    untried = routes_that_take_a_post(cast, address) - {route for route, _label in writes}
    untried -= LAUNCHED
    assert not untried, untried
    faults, done = [], 0
    for name, (user, press) in writes.items():
        if user:
            done += is_done_once(user, press, faults, name)
            check_as_someone_else(cast["assistant"].user, press, faults, name)
            check_with_an_old_copy(user, press, faults, name)
    assert not faults, faults
    assert done > 35  # Or they were refused for some other reason, and showed nothing.
    assert reaching_the_site_when_cut_short([press for _user, press in writes.values()]) == []


def routes_that_take_a_post(cast, address):  # noqa: F811
    found = set()
    for route in filter(is_page, RULES):
        with tried(reader_of(route, cast)) as client:
            if client.post(address(route)).status_code != 405:
                found.add(route)
    return found


def is_done_once(user, press, faults, name):
    with tried(user) as client:
        before, first = stored(), send(press, client)
        after, second = stored(), send(press, client)
        if stored() != after or second.status_code > max(first.status_code, 399):
            faults.append((name, "is not safe to send twice"))
        return after != before


def check_as_someone_else(other, press, faults, name):
    for visitor in (other, None):
        with tried(visitor) as client:
            before, response = stored(), send(press, client)
            if stored() != before:
                faults.append((name, f"acts for {visitor}"))
            if response.status_code not in (302, 403) or (visitor and response.status_code != 403):
                faults.append((name, f"is not refused for {visitor}"))


def check_with_an_old_copy(user, press, faults, name):
    """Another tab saves a change. The form as it was must not take that back."""
    kinds = {"text": "Another", "textarea": "Another", "number": "2", "checkbox": ""}
    edits = (
        {field: kinds[kind]}
        for field, facts in press.inputs.items()
        if (kind := facts.get("type", facts["tag"])) in kinds and any(press.fields.get(field, ()))
    )
    if press.label != "Save" or not (edit := next(edits, None)):
        return
    with tried(user) as client:
        before = stored()
        send(press.filled(**edit), client)
        written = stored() - before
        send(press, client)
        if not written <= stored():
            faults.append((name, "lets an old copy overwrite a new one"))


def reaching_the_site_when_cut_short(all_presses):
    """Through the real web server, behind which the site is only a list of what got there."""
    reached, stop = [], threading.Event()

    def site(environ, start_response):
        reached.append(environ["PATH_INFO"])
        start_response("204 No Content", [])
        return []

    def post(path, body, length):
        with socket.create_connection(port, 20) as ours:
            ours.sendall(f"POST {path} HTTP/1.0\r\nContent-Length: {length}\r\n\r\n{body}".encode())
            if len(body) < length:
                ours.shutdown(socket.SHUT_WR)
            ours.recv(100)

    listener = socket.create_server(("127.0.0.1", 0))
    server, port = WebServer(site, listener), listener.getsockname()
    (thread := threading.Thread(target=server.serve_until, args=[stop.is_set])).start()
    try:
        for press in all_presses:
            body = urlencode(press.fields, doseq=True) or "x"
            post(press.action, body[:-1], len(body))
        post("/whole", "x", 1)
    finally:
        stop.set()
        thread.join()
        server.task_dispatcher.shutdown()
    reached.remove("/whole")
    return reached
