"""300 students sit an exam together, with no pause to think. Its start is set beside version 1's.

Run with `make bench-exam`. They sign in with passwords, and then use the API. Version 1 has no
exam, so both versions also start the same timed quiz, in turns. A start lasts until the last
student has the questions.
"""

import argparse
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from random import Random
from statistics import median

from tests.support.service import INSTALLED, Service, eigengrade

from .answers import PCA, varied
from .measuring import timed
from .sign_ins import sign_in

STUDENTS, TURNS, TARGET_SHARE = 300, 3, 0.25
REOPEN_QUIZ = """
from datetime import timedelta; from django.utils.timezone import now
Assignment.objects.filter(minutes=20).update(closes_at=now() + timedelta(1), max_attempts=None)
"""
SET_EXAM = """
from datetime import timedelta; from django.utils.timezone import now
exam = Assignment.objects.get(minutes=20)
exam.pk, exam._state.adding, exam.minutes, exam.is_exam = None, True, 60, True
exam.due_at = exam.closes_at
exam.save()
for position, (kind, key) in enumerate([("quiz", "kmeans"), ("exercise", "pca")]):
    exam.items.create(kind=kind, key=key, points=10, position=position)
"""


class Class:
    def __init__(self, service, *scripts):
        self.service, demo = service, service.demo(STUDENTS)
        for script in scripts:
            where = {"program": service.program, "cwd": service.folder}
            done = eigengrade("shell", "-c", script, **where, **service.settings)
            assert done.returncode == 0, done.stderr
        self.course, self.students = demo["course"], demo["students"]
        staff = service.start().client(demo["instructor"])
        listed = staff.call("GET", f"courses/{self.course}/assignments/")["results"]
        self.lasting = {each["minutes"]: each["id"] for each in listed}

    def together(self, step, *more):
        """Each student's result, and the seconds until the last has it."""
        clients = [self.service.client(student) for student in self.students]
        with ThreadPoolExecutor(STUDENTS) as pool:
            results, ms = timed(lambda: list(pool.map(step, clients, *more)))
        return results, ms / 1000

    def start_quiz(self):
        route = f"courses/{self.course}/quizzes/kmeans/attempts/"
        body = {"assignment": self.lasting[20]}
        attempts, seconds = self.together(lambda client: client.call("POST", route, body))
        self.together(lambda c, each: c.call("POST", f"attempts/{each['id']}/finish/"), attempts)
        return seconds

    def sit_exam(self):
        """The seconds that each step takes. It fails if any work is lost."""
        exam, seconds = f"courses/{self.course}/exams/{self.lasting[60]}/", {}

        def start(client):
            quiz, _exercise = client.call("POST", exam, {})["items"]
            return client.call("GET", f"attempts/{quiz['attempt']}/")

        def submit(client):
            return client.submit(self.course, "pca", varied(PCA), wait=0)

        _, seconds["sign in"] = self.together(lambda _, s: sign_in(self.service, s), self.students)
        attempts, seconds["start"] = self.together(start)
        answers, seconds["save every answer"] = self.together(answer_all, attempts)
        submissions, seconds["submit"] = self.together(submit)
        _, seconds["finish"] = self.together(lambda client: client.call("POST", f"{exam}finish/"))
        self.together(require_kept, attempts, answers, submissions)
        print(f"{sum(map(len, answers))} answers and {len(submissions)} submissions, none lost")
        return seconds


def answer_all(client, attempt):
    rng, given = Random(attempt["id"]), []
    for question in attempt["questions"]:
        options = [option["id"] for option in question["options"]]
        given.append({"options": [rng.choice(options)]} if options else {"value": "12"})
        client.call("PUT", f"attempts/{attempt['id']}/answers/{question['id']}/", given[-1])
    return given


def require_kept(client, attempt, answers, submission):
    kept = client.call("GET", f"attempts/{attempt['id']}/")
    assert kept["finished_at"]
    assert [question["answer"] for question in kept["questions"]] == answers
    while submission["status"] in ("queued", "running"):
        submission = client.verdict(submission)
    assert submission["status"] == "passed", submission
    assert submission["assignment"] == kept["assignment"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version_1", type=lambda path: Path(path).absolute())
    with ExitStack() as stack:

        def site(program):
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            return stack.enter_context(Service(folder, program))

        old = Class(site(parser.parse_args().version_1), REOPEN_QUIZ)
        new = Class(site(INSTALLED), REOPEN_QUIZ, SET_EXAM)
        turns = [(old.start_quiz(), new.start_quiz()) for _ in range(TURNS)]
        seconds = new.sit_exam()
    print(*(f"{step}: {taken:.1f} s" for step, taken in seconds.items()), sep="\n")
    theirs, ours = map(median, zip(*turns, strict=True))
    print(f"starting a timed quiz: {ours:.1f} s, and {theirs:.1f} s in version 1")
    shares = f"{ours / theirs:.2f} for the quiz, {seconds['start'] / theirs:.2f} for the exam"
    print(f"share of that: {shares} (target: at most {TARGET_SHARE})")


if __name__ == "__main__":
    main()
