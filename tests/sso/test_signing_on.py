import base64
import hashlib
import threading
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.test import Client
from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

from eigengrade.accounts.models import User
from eigengrade.courses.models import Course
from eigengrade.courses.services.joining import activation_path
from eigengrade.site.logs import JsonFormatter

from .conftest import who
from .school import School, provider_from

FAILED = "Signing in with Campus is not working just now"


def query(address):
    return dict(parse_qsl(urlsplit(address).query))


def test_without_a_provider_there_is_no_trace_of_it(mei, client):
    pages = client.get("/login/").text + mei.browser.get("/account/").text
    assert "school" not in pages.lower()
    for path in ("/login/school/", "/login/school/done/", "/account/school/link/"):
        assert mei.browser.get(path).status_code == 404


def test_a_first_sign_on_makes_an_account_with_no_password_and_no_rights(school, client):
    assert "You have a new account, b01." in school.sign_on(client, "b01").text
    user = User.objects.get()
    assert (who(client), user.name, user.email) == ("b01", "林美", "b01@example.edu")
    assert not any([user.has_usable_password(), user.is_teacher, user.enrollments.exists()])


def test_the_subject_finds_the_account_and_the_address_never_does(school, mei):
    User.objects.update(email="mei@example.edu")
    first, renamed, successor = Client(), Client(), Client()
    school.sign_on(first, "1", email="mei@example.edu")
    school.sign_on(renamed, "1", email="lin@example.edu")
    school.sign_on(successor, "2", email="MEI@example.edu")
    assert [who(first), who(renamed), who(successor)] == ["mei-2", "mei-2", "MEI-3"]


def test_the_same_subject_at_another_provider_is_someone_else(school, mei, client):
    mei.user.school_accounts.create(issuer="https://earlier.example.edu", subject="b01")
    school.sign_on(client, "b01")
    assert who(client) == "b01"


def test_odd_claims_still_make_a_valid_account(school, client, settings):
    settings.SSO_PROVIDER = replace(settings.SSO_PROVIDER, domains=())
    page = school.sign_on(client, "1", email="<'>@x", email_verified=False, name="<b>\0" * 99)
    user = User.objects.get()
    user.full_clean()
    assert (user.username, user.email) == ("user", "")
    assert "<b>" not in page.text


def test_an_activation_link_and_a_join_code_lead_through_it(school, course):
    place = course.enrollments.create(name="Mei")
    Course.objects.update(join_code="ABC")
    for subject, page in (("b01", activation_path(place)), ("b02", "/join/ABC/")):
        browser = Client()
        assert f'href="/login/school/?next={page}"' in browser.get(page).text
        assert school.sign_on(browser, subject, page).redirect_chain == [(page, 302)]
        browser.post(page, {"name": "Jun", "student_id": "2", "email": "b02@example.edu"})
    assert course.enrollments.get().user.username == "b01"
    assert course.applications.get().user.username == "b02"


@pytest.mark.parametrize("page", ["https://example.org/", "//example.org", "/\\example.org", "x"])
def test_next_never_leaves_the_site(school, client, page):
    address = client.get("/login/school/", {"next": page}).url
    school.enroll("b01")
    assert client.get(school.answer(address, sub="b01")).url == "/"


def test_a_deactivated_account_stays_shut(school, client):
    school.sign_on(Client(), "b01")
    User.objects.update(is_active=False)
    assert "turned off" in school.sign_on(client, "b01").text
    assert (who(client), User.objects.count()) == ("", 1)


@pytest.mark.parametrize(
    ("is_google", "claims", "is_let_in"),
    [
        (False, {"email": "a@Example.EDU"}, True),
        (False, {"email": "a@notexample.edu"}, False),
        (False, {"email_verified": "false"}, False),
        (True, {"hd": "example.edu"}, True),
        (True, {"hd": "example.org"}, False),
        (True, {}, False),  # A private account with an address at the school.
    ],
)
def test_only_the_schools_domains_get_in(school, client, settings, is_google, claims, is_let_in):
    settings.SSO_PROVIDER = replace(settings.SSO_PROVIDER, is_google=is_google)
    page = school.sign_on(client, "b01", **claims)
    assert bool(who(client)) == User.objects.exists() == is_let_in
    assert ("Use yours at example.edu" in page.text) != is_let_in


def test_the_code_is_redeemed_with_the_verifier_of_its_challenge(school, client):
    address = client.get("/login/school/").url
    client.get(school.answer(address, sub="b01"))
    digest = hashlib.sha256(school.asked["/oauth2/token"]["code_verifier"].encode()).digest()
    assert query(address)["code_challenge"] == base64.urlsafe_b64encode(digest).decode().strip("=")
    assert query(address)["code_challenge_method"] == "S256"


