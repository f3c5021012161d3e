import pytest
from django.core.exceptions import ImproperlyConfigured

from .school import provider_from

CLIENT = {"CLIENT_ID": "id", "CLIENT_SECRET": "hush"}
GOOGLE = "https://accounts.google.com"
MICROSOFT = "https://login.microsoftonline.com/01234567-89ab-cdef-0123-456789abcdef/v2.0"


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"ISSUER": GOOGLE, "CLIENT_SECRET": ""}, "needs EIGENGRADE_SSO_CLIENT_SECRET"),
        ({"ISSUER": "http://id.example.edu"}, "https://"),
        ({"ISSUER": "https://["}, "https://"),
        ({"ISSUER": f"{GOOGLE}/.well-known/openid-configuration"}, "must end before"),
        ({"ISSUER": GOOGLE}, "Name the school's domains"),
        ({"ISSUER": GOOGLE, "DOMAINS": "@example.edu"}, "must be like"),
        ({"ISSUER": "https://login.microsoftonline.com/common/v2.0"}, "your directory's ID"),
        ({"ISSUER": MICROSOFT, "DOMAINS": "example.edu"}, "Leave out"),
    ],
)
def test_a_setting_that_is_unsafe_or_cannot_work_is_refused(given, said):
    with pytest.raises(ImproperlyConfigured, match=said):
        provider_from(**CLIENT | given)


def test_google_and_microsoft_are_known_by_their_issuers():
    google = provider_from(**CLIENT, ISSUER=f"{GOOGLE}/", DOMAINS="Example.edu, g.example.edu")
    assert (google.name, google.issuer) == ("Google", GOOGLE)
    assert google.admits({"hd": "example.edu"})
    assert not google.admits({"email": "a@example.edu", "email_verified": True})
    assert provider_from(**CLIENT, ISSUER=GOOGLE, DOMAINS="*").admits({})
    assert provider_from(**CLIENT, ISSUER=MICROSOFT).name == "Microsoft"
    assert "hush" not in repr(google)
