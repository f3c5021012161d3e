"""The tasks, and the messages that start them. A lost message costs a second, and no more."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial

from celery import Task, shared_task
from django.conf import settings
from kombu.exceptions import OperationalError

from eigengrade.chapters.chapter import ExerciseContent, LabContent, Problem
from eigengrade.web.connections import release_connection
from grader.judging.instances import graded_cases
from grader.labs import sample_of

from .models import (
    JUDGED,
    Evaluation,
    Explanation,
    Job,
    Lane,
    Proof,
    Run,
    Snippet,
    published_content,
)
from .queue import lanes, worker
from .queue.applying import apply_next_batch, has_decisions
from .queue.breaker import redis_breaker
from .queue.claim import Claim
from .queue.slots import WorkerSlots

logger = logging.getLogger(__name__)


def _jobs(
    count: int, lane: Lane, *models: type[Job], claim_next: Callable[[], Claim | None] | None = None
) -> WorkerSlots:
    def step() -> bool:
        if not (claim := claim_next() if claim_next else lanes.claim_next(models[0], lane)):
            return False
        if (job := worker.perform(claim)) and job.lane != claim.job.lane:
            wake_for(job)
        return True

    return WorkerSlots(max(1, count), partial(lanes.has_queued, lane, *models), step)


_THREADS, _DRAWS_AT_ONCE = settings.WORKER_THREADS, 2
SLOTS = {
    "submissions": _jobs(_THREADS, Lane.FAST, Evaluation),
    "runs": _jobs(_THREADS // 2, Lane.FAST, Run),
    "slow": _jobs(min(2 * _THREADS, 16), Lane.SLOW, *JUDGED, claim_next=lanes.claim_slow),
    "labs": _jobs(_THREADS // 2, Lane.LAB, *JUDGED, claim_next=partial(lanes.claim_slow, Lane.LAB)),
    "regrades": _jobs(_THREADS // 4, Lane.REGRADE, Evaluation, claim_next=lanes.claim_regrade),
    "explanations": _jobs(1, Lane.EXPLAIN, Explanation, claim_next=lanes.claim_explanation),
    "proofs": _jobs(1, Lane.PROOF, Proof),
    "snippets": _jobs(_THREADS // 2, Lane.SNIPPET, Snippet),
    "applying": WorkerSlots(1, has_decisions, apply_next_batch),
}
# With one to spare, so that no message waits for a thread.
CONCURRENCY = sum(slots.count for slots in SLOTS.values()) + _DRAWS_AT_ONCE + 1
own_threads: Executor | None = None  # Where there is no Redis, they stand in for the broker.
_drawing = threading.Semaphore(_DRAWS_AT_ONCE)


@shared_task
def drain(lane: str) -> None:
    SLOTS[lane].drain()


@shared_task
def draw_cases(exercise: str, seed: int) -> None:
    """Screening cases and loading scikit-learn take seconds: do it while the student reads."""
    content = published_content(exercise)
    release_connection()
    if content and _drawing.acquire(blocking=False):
        try:
            _get_ready(content, seed)
        except Exception:
            logger.exception("The cases could not be drawn ahead.")
        finally:
            _drawing.release()


def _get_ready(content: Problem, seed: int) -> None:
    if isinstance(content, LabContent):
        sample_of(content.file, seed)
    elif isinstance(content, ExerciseContent):
        graded_cases(content.exercise, seed)
        if content.exercise.profile == "library":
            worker.sandbox.warm("library", content.exercise.limits)


def wake(lane: str) -> None:
    _send(drain, lane)


def wake_for(job: Job) -> None:
    fast = "submissions" if isinstance(job, Evaluation) else "runs"
    wake({Lane.FAST.value: fast, Lane.LAB.value: "labs"}.get(job.lane, "slow"))


def draw_ahead(exercise: str, seed: int) -> None:
    _send(draw_cases, exercise, seed)


def _send(task: Task, *arguments: object) -> None:
    if own_threads:
        own_threads.submit(task.run, *arguments)
        return
    if redis_breaker.is_tripped:
        return
    try:
        task.delay(*arguments)
    except OperationalError:
        redis_breaker.trip()
        logger.warning("The broker is unreachable. Workers will find the job by themselves.")
