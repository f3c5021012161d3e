"""Fetching the next card and recording a review, with a million reviews and with a hundredth.

Run with `make bench-cards`. The hundredth is fewer students or shorter histories, and the
worse of the two ratios is shown.
"""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from statistics import median

from tests.support.service import Service, clean_environment

from .measuring import timed

# Students, and reviews of each.
SIZES = {"full": (1000, 1000), "fewer students": (10, 1000), "shorter histories": (1000, 10)}
MOST_GROWTH, MOST_OF_BARE, ROUNDS = 1.5, 3, 18


def started(stack, students, reviews):
    service = stack.enter_context(Service(stack.enter_context(tempfile.TemporaryDirectory())))
    command = [sys.executable, "-m", "benchmarks.many_reviews", str(students), str(reviews)]
    made = json.loads(subprocess.check_output(command, env=clean_environment(**service.settings)))
    assert made["reviews"] == students * reviews
    service.start()
    return made["course"], [service.client({"token": token}) for token in made["tokens"]]


def turn(client, course, times):
    times["bare"].append(timed(client.call, "GET", "me/")[1])
    due, fetching = timed(client.call, "GET", f"courses/{course}/cards/due/")
    card = due["results"][0]
    body = {"rating": 4, "revision": card["revision"]}
    (status, _), recording = timed(client.request, "POST", f"cards/{card['id']}/reviews/", body)
    assert status == 201
    times["fetch"].append(fetching)
    times["record"].append(recording)


def main():
    times = {size: defaultdict(list) for size in SIZES}
    with ExitStack() as stack:
        sites = {size: started(stack, *numbers) for size, numbers in SIZES.items()}
        for _ in range(ROUNDS):
            for student in range(10):
                for size, (course, clients) in sites.items():
                    turn(clients[student], course, times[size])
    ms = {size: {step: median(t) for step, t in steps.items()} for size, steps in times.items()}
    for size, steps in ms.items():
        print(f"{size:<18}", *(f"{step} {value:.1f} ms" for step, value in steps.items()), sep="  ")
    full = ms.pop("full")
    for step in ("fetch", "record"):
        growth, of_bare = max(full[step] / ms[size][step] for size in ms), full[step] / full["bare"]
        print(f"{step}: {growth:.2f} times a hundredth's, {of_bare:.2f} times a bare request")
    print(f"targets: at most {MOST_GROWTH}, and under {MOST_OF_BARE}")


if __name__ == "__main__":
    main()
