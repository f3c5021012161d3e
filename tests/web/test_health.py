"""Healthy means working, and a refusal names its real cause."""

import shutil
import sys
import threading
from types import SimpleNamespace

import pytest
from django.contrib.auth.hashers import ScryptPasswordHasher
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.utils import timezone

from eigengrade.accounts.models import User
from eigengrade.site import hashing, host_checks
from eigengrade.site.management.commands.serve import exposures
from eigengrade.site.models import Process
from grader.sandbox import SandboxError
from tests.support.programs import free_port


@pytest.fixture
def mail(settings):
    settings.HAS_MAIL = True
    cache.clear()
    yield
    cache.clear()


def test_healthz_names_a_missing_worker_and_a_full_disk(course, client, monkeypatch):
    response = client.get("/healthz")
    assert (response.status_code, "No worker" in response.json()["problems"][0]) == (503, True)
    for role in Process.Role:
        Process.objects.create(name="here", role=role, seen_at=timezone.now())
    assert client.get("/healthz").json() == {"ready": True}
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=4096))
    assert "is full" in client.get("/healthz?only=web").json()["problems"][0]


def test_a_network_drive_and_a_windows_drive_are_named(tmp_path, monkeypatch):
    (mounts := tmp_path / "mounts").write_text(
        "/dev/a / ext4 rw 0 0\nnas:/ /our\\040share nfs4 rw 0 0\nC: /mnt/c 9p rw 0 0\n"
    )
    monkeypatch.setattr(host_checks, "_MOUNTS", mounts)
    for folder, count in [("/our share/data", 1), ("/our shared/data", 0)]:
        database = SimpleNamespace(vendor="sqlite", settings_dict={"NAME": f"{folder}/site.db"})
        monkeypatch.setattr(host_checks, "connection", database)
        assert sum("nfs4" in risk for risk in host_checks.storage_risks()) == count
    monkeypatch.setattr(sys, "prefix", "/mnt/c/eigengrade/.venv")
    assert "Windows" in str(
        host_checks.cannot_grade(SandboxError("It could not read NumPy's files."))
    )


def test_too_few_connections_are_named(db):
    for processes in range(1, 21):
        assert host_checks.connection_risks(processes, has_other_workers=True) == []
    risks = host_checks.connection_risks(web_processes=64, has_other_workers=True)
    assert sum("max_connections" in risk for risk in risks) == (connection.vendor == "postgresql")


def test_an_open_address_answers_only_to_its_names_and_warns_of_clear_text(db, client, settings):
    assert (len(exposures("0.0.0.0")), exposures("127.0.0.1")) == (2, [])
    assert "EIGENGRADE_ALLOWED_HOSTS" in client.get("/login/", headers={"Host": "a.test"}).text
    settings.ALLOWED_HOSTS = ["a.test", "localhost"]
    pages = [
        client.get("/login/", headers={"Host": name}, secure=is_secure).text
        for name, is_secure in [("a.test", False), ("a.test", True), ("localhost:8000", False)]
    ]
    assert ["not encrypted" in page for page in pages] == [True, False, False]


def test_a_proxy_that_drops_the_port_is_blamed_and_not_cookies(db):
    def refusal(origin):
        browser = Client(enforce_csrf_checks=True, headers={"Origin": origin})
        response = browser.post("/login/", secure=True, headers={"Host": "testserver"})
        return response.status_code, "proxy" in response.text

    assert refusal("https://testserver:8443") == (403, True)
    assert refusal("https://elsewhere.test") == (403, False)


def test_closing_the_browser_signs_out(mei, client):
    response = client.post("/login/", {"username": "mei", "password": "open sesame"})
    assert (
        response.cookies["sessionid"]["max-age"] == response.cookies["sessionid"]["expires"] == ""
    )


def test_a_nul_in_a_path_is_not_found(mei):
    assert mei.browser.get("/files/a%00b").status_code == 404


def test_old_hashes_verify_and_a_crowd_at_the_hasher_is_turned_away(
    mei, client, settings, monkeypatch
):
    settings.PASSWORD_HASHERS = ["eigengrade.site.hashing.BoundedScrypt"]
    User.objects.update(password=ScryptPasswordHasher().encode("open sesame", "s" * 22))
    fields = {"username": "mei", "password": "open sesame"}
    monkeypatch.setattr(hashing, "_places", places := threading.Semaphore(0))
    assert client.post("/login/", fields).status_code == 429
    places.release()
    assert client.post("/login/", fields).status_code == 302


def test_a_new_instructor_can_ask_for_a_link(db, client, mail, mailoutbox):
    User.objects.create_user("lin", "lin@example.org")
    client.post("/password/forgot/", {"email": "lin@example.org"})
    assert [message.to for message in mailoutbox] == [["lin@example.org"]]


def test_no_link_is_promised_when_mail_is_down(db, client, mail, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    page = client.post("/password/forgot/", {"email": "anyone@example.org"}).text
    assert ("cannot send mail" in page, "on its way" in page) == (True, False)
