"""The gradebook of 1,000 students, 60 items and 200,000 submissions, beside a tenth of that.

Run with `make bench-gradebook`. `ARGS=2000` takes so many students. The targets in milliseconds and
megabytes are for 1,000, and those against the first page for 2,000.
"""

import http.client
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.support.service import Service, clean_environment

from .measuring import memory_mb, timed

REPEATS, TARGET_MB, TARGET_PAGES = 5, 500, 3
# By name: the path, and the most milliseconds that the full size may take. Without those, it is
# held against the first page.
PAGES = {
    "first page": ("gradebook/", 1000),
    "CSV export": ("gradebook.csv", 5000),
    "XLSX export": ("gradebook.xlsx", 5000),
    "page sorted by total": ("gradebook/?sort=-total", None),
    "insight": ("insight/", None),
}


def measure(students):
    with tempfile.TemporaryDirectory() as folder, Service(folder) as service:
        fill = [sys.executable, "-m", "benchmarks.large_class", str(students)]
        paths = [path for path, _ in PAGES.values()]
        environment = clean_environment(**service.settings)
        made = json.loads(subprocess.check_output([*fill, *paths], env=environment))
        connection = http.client.HTTPConnection("127.0.0.1", service.start().port)

        def fetch(path):
            headers = {"Cookie": f"sessionid={made['session']}"}
            connection.request("GET", f"/courses/{made['course']}/{path}", headers=headers)
            response = connection.getresponse()
            assert response.status == 200
            return response.read()

        rounds = [[timed(fetch, path)[1] for path in paths] for _ in range(REPEATS)]
        times = [median(of_path) for of_path in zip(*rounds, strict=True)]
        return times, made["queries"], memory_mb(service.pids, "Pss") + rise_mb(service)


def rise_mb(service):
    """How far the web process's peak was above what it holds now."""
    pid = service.process.pid
    [worker] = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    status = Path(f"/proc/{worker}/status").read_text()
    peak, now = (int(re.search(rf"Vm{name}:\s+(\d+)", status)[1]) for name in ("HWM", "RSS"))
    return (peak - now) / 1024


def main(students=1000):
    (small, few, _), (large, many, peak) = measure(students // 10), measure(students)
    print(f"{'median ms':22}{'a tenth':>9}{'full':>9}{'ratio':>7}{'queries':>10}{'target':>8}")
    for n, (name, (_, target)) in enumerate(PAGES.items()):
        ratio, queries = large[n] / small[n], f"{few[n]}, {many[n]}"
        print(f"{name:22}{small[n]:9.0f}{large[n]:9.0f}{ratio:7.1f}{queries:>10}{target or '':>8}")
    for name, took in zip(PAGES, large, strict=True):
        if not PAGES[name][1]:
            print(f"{name}: {took / large[0]:.1f} times the first page (target {TARGET_PAGES})")
    print(f"peak memory of the whole service: {peak:.0f} MB (target {TARGET_MB})")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
