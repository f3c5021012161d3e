"""Someone in the demo course, who puts real ids into made-up requests to get them past the 404."""

import re
from copy import copy

from tests.support.sources import PCA, SPREAD, UNCENTERED

_SOURCES = (PCA, UNCENTERED, "def pca(X, k):\n    return 1 / 0\n", "def pca(:")
_TYPED = ("0.5", "62%", "1/0", "1e999", "1,5", "ward", "")
_LONGEST_WAIT = 0.05
_SETS_WORK = re.compile(r"^POST .*/assignments/$|{assignment}/($|extensions|grades|finish)")
_WORK = {
    "title": "Sample",
    "opens_at": "2020-01-01T00:00",
    "due_at": "2100-01-01T00:00",
    "closes_at": "2100-01-01T00:00",
    "items": [{"kind": "exercise", "key": "covariance", "points": "10"}],
}


class Visitor:
    def __init__(self, service, account, course, rng):
        self._service, self._account, self._course, self._rng = service, account, course, rng
        self._lists = {}
        self._is_staff = self._client.request("GET", f"courses/{course}/gradebook/")[0] == 200
        self.submissions = [self._client.submit(course, "pca", code) for code in _SOURCES]
        self.attempts = [self._start()]

    def schema(self):
        return self._client.call("GET", "schema/?format=json")

    def send(self, made_up, session):
        case = made_up.operation.Case(  # A copy, since other visitors start from the same one.
            path_parameters=copy(made_up.path_parameters),
            query=copy(made_up.query),
            headers=made_up.headers,
            body=made_up.body,
            media_type=made_up.media_type,
        )
        self._make_real(case)
        headers = {
            "Authorization": f"Bearer {self._account['token']}",
            "Accept-Language": self._rng.choice(["en", "zh-TW"]),
        }
        url = self._service.url
        return case, case.call(url, session, headers, allow_redirects=False, timeout=90)

    def _make_real(self, case):
        """Leaves some requests as they were made up, and some parts of the others."""
        if isinstance(case.query, dict) and _is_long(case.query.get("wait")):
            case.query["wait"] = _LONGEST_WAIT
        if self._chance(0.1):
            return
        if isinstance(case.query, dict) and self._chance(0.6):
            case.query.pop("page", None)  # Nearly every page but the first is a 404.
        if self._is_staff and _SETS_WORK.search(case.operation.label):
            self._aim_at_new_work(case)
            return
        picked = {}
        for kind, name in re.findall(r"([^/]+)/\{(\w+)\}", case.path):
            if known := self._known(kind, picked):
                picked[kind] = thing = self._rng.choice(known)
                case.path_parameters[name] = thing.get("slug") or thing["id"]
        if isinstance(case.body, dict) and self._chance(0.7):
            case.body = self._real_body(case.body, picked)

    def _aim_at_new_work(self, case):
        """Changing, deleting or sitting that is in nobody's way."""
        course, client = f"courses/{self._course}", self._client
        new = _WORK | ({"is_exam": True, "minutes": 5} if "/exams/" in case.path else {})
        new["is_published"] = "/grades/" in case.path
        real = {"course": self._course, "kind": "exercise", "key": "covariance"}
        real["assignment"] = client.call("POST", f"{course}/assignments/", new)["id"]
        if "{person}" in case.path:
            real["person"] = client.call("GET", f"{course}/gradebook/")["results"][0]["id"]
        case.path_parameters = {name: real[name] for name in case.path_parameters}
        if isinstance(case.body, dict) and self._chance(0.5):
            case.body = _WORK | {"points": "1", "reason": "Why not"}

    def _known(self, kind, picked):
        """What may follow this word in a path."""
        match kind:
            case "courses":
                return [{"id": self._course}]
            case "exercises" | "quizzes":
                return self._rng.choice([self._listed(kind), self._assigned(kind)])
            case "labs":
                return self._listed(kind)[:1]
            case "assignments":
                return self._listed(kind)
            case "results":
                return self.submissions
            case "cards":
                return self._listed(kind)[: self._rng.choice([3, None])]  # Some get a history.
            case "submissions":
                return self.submissions
            case "attempts":
                if self._chance(0.4):  # Other requests keep finishing them.
                    self.attempts.append(self._start())
                return self.attempts[-1:] if self._chance(0.7) else self.attempts
            case "answers":
                return picked["attempts"]["questions"]
        return []

    def _real_body(self, body, picked):
        if "source" in body:
            return {"source": SPREAD}
        if "cells" in body:
            return {
                "action": self._rng.choice(["check", "submit"]),
                "problems": ["pca"],
                "cells": [PCA],
            }
        if "assignments" in picked and "file" in body:
            return {"file": PCA.encode()}
        if "labs" in picked:
            return {"code": "scaled = arrests"}
        if question := picked.get("answers"):
            ids = [option["id"] for option in question["options"]]
            if ids:
                return {"options": self._rng.sample(ids, self._rng.choice([0, 1, 1, 2]))}
            return {"value": body.get("value", self._rng.choice(_TYPED))}
        if "cards" in picked and "revision" in body:
            # Only the latest revision is taken, and only after a review is there anything to undo.
            route = f"cards/{picked['cards']['id']}/reviews/"
            _, card = self._client.request("POST", route, {"rating": self._rng.randint(1, 4)})
            return body | {"revision": card.get("revision", 0)}
        if thing := picked.get("exercises") or picked.get("quizzes"):
            body = {name: value for name, value in body.items() if name != "assignment"}
            if self._chance(0.6):
                holders = self._holders(thing["slug"]) or self._listed("assignments")
                body["assignment"] = self._rng.choice(holders)["id"]
        if "exercises" in picked and ("code" in body) == ("file" in body):
            body.pop("file", None)
            body["code"] = self._rng.choice(_SOURCES)
        return body

    def _start(self):
        graded = self._assigned("quizzes")
        while True:  # A quiz that is set may be closed, or closed for practice.
            slug = self._rng.choice(self._rng.choice([graded, self._listed("quizzes")]))["slug"]
            holder = self._rng.choice(self._holders(slug) or [{"id": None}])
            route = f"courses/{self._course}/quizzes/{slug}/attempts/"
            status, attempt = self._client.request("POST", route, {"assignment": holder["id"]})
            if status < 300:
                return attempt
            assert status in (403, 409), attempt

    def _assigned(self, kind):
        return [thing for thing in self._listed(kind) if self._holders(thing["slug"])]

    def _holders(self, slug):
        assignments = self._listed("assignments")
        return [a for a in assignments if any(item["key"] == slug for item in a["items"])]

    def _listed(self, kind):
        if kind not in self._lists:
            self._lists[kind] = self._client.call("GET", f"courses/{self._course}/{kind}/")
        return self._lists[kind]["results"]

    @property
    def _client(self):
        """A new one each time, since the server closes a connection that lies idle."""
        return self._service.client(self._account)

    def _chance(self, probability):
        return self._rng.random() < probability


def _is_long(wait):
    try:
        return float(wait) > _LONGEST_WAIT
    except (TypeError, ValueError, OverflowError):
        return False
