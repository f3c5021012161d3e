"""With no environment at all, everything runs on SQLite. See docs/operators.md."""

import os
from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

from eigengrade.sso import provider

from . import datadir, service_urls

env = environ.FileAwareEnv()  # Any variable can be read from the file that NAME_FILE names.


def _text(name: str) -> str:
    try:
        return str(env.str(name, "")).strip()
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot read {name}_FILE: {error.strerror}.") from None


def _count(name: str, default: int, least: int = 1) -> int:
    text = _text(name) or str(default)
    if not text.isdecimal() or int(text) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number, {least} or more.")
    return int(text)


def _secret(name: str, file: str) -> str:
    """What is given, or else what Compose made."""
    folder = _text("EIGENGRADE_SECRETS_DIR")
    return _text(name) or (folder and Path(folder, file).read_text().strip())


DATA_DIR = datadir.locate(_text("EIGENGRADE_DATA_DIR"))
datadir.prepare(DATA_DIR, with_database=not _text("DATABASE_URL"))
SECRET_KEY = datadir.secret_key(DATA_DIR)
NAMED_HOSTS = [
    host.strip() for host in _text("EIGENGRADE_ALLOWED_HOSTS").split(",") if host.strip()
]
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *NAMED_HOSTS]

_CORES = len(os.sched_getaffinity(0))
WEB_THREADS = 32
# One Python process keeps about two cores busy: one itself, and one with the sandbox.
SERVER_PROCESSES = max(1, min((_CORES + 1) // 2, 8))
HASHES_AT_ONCE = min(_CORES, 4)
WORKER_THREADS = _count("EIGENGRADE_WORKER_THREADS", min(2 * _CORES, 16))
LEASE_SECONDS = _count("EIGENGRADE_LEASE_SECONDS", 20)
HEARTBEAT_SECONDS = LEASE_SECONDS / 5
POLL_SECONDS = 1  # How often to look for a job or a verdict whose message was lost.
MOST_QUEUED = _count("EIGENGRADE_MOST_QUEUED", 10)  # These two are for each student.
MOST_PER_MINUTE = _count("EIGENGRADE_MOST_PER_MINUTE", 120)
METRICS_TOKEN = _secret("EIGENGRADE_METRICS_TOKEN", "metrics")
IMPORT_WAIT_SECONDS = 3  # After that, an import shows its progress.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000  # A form may have a tick for each student of a large class.
MAX_REQUEST_BYTES = 21 * 2**20  # The largest import, and the form around it.

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db_url_config(url)
    if (url := _text("DATABASE_URL"))
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / datadir.DATABASE}
}
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    DATABASES["default"]["ENGINE"] = "eigengrade.site.sqlite"
    DATABASES["default"]["OPTIONS"] = {
        # FULL: a submission that was acknowledged survives a power cut.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        # A transaction that reads and then writes would otherwise fail instead of waiting its turn.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
else:
    # Planning the few statements of a submission anew would double PostgreSQL's work.
    usual = {"server_side_binding": True, "prepare_threshold": 2}
    # A server that vanishes without a word would hold its callers for a quarter of an hour.
    usual |= {"connect_timeout": 5, "tcp_user_timeout": 15_000, "keepalives_idle": 10}
    usual |= {"keepalives_interval": 5}
    DATABASES["default"]["OPTIONS"] = usual | DATABASES["default"].get("OPTIONS", {})
    if not DATABASES["default"].get("PASSWORD"):
        DATABASES["default"]["PASSWORD"] = _secret("DATABASE_PASSWORD", "postgres")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = _text("REDIS_URL")
if REDIS_URL:
    REDIS_URL, CELERY_BROKER_URL = service_urls.redis_urls(
        REDIS_URL, _secret("REDIS_PASSWORD", "redis")
    )
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "global_keyprefix": "eigengrade:",  # Another Celery program may share the database.
        "socket_connect_timeout": 1,
        "socket_timeout": 3,
        "max_retries": 0,
    }
else:
    CELERY_BROKER_URL = "memory://localhost/"  # For commands. `serve` then needs no broker.
# A message is no job, so none is gained by leaving one to others. At a limit, threads would stall.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_PUBLISH_RETRY = False  # Workers look for themselves too.
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

