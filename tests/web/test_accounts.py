import re
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from accounts.models import Strike, User

NEW = {"new_password1": "correct horse", "new_password2": "correct horse"}


def sign_in(username, password, address="192.0.2.1"):
    fields = {"username": username, "password": password}
    return Client().post("/login/", fields, REMOTE_ADDR=address)


def set_password(link):
    client = Client()
    return client.post(client.get(link).get("Location", link), NEW)


@pytest.fixture
def administrator(db, client):
    client.force_login(User.objects.create_superuser("root", password="open sesame"))
    return client


def test_guessing_is_stopped_and_the_classroom_is_not(mei, jun):
    for _ in range(8):
        assert "do not match" in sign_in("mei", "guess").text
    assert "Too many tries" in sign_in("mei", "open sesame").text
    assert "Too many tries" in sign_in("MEI", "open sesame").text
    assert sign_in("jun", "open sesame").status_code == 302
    assert sign_in("mei", "open sesame", "192.0.2.2").status_code == 302


def test_a_lockout_ends(mei):
    for _ in range(9):
        sign_in("mei", "guess")
    Strike.objects.update(at=F("at") - timedelta(minutes=15))
    assert sign_in("mei", "open sesame").status_code == 302


def test_guessing_from_many_addresses_is_stopped_too(mei):
    for n in range(80):
        sign_in("mei", "guess", f"192.0.2.{n}")
    assert "Too many tries" in sign_in("mei", "guess", "192.0.2.200").text


def test_changing_a_password_needs_the_old_one(mei):
    assert mei.browser.post("/account/password/", {"old_password": "x", **NEW}).status_code == 200
    mei.browser.post("/account/password/", {"old_password": "open sesame", **NEW})
    assert sign_in("mei", "correct horse").status_code == 302


def test_changing_an_address_needs_the_password(mei):
    for password, expected in [("guess", ""), ("open sesame", "mei@example.org")]:
        mei.browser.post("/account/profile/", {"email": "mei@example.org", "current": password})
        assert User.objects.get(username="mei").email == expected


def test_a_token_is_shown_once_and_can_be_revoked(mei):
    secret = mei.browser.post("/account/", {"label": "laptop"}).context["secret"]
    api = Client(headers={"Authorization": f"Bearer {secret}"})
    assert api.get("/api/v1/me/").json()["username"] == "mei"
    assert secret not in mei.browser.get("/account/").text
    mei.browser.post(f"/account/tokens/{mei.user.tokens.get(label='laptop').pk}/revoke/")
    assert api.get("/api/v1/me/").status_code == 401


def test_without_mail_the_administrator_is_named(mei, client, mailoutbox):
    User.objects.update(email="mei@example.org")
    assert "administrator" in client.post("/password/forgot/", {"email": "mei@example.org"}).text
    assert mailoutbox == []


def test_a_reset_by_mail_works_once_and_ends_old_access(mei, client, mailoutbox, settings):
    settings.HAS_MAIL = True
    User.objects.update(email="mei@example.org")
    asked = [client.post("/password/forgot/", {"email": "Mei@example.org"}) for _ in range(4)]
    assert [response.status_code for response in asked] == [302, 302, 302, 429]
    link = re.search(r"http://testserver(\S+)", mailoutbox[0].body)[1]
    assert set_password(link).status_code == 302
    assert "has been used" in set_password(link).text
    assert (mei.api.get("/api/v1/me/").status_code, mei.visit().status_code) == (401, 302)


def test_the_administrator_makes_an_instructors_account(administrator):
    fields = {"username": "lin", "can_create_courses": "on", "is_active": "on"}
    link = administrator.post("/site/accounts/new/", fields).context["link"]
    assert set_password(link).client.get("/courses/new/").status_code == 200
    assert "Made a password link" in administrator.get("/site/accounts/").text


def test_an_administrator_cannot_lock_themselves_out(administrator):
    page = administrator.post(f"/site/accounts/{User.objects.get().pk}/", {"username": "root"})
    assert "your own access" in page.text
    assert User.objects.get().is_superuser
