"""Which account an identity opens. An address or a name never decides that."""

import re
from itertools import count

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from eigengrade.accounts import audit
from eigengrade.accounts.models import Action, User
from eigengrade.web.refusals import Forbidden, Refused

from .models import Identity
from .provider import Claims, Provider, verified_email


def account_for(provider: Provider, claims: Claims) -> tuple[User, bool]:
    """The account to sign in to, and whether it was made just now."""
    _require_admitted(provider, claims)
    if not (identity := _known(provider, claims).first()):
        return _new_account(provider, claims), True
    if not identity.user.is_active:
        message = _("Your account here is turned off. Ask this site's administrator.")
        raise Forbidden("inactive", message)
    _known(provider, claims).update(label=_label(claims))
    return identity.user, False


def link(user: User, provider: Provider, claims: Claims) -> Identity:
    """For someone who has just proved both. It leaves an account that was made by mistake."""
    _require_admitted(provider, claims)
    try:
        with transaction.atomic():
            earlier = _known(provider, claims).first()
            if earlier and (earlier.user == user or _is_unused(earlier.user)):
                earlier.delete()
            return _attach(user, provider, claims)
    except IntegrityError:
        message = _("One of the two accounts is already linked to another. Nothing was changed.")
        raise Refused("linked_already", message) from None


@transaction.atomic
def unlink(actor: User, identity: Identity) -> None:
    change = (gettext_lazy("School account"), identity.label, "")
    audit.record(actor, None, Action.ACCOUNT_SAVED, identity.user.username, [change])
    identity.delete()


def _require_admitted(provider: Provider, claims: Claims) -> None:
    if not provider.admits(claims):
        message = _("%(account)s is not one of the school's accounts. Use yours at %(domains)s.")
        facts = {"account": _label(claims), "domains": ", ".join(provider.domains)}
        raise Forbidden("other_domain", message % facts)


def _known(provider: Provider, claims: Claims) -> QuerySet[Identity]:
    return Identity.objects.filter(issuer=provider.issuer, subject=claims["sub"])


def _attach(user: User, provider: Provider, claims: Claims) -> Identity:
    return user.school_accounts.create(
        issuer=provider.issuer, subject=claims["sub"], label=_label(claims)
    )


def _is_unused(user: User) -> bool:
    holds = user.is_teacher or user.enrollments.exists() or user.applications.exists()
    return user.is_active and not holds


def _new_account(provider: Provider, claims: Claims) -> User:
    try:
        with transaction.atomic():
            user = User.objects.create_user(
                _free_username(_label(claims)),
                email=_plain(verified_email(claims), 254),  # Its owner can set a password.
                name=_plain(claims.get("name"), 150),
            )
            _attach(user, provider, claims)
    except (IntegrityError, ValidationError):  # Another tab was first, or someone of the same name.
        raise Refused("username_taken", _("That did not finish. Sign in again.")) from None
    return user


def _free_username(label: str) -> str:
    wanted = re.sub(r"[^\w.+-]", "", User.normalize_username(label).partition("@")[0])[:100]
    wanted = wanted or "user"
    names = (f"{wanted}-{number}" if number > 1 else wanted for number in count(1))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())


def _label(claims: Claims) -> str:
    shown = claims.get("email") or claims.get("preferred_username") or claims["sub"]
    return _plain(shown, 255)


def _plain(claim: object, most: int) -> str:
    """Text that any database can hold."""
    return re.sub(r"[\x00-\x1f\ud800-\udfff]", "", str(claim or "")).strip()[:most]