HAS_MAIL = bool(_text("EMAIL_URL"))
if HAS_MAIL:
    globals().update(service_urls.mail_settings(_text("EMAIL_URL")))
DEFAULT_FROM_EMAIL = _text("EIGENGRADE_MAIL_FROM") or "eigengrade@localhost"
EMAIL_TIMEOUT = 10

SSO_PROVIDER = provider.configured(_text)

INSTALLED_APPS = [
    "eigengrade.site",
    "eigengrade.dashboard",
    "eigengrade.imports",
    "eigengrade.exams",
    "eigengrade.threads",
    "eigengrade.sso",
    "eigengrade.lti",
    "eigengrade.gradebook",
    "exercises",
    "quizzes",
    "flashcards",
    "eigengrade.lessons",
    "eigengrade.handins",
    "eigengrade.marking",
    "eigengrade.courses",
    "eigengrade.accounts",
    "eigengrade.web",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_ace",
    "drf_spectacular",
]
MIDDLEWARE = [
    "eigengrade.web.arrival.note_arrival",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "eigengrade.web.errors.refuse_unfit_requests",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "eigengrade.web.signed_out.RequireSignIn",
    "eigengrade.accounts.sessions.keep_signed_in",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "eigengrade.courses.markdown_fields.limit_rendering",
    "eigengrade.web.errors.ExplainRefusals",
    "eigengrade.exams.lockdown.Lockdown",
    "eigengrade.web.write_once.WriteOnce",
]
IS_BEHIND_TLS = env.parse_value(_text("EIGENGRADE_HTTPS"), bool)
if IS_BEHIND_TLS:
    if not NAMED_HOSTS:
        raise ImproperlyConfigured(
            "With EIGENGRADE_HTTPS, name the site in EIGENGRADE_ALLOWED_HOSTS."
        )
    MIDDLEWARE.insert(0, "eigengrade.web.proxy.trust_the_proxy")
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]  # They are asked from behind the proxy.
    SECURE_HSTS_SECONDS = _count("EIGENGRADE_HSTS_SECONDS", 365 * 24 * 3600, least=0)
    # HSTS for subdomains, and in browsers' own lists, is for the domain's owner to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
CSRF_FAILURE_VIEW = "eigengrade.web.signed_out.refuse_form"
CSRF_COOKIE_AGE = None
SESSION_EXPIRE_AT_BROWSER_CLOSE = True  # The next person at a lab computer is someone else.
ROOT_URLCONF = "eigengrade.site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "eigengrade.web.proxy.encryption",
            ]
        },
    }
]

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
# A class signs in all at once, and scrypt asks for memory where PBKDF2 asks for seconds of CPU.
PASSWORD_HASHERS = ["eigengrade.site.hashing.BoundedScrypt"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword")
]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "script-src": ["'self'"],
        "object-src": ["'none'"],
        "img-src": ["'self'", "data:"],
        "style-src-attr": ["'unsafe-inline'"],  # MathML aligns its tables this way.
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hant", "繁體中文")]
LOCALE_PATHS = [Path(__file__).parents[1] / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
TIME_ZONE = "UTC"

STATIC_URL = "static/"
WHITENOISE_USE_FINDERS = True  # Served from the installed packages, with no step to collect them.

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["eigengrade.accounts.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["eigengrade.exams.lockdown.IsSignedInAndAllowed"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": [
        "eigengrade.web.api.BoundedJSONParser",
        "rest_framework.parsers.MultiPartParser",
        "rest_framework.parsers.FormParser",
    ],
    "DEFAULT_PAGINATION_CLASS": "eigengrade.web.api.Pages",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "eigengrade.web.errors.api_error",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Eigengrade",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "eigengrade.web.errors.describe_errors",
    ],
}

LOG_LEVEL = _text("EIGENGRADE_LOG_LEVEL").upper() or "WARNING"
if LOG_LEVEL not in ("INFO", "WARNING", "ERROR"):
    raise ImproperlyConfigured("EIGENGRADE_LOG_LEVEL must be INFO, WARNING or ERROR.")
LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "eigengrade.site.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        "exercises": {"level": LOG_LEVEL},
    },
}
