"""What an LMS says of a person and of a launch, as plain records."""

from dataclasses import dataclass
from typing import Any, Self

from eigengrade.courses.models import Role

from .models import ID_LENGTH, Tie

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
GRADE_SCOPES = [
    f"https://purl.imsglobal.org/spec/lti-ags/scope/{name}"
    for name in ("lineitem", "lineitem.readonly", "result.readonly", "score")
]
_GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
_ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
_CHOOSING = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
_IN_COURSE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
# Only roles in the course count. Canvas calls an assistant an instructor as well.
_ROLES = {
    Role.ASSISTANT: {f"{_IN_COURSE}/Instructor#TeachingAssistant"},
    Role.INSTRUCTOR: {f"{_IN_COURSE}#Instructor", "Instructor"},
    Role.STUDENT: {f"{_IN_COURSE}#Learner", "Learner"},
}


@dataclass(frozen=True)
class Person:
    subject: str
    role: str  # Blank for one that we have no place for, such as an observer.
    name: str
    email: str
    student_id: str

    @classmethod
    def of(cls, subject: Any, roles: Any, student_id: Any, facts: dict[str, Any]) -> Self:
        role = next((role.value for role, names in _ROLES.items() if names & set(roles)), "")
        parts = " ".join(_text(facts.get(part), 70) for part in ("given_name", "family_name"))
        name = _text(facts.get("name"), 150) or parts.strip() or _id(subject)[:150]
        return cls(_id(subject), role, name, _text(facts.get("email"), 254), _text(student_id, 64))


@dataclass(frozen=True)
class Launch:
    platform: str
    deployment: str
    context: str
    title: str
    person: Person
    target: str  # See targets.py.
    roster_url: str
    columns_url: str
    column_url: str
    grade_scopes: list[str]
    choosing: dict[str, Any] | None  # The settings of a deep linking request.

    @classmethod
    def of(cls, platform: str, claims: dict[str, Any]) -> Self:
        context, grades = claims[f"{LTI}context"], claims.get(_GRADES) or {}
        student_id = (claims.get(f"{LTI}lis") or {}).get("person_sourcedid")
        is_choosing = claims[f"{LTI}message_type"] == "LtiDeepLinkingRequest"
        return cls(
            platform=platform,
            deployment=_id(claims[f"{LTI}deployment_id"]),
            context=_id(context["id"]),
            title=_text(context.get("title") or context["id"], 200),
            person=Person.of(claims["sub"], claims[f"{LTI}roles"], student_id, claims),
            target=_text((claims.get(f"{LTI}custom") or {}).get("eigengrade"), 100),
            roster_url=_text((claims.get(_ROSTER) or {}).get("context_memberships_url"), 1000),
            columns_url=_text(grades.get("lineitems"), 1000),
            column_url=_text(grades.get("lineitem"), 1000),
            grade_scopes=[scope for scope in GRADE_SCOPES if scope in grades.get("scope", ())],
            choosing=claims[_CHOOSING] if is_choosing else None,
        )

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        fields: dict[str, Any] = stored | {"person": Person(**stored["person"])}
        return cls(**fields)

    @property
    def where(self) -> dict[str, str]:
        return {
            "platform_id": self.platform,
            "deployment": self.deployment,
            "context": self.context,
        }

    def tie(self) -> Tie | None:
        return Tie.objects.select_related("course", "platform").filter(**self.where).first()


def _text(value: Any, most: int) -> str:
    return "" if value is None else str(value).replace("\0", "").strip()[:most]


def _id(value: Any) -> str:
    """Never shortened, since two people could then be one."""
    if not (text := _text(value, ID_LENGTH)) or text != str(value):
        raise ValueError("Not an id.")
    return text
