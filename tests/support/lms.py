"""An LMS on loopback. lti1p3platform signs its launches, and checks all that we sign.

That library has no dynamic registration, so that part follows what Moodle and Canvas require.
"""

import json
import threading
from datetime import datetime
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from jwcrypto.jwk import JWK
from lti1p3platform.exceptions import LineItemNotFoundException, LtiException
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
_IN_COURSE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
LEARNER, TEACHER = [f"{_IN_COURSE}#Learner"], [f"{_IN_COURSE}#Instructor"]
ASSISTANT = [*TEACHER, f"{_IN_COURSE}/Instructor#TeachingAssistant"]


@cache
def key_pair(name):
    return JWK.generate(kty="RSA", size=2048)


class _Keys(Registration):
    """Reading a private key anew for each signature would take most of the tests' time."""

    def use(self, name):
        self._pair = key_pair(name)
        self.set_platform_private_key(self._pair.get_op_key("sign"))
        self.set_platform_public_key(self._pair.export_to_pem().decode())

    def get_kid(self):
        return self._pair.thumbprint()


class _Config(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self):
        return self._registration


class _Request(Request):
    def build_metadata(self, request):
        return request


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class _Grades(AssignmentsGradesService):
    find_lineitem = update_lineitem = delete_lineitem = None

    def find_lineitems(self):
        return {"content": list(self.lms.columns.values()), "has_next": False}

    def create_lineitem(self, creation_data):
        return self.lms.add_column(creation_data)

    def update_score(self, line_item_id, score):
        if line_item_id not in self.lms.columns:
            raise LineItemNotFoundException
        if score["userId"] not in self.lms.people:
            return UpdateScoreStatus.NOTAPPLIED
        last = self.lms.scores.get((line_item_id, score["userId"]))
        if last and _second(last) >= _second(score):  # As Moodle.
            return UpdateScoreStatus.OLD_TIMESTAMP
        self.lms.scores[line_item_id, score["userId"]] = score
        return UpdateScoreStatus.SUCCESS

    def get_results(self, line_item_id):
        results = [
            {"userId": who, "resultScore": s["scoreGiven"], "resultMaximum": s["scoreMaximum"]}
            for (column, who), s in self.lms.scores.items()
            if column == line_item_id and "scoreGiven" in s
        ]
        return {"content": results, "has_next": False}


def _second(score):
    return int(datetime.fromisoformat(score["timestamp"]).timestamp())


class _Roster(NamesRoleProvisioningService):
    def get_member_data_page(self, page=0):
        return {"content": list(self.lms.people.values())[2 * int(page) :][:2], "has_next": False}

    def get_context_by_id(self):
        return Context("course-1", "STAT", "Statistics in the LMS")


