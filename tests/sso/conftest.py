import pytest
from django.contrib.auth import get_user
from django.core.cache import cache

from eigengrade.sso import oidc
from tests.web.conftest import (  # noqa: F401 (fixtures)
    assign,
    clock,
    course,
    csrf_checks,
    instructor,
    jun,
    mei,
    new_course,
    quick_flushes,
)

from .school import School, provider_from


@pytest.fixture(scope="module")
def running_school():
    with School().running() as school:
        yield school


@pytest.fixture
def school(running_school, settings, transactional_db):
    settings.SSO_PROVIDER = provider_from(**running_school.settings)
    yield running_school
    running_school.instead.clear()
    running_school.asked.clear()
    oidc._client.cache_clear()
    cache.clear()


def who(browser):
    return get_user(browser).username
