"""The real settings, in a throwaway data folder. Tasks run at once, in the real sandbox.

tests/test_serve.py covers the real worker and brokers.
"""

import os
import sys
import tempfile

# Hundreds of processes import the same code, and each would compile it again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
os.environ["OMP_NUM_THREADS"] = "1"  # Its threads spin while they wait for a busy core.

_data = tempfile.TemporaryDirectory(prefix="eigengrade-tests-")
os.environ["EIGENGRADE_DATA_DIR"] = _data.name
os.environ["DATABASE_URL"] = os.environ.get("TEST_POSTGRESQL", "")  # See on_postgresql.py.
for _name in ("REDIS_URL", "EIGENGRADE_CONTENT_DIRS"):
    os.environ.pop(_name, None)

from eigengrade.site.settings import *  # noqa: E402, F403

if not os.environ["DATABASE_URL"]:  # pytest-django assumes this only of Django's own engine.
    DATABASES["default"]["TEST"] = {"NAME": ":memory:"}  # noqa: F405

CELERY_TASK_ALWAYS_EAGER = True
IMPORT_WAIT_SECONDS = 120
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Or every test client would list all static files first.
