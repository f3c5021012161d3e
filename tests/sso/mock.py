"""The last oidc-provider-mock for Python 3.11 was written for an older Authlib.

This gives it the newer names. It touches only Authlib's server side, which the site does not use.
"""

import oidc_provider_mock
from authlib.integrations.flask_oauth2.requests import FlaskOAuth2Request
from oidc_provider_mock import _app


class _OpenIDCode(_app.OpenIDCode):
    def get_client_claims(self, client):
        return {"iss": self.get_jwt_config(None)["iss"]}

    def resolve_client_private_key(self, client):
        return self.get_jwt_config(None)["key"]

    def generate_user_info(self, user, scope, claims):
        return super().generate_user_info(user, scope)


_app.OpenIDCode = _OpenIDCode
FlaskOAuth2Request.redirect_uri = property(lambda request: request.payload.redirect_uri)
FlaskOAuth2Request.data = property(lambda request: request.payload.data)


def mock_provider():
    return oidc_provider_mock.app(require_nonce=True)
