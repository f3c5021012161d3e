"""Another student's worst wait while 100 sign in, against the time of one sign-in.

Run with `make bench-sign-ins`. That student hands in a right answer again and again, and each wait
lasts until its verdict.
"""

import http.client
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from statistics import median
from time import sleep
from urllib.parse import urlencode

from tests.support.service import Service

from .answers import PCA, varied
from .measuring import timed

STUDENTS, ALONE, TARGET_RATIO = 100, 9, 3
_CSRF = "x" * 32  # Any value serves, if the cookie and the form agree.


def sign_in(service, account):
    form = {key: account[key] for key in ("username", "password")} | {"csrfmiddlewaretoken": _CSRF}
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Cookie": f"csrftoken={_CSRF}"}
    with closing(http.client.HTTPConnection("127.0.0.1", service.port, timeout=600)) as connection:
        connection.request("POST", "/login/", urlencode(form), headers)
        assert (status := connection.getresponse().status) == 302, status


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Service(folder, EIGENGRADE_MOST_PER_MINUTE=10_000) as service,
    ):
        demo = service.demo(STUDENTS + 1)
        student, *others = demo["students"]
        client = service.start().client(student)

        def wait():
            sleep(0.1)
            report, ms = timed(client.submit, demo["course"], "pca", varied(PCA))
            assert report["status"] == "passed", report
            return ms

        one = median(timed(sign_in, service, student)[1] for _ in range(ALONE))
        alone, waits = median(wait() for _ in range(ALONE)), []
        with ThreadPoolExecutor(STUDENTS) as pool:
            signing_in = [pool.submit(timed, sign_in, service, other) for other in others]
            while not all(each.done() for each in signing_in):
                waits.append(wait())
        last = max(each.result()[1] for each in signing_in)
    print(f"one sign-in {one:.0f} ms; the last of {STUDENTS} waits {last / 1000:.1f} s")
    print(
        f"a verdict: {alone:.0f} ms alone; meanwhile {median(waits):.0f}, at worst {max(waits):.0f}"
    )
    print(f"ratio {max(waits) / one:.1f} over {len(waits)} waits (target: at most {TARGET_RATIO})")


if __name__ == "__main__":
    main()
