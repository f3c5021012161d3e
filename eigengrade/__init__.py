"""The site: settings, routes, commands and the page shell."""

import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "eigengrade.settings")
# The matrices are tiny, and a BLAS thread pool would only take the cores from the sandbox.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
