"""Django's test client turns the CSRF check off. This turns it on, and acts as a browser does."""

import re

from django.test import Client

_TOKEN = "a" * 32
_POST_FORM = re.compile(r'(?s)<form\b[^>]*method="post".*?</form>')
_SENT_BY_SCRIPT = re.compile(r'action="/cards/[\w-]+/"')  # post.js puts the token in a header.
_IN_THE_LMS = re.compile(r'name="(ticket|JWT)"')  # A frame has no cookie to check a token by.
_unchecked_request = Client.request


def checked_request(client, **request):
    """Sends the token that a page would, and fails on a page with a form that has none."""
    client.handler.enforce_csrf_checks = True
    if request["REQUEST_METHOD"] != "GET" and not request["PATH_INFO"].startswith("/api/"):
        if "csrftoken" not in client.cookies:
            client.cookies["csrftoken"] = _TOKEN
        request.setdefault("HTTP_X_CSRFTOKEN", client.cookies["csrftoken"].value)
    response = _unchecked_request(client, **request)
    if response.get("Content-Type", "").startswith("text/html") and not response.streaming:
        for form in _POST_FORM.findall(response.text):
            has_token = 'name="csrfmiddlewaretoken"' in form or _SENT_BY_SCRIPT.search(form)
            has_token = has_token or _IN_THE_LMS.search(form)
            assert has_token, f"A form at {request['PATH_INFO']} has no CSRF token: {form}"
    return response