class Lms:
    def __init__(self, host="127.0.0.1"):
        self.people, self.columns, self.scores = {}, {}, {}
        self.links, self.calls, self.hints, self.changed_claims = [], [], [], {}
        self.instead = {}  # By path: what answers in place of the LMS. See `_Handler`.
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.lms, self.url = self, f"http://{host}:{self._server.server_port}"
        self.registration = _Keys().set_iss(self.url).set_client_id("client-1")
        self.registration.set_deployment_id("deployment-1").use("first")
        self.config = _Config(registration=self.registration)
        self.tool_keys = lambda: None  # Then the library fetches them.

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def enroll(self, who, roles=LEARNER, **facts):
        self.people[who] = {"user_id": who, "roles": roles, "name": who.title(), **facts}

    def add_column(self, item):
        number = str(len(self.columns) + 1)
        self.columns[number] = item | {"id": f"{self.url}/columns/{number}?type_id=1"}
        return self.columns[number]

    def grade(self, who, column="1"):
        score = self.scores.get((column, who), {})
        return score.get("scoreGiven"), score.get("scoreMaximum")

    def start(self, who, link=None, is_choosing=False):
        """The address with which a launch begins."""
        self.hints.append((link or {}, is_choosing))
        login = _Login(None, self.config)
        login.set_lti_message_hint(str(len(self.hints)))
        return (login.set_deeplinking_launch_url() if is_choosing else login).initiate_login(who)

    def answer(self, query, lasts=300):
        """To the tool's authentication request."""
        assert query["redirect_uri"] in self.tool["redirect_uris"]
        link, is_choosing = self.hints[int(query["lti_message_hint"]) - 1]
        person = self.people[query["login_hint"]]
        launch = _Launch(_Request({"get_data": query}), self.config)
        launch.set_user_data(
            person["user_id"], person["roles"], person["name"], person.get("email")
        )
        launch.set_launch_context_claim("course-1", context_title="Statistics in the LMS")
        launch.set_resource_link_claim("link-1")
        launch.set_custom_parameters_claim(link.get("custom", {}))
        launch.set_ags(f"{self.url}/columns", link.get("lineItem", {}).get("id"))
        launch.set_nrps(f"{self.url}/members").set_id_token_expiration(lasts)
        launch.set_extra_claims(
            {f"{LTI}lis": {"person_sourcedid": person.get("lis_person_sourcedid")}}
        )
        launch.set_extra_claims(self.changed_claims)
        if is_choosing:
            launch.set_dl(f"{self.url}/chosen", extra_data={"kept": "as it is"})
        return launch.lti_launch()

    def take_choice(self, form):
        self.registration.set_tool_key_set(self.tool_keys())
        chosen = self.config.validate_deeplinking_resp(form)
        for link in chosen:
            if "lineItem" in link:
                link["lineItem"] = self.add_column(link["lineItem"])
        self.links += chosen
        return chosen

    def registering(self, address):
        query = {"openid_configuration": f"{self.url}/openid", "registration_token": "once"}
        return f"{address}?{urlencode(query)}"

    def serve(self, request):
        query = request["get_data"]
        match request["path"].strip("/").split("/"):
            case ["openid"]:
                names = ("authorization_endpoint", "token_endpoint", "jwks_uri")
                urls = {name: f"{self.url}/{name}" for name in (*names, "registration_endpoint")}
                return 200, {"issuer": self.url, **urls}
            case ["registration_endpoint"] if request["headers"]["Authorization"] == "Bearer once":
                return 200, self._register(request["json"])
            case ["jwks_uri"]:
                return 200, self.config.get_jwks()
            case ["token_endpoint"]:
                self.registration.set_tool_key_set(self.tool_keys())
                return 200, self.config.get_access_token(request["form_data"])
            case ["authorization_endpoint"]:
                signed = self.answer(query)
                return 200, _sending_itself(signed.pop("launch_url"), signed)
            case ["frame"]:
                frame = f'<iframe src="{escape(query["src"])}" style="width:98%;height:620px">'
                return (
                    200,
                    f"{frame}</iframe><script>onmessage=e=>document.title=e.data.subject</script>",
                )
            case ["chosen"]:
                return 200, f"Added {len(self.take_choice(request['form_data']))}"
            case ["members"]:
                return self._members(request)
            case ["columns", *rest]:
                return self._grades(request, *rest)
        return 404, {}

    def _register(self, tool):
        assert set(tool["grant_types"]) == {"implicit", "client_credentials"}
        assert tool["token_endpoint_auth_method"] == "private_key_jwt"
        messages = {each["type"]: each["target_link_uri"] for each in tool[TOOL]["messages"]}
        self.tool = tool
        self.registration.set_oidc_login_url(tool["initiate_login_uri"])
        self.registration.set_launch_url(tool[TOOL]["target_link_uri"])
        self.registration.set_deeplink_launch_url(messages["LtiDeepLinkingRequest"])
        self.registration.set_tool_key_set_url(tool["jwks_uri"])
        return tool | {"client_id": "client-1", TOOL: {"deployment_id": "deployment-1"}}

    def _members(self, request):
        service = _Roster(_Request(request), self.config, f"{self.url}/members")
        service.lms, following = self, int(request["get_data"].get("page", 0)) + 1
        answer = service.handle_resp(service.handle_get_members)
        link = {"Link": generate_next_link(f"{self.url}/members?page={following}")}
        return answer.code, answer.result, link if len(self.people) > 2 * following else {}

    def _grades(self, request, column=None, part=None):
        service = _Grades(_Request(request | {"get_data": {}}), self.config, f"{self.url}/columns")
        service.lms = self
        handler = {
            ("GET", None): service.handle_get_lineitems,
            ("POST", None): service.handle_create_lineitem,
            ("POST", "scores"): service.handle_update_score,
            ("GET", "results"): service.handle_get_results,
        }[request["method"], part]
        answer = service.handle_resp(handler, **({"line_item_id": column} if column else {}))
        return answer.code, (answer.result or {}).get("content", answer.result)


def _sending_itself(url, fields):
    inputs = "".join(f'<input name="{k}" value="{escape(v)}">' for k, v in fields.items())
    form = f'<form method="post" action="{escape(url)}" hidden>{inputs}</form>'
    return f"{form}<script>document.forms[0].submit()</script>"


class _Handler(BaseHTTPRequestHandler):
    """An answer is a status, a body and perhaps headers. With None, the connection is cut."""

    def do_GET(self):
        lms, url = self.server.lms, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        is_json = "json" in self.headers.get("Content-Type", "")
        request = {"method": self.command, "path": url.path, "headers": self.headers}
        request |= {"get_data": dict(parse_qsl(url.query)), "form_data": dict(parse_qsl(body))}
        request["json"] = json.loads(body) if is_json else None
        lms.calls.append(request)
        try:
            answer = lms.instead.get(url.path, lms.serve)(request)
        except LtiException as error:
            answer = 400, {"error": str(error)}
        if answer:
            self._send(*answer)

    do_POST = do_GET

    def _send(self, status, body, headers=None):
        is_page = isinstance(body, str)
        self.send_response(status)
        kind = {"Content-Type": "text/html" if is_page else "application/json"}
        for name, value in (kind | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((body if is_page else json.dumps(body)).encode())

    def log_message(self, *_):
        pass