def test_an_answer_works_once_and_only_in_the_browser_that_asked(school, client):
    school.enroll("b01")
    back, other = school.answer(client.get("/login/school/").url, sub="b01"), Client()
    other.get("/login/school/")
    assert "did not finish" in other.get(back, follow=True).text
    client.get(back)
    assert (client.get(back).url, who(client), who(other)) == ("/", "b01", "")
    client.post("/logout/")
    assert "did not finish" in client.get(back, follow=True).text


@pytest.fixture(scope="module")
def keys():
    return [RSAKey.generate_key(2048, {"kid": "1"}) for _ in range(2)]


@pytest.mark.parametrize(
    "wrong", [None, "nonce", "aud", "iss", "exp", "sub", "signature", "no token"]
)
def test_only_a_token_that_is_right_in_every_way_signs_in(school, client, keys, wrong):
    address = client.get("/login/school/").url
    claims = {"iss": school.issuer, "aud": "eigengrade", "sub": "1", "iat": 1, "exp": 2**33}
    claims |= {"nonce": query(address)["nonce"], "email": "a@example.edu", "email_verified": True}
    if wrong in claims:
        claims[wrong] = {"exp": 2, "sub": ""}.get(wrong, "another")
    token = jwt.encode({"alg": "RS256", "kid": "1"}, claims, keys[wrong == "signature"])
    answer = {"userinfo": claims} if wrong == "no token" else {"id_token": token}
    school.instead["/oauth2/token"] = lambda: answer | {"access_token": "a", "token_type": "Bearer"}
    school.instead["/jwks"] = lambda: KeySet(keys[:1]).as_dict(private=False)
    page = client.get(school.answer(address, sub="1"), follow=True)
    assert (who(client), FAILED in page.text) == (("", True) if wrong else ("a", False))


def test_a_refusal_leads_back_to_the_sign_in_page_and_keeps_next(school, client):
    state = query(client.get("/login/school/", {"next": "/account/"}).url)["state"]
    refusal = {"state": state, "error": "access_denied", "error_description": "Call this number"}
    page = client.get("/login/school/done/", refusal, follow=True)
    assert "Campus did not sign you in" in page.text
    assert "Call this number" not in page.text
    assert page.context["next"] == "/account/"


@pytest.mark.parametrize(
    "answer", [("Down", 503), "<html>", [], ({"error": "invalid_client"}, 401)]
)
@pytest.mark.parametrize("path", ["/.well-known/openid-configuration", "/oauth2/token", "/jwks"])
def test_a_broken_provider_is_explained_until_it_is_back(school, client, caplog, path, answer):
    school.enroll("b01")
    school.instead[path] = lambda: answer
    address = client.get("/login/school/").url
    back = school.answer(address, sub="b01") if address.startswith(school.issuer) else address
    assert FAILED in client.get(back, follow=True).text
    assert "Single sign-on failed" in caplog.text
    school.instead.clear()
    school.sign_on(client, "b01")
    assert who(client) == "b01"


def test_the_log_names_a_wrong_secret_and_quotes_nothing_else(school, client, caplog):
    refusal = {"error": "invalid_client", "error_description": "For b01@example.edu"}
    school.instead["/oauth2/token"] = lambda: (refusal, 401)
    school.sign_on(client, "b01")
    [line] = [JsonFormatter().format(r) for r in caplog.records if r.name.startswith("eigengrade")]
    assert "invalid_client" in line
    assert "b01" not in line


def test_passwords_work_while_the_provider_is_gone(mei, client, settings):
    with School().running() as gone:
        settings.SSO_PROVIDER = provider_from(**gone.settings)
    assert FAILED in client.get("/login/school/", follow=True).text
    client.post("/login/", {"username": "mei", "password": "open sesame"})
    assert who(client) == "mei"


def test_a_provider_that_hangs_keeps_only_the_first_visitor_waiting(school, client, monkeypatch):
    monkeypatch.setattr("eigengrade.sso.oidc._TIMEOUT_SECONDS", 0.1)
    over = threading.Event()
    school.instead["/.well-known/openid-configuration"] = lambda: str(over.wait(60))
    assert FAILED in client.get("/login/school/", follow=True).text
    school.instead.clear()
    over.set()
    assert FAILED in client.get("/login/school/", follow=True).text  # It is not even asked.
