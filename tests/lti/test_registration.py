from django.test import Client

from eigengrade.lti.models import Platform
from tests.support.forms import button

from .conftest import Visitor, invitation, where


def test_a_pasted_address_registers_once(unregistered, administrator):
    address = unregistered.registering(invitation(administrator, unregistered.url))
    done = Client().get(address)
    assert "X-Frame-Options" not in done
    assert "frame-ancestors" not in done["Content-Security-Policy"]
    assert Platform.objects.get().deployments == "deployment-1"
    calls = len(unregistered.calls)
    assert "used already" in Client().get(address).text
    assert Client().get(unregistered.registering("/lti/register/guess/")).status_code == 400
    assert len(unregistered.calls) == calls


def test_registration_calls_only_the_named_hosts(unregistered, administrator, elsewhere):
    lms, address = unregistered, invitation(administrator, unregistered.url)
    assert elsewhere.url in Client().get(elsewhere.registering(address)).text
    answers = [lambda request: (302, {}, {"Location": f"{elsewhere.url}/openid"})]
    answers += [
        lambda request, name=name: (200, lms.serve(request)[1] | {name: elsewhere.url})
        for name in ("registration_endpoint", "token_endpoint", "issuer")
    ]
    for lms.instead["/openid"] in answers:
        assert elsewhere.url in Client().get(lms.registering(address)).text
    lms.instead["/openid"] = lambda request: (200, [])
    assert "could not be read" in Client().get(lms.registering(address)).text
    assert (elsewhere.calls, Platform.objects.count()) == ([], 0)
    lms.instead.clear()
    assert Client().get(lms.registering(address)).status_code == 200


def test_an_lms_is_registered_by_hand_and_turned_off(lms, administrator):
    names = ("name", "issuer", "client_id", "deployments", "login_url", "token_url", "keys_url")
    fields = Platform.objects.values(*names).get() | {"is_active": "on"}
    assert "already exists" in administrator.post("/site/lms/new/", fields).text
    Platform.objects.all().delete()
    in_clear = fields | {"token_url": "http://lms.invalid/token"}
    assert "starting with https://" in administrator.post("/site/lms/new/", in_clear).text
    administrator.post("/site/lms/new/", fields)
    teacher = Visitor(lms, "teacher")
    assert where(teacher.launch()) == "/lti/welcome/"
    page = administrator.get(f"/site/lms/{Platform.objects.get().pk}/")
    button(page).filled(is_active="").send(administrator)
    assert "not registered" in teacher.browser.post("/lti/welcome/").text
    assert "not registered" in Client().get(lms.start("teacher")).text


def test_keys_are_rotated_on_both_sides(lms, administrator, teacher):
    [first] = lms.published["keys"]
    assert set(first) == {"alg", "e", "kid", "kty", "n", "use"}
    administrator.post("/site/lms/", {"do": "rotate"})
    second, kept = Client().get("/lti/jwks/").json()["keys"]
    assert kept == first
    lms.published = {"keys": [second]}
    lms.registration.use("second")
    assert teacher.choose("course")
    administrator.post("/site/lms/", {"do": "rotate"})
    assert first not in Client().get("/lti/jwks/").json()["keys"]
