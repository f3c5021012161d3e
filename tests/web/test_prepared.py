"""Prepared queries, inserts and updates do what Django's own would."""

from datetime import timedelta
from random import Random
from uuid import uuid4
from zoneinfo import ZoneInfo

import pytest
from django.db import IntegrityError, transaction
from django.forms.models import model_to_dict
from django.utils import timezone

from eigengrade.web.prepared import insert, prepared, update
from exercises.models import Lane, Run, Status

TEXTS = ("", "x = 1", "100% '%s' \"?\"; --", "主成分")


def some_runs(enrollment, since, codes, status, but):
    runs = Run.objects.filter(enrollment=enrollment, created_at__gt=since, code__in=codes)
    return runs.filter(status=status).exclude(pk=but).select_related("enrollment").order_by("pk")


def new_run(rng, student, now):
    return Run(
        enrollment=student,
        exercise_id="unsupervised/pca",
        code=rng.choice(TEXTS),
        status=rng.choice([Status.PASSED, Status.FAILED]),
        report=rng.choice([None, {"said": [rng.choice(TEXTS)]}]),
        created_at=now + timedelta(hours=rng.randrange(9)),
    )


def facts(runs):
    return [(run.pk, model_to_dict(run), model_to_dict(run.enrollment)) for run in runs]


def test_a_prepared_query_finds_the_rows_that_django_finds(mei, jun):
    rng, now, students = Random(0), timezone.now(), [mei.enrollment, jun.enrollment]
    quickly, runs, found = prepared(some_runs), [], 0
    for _ in range(120):
        insert(new := [new_run(rng, rng.choice(students), now)])
        runs += new
        since = (now + timedelta(hours=rng.randrange(9))).astimezone(ZoneInfo("Asia/Taipei"))
        codes, status = rng.sample(TEXTS, rng.randrange(4)), rng.choice([*Status][2:4])
        given = rng.choice(students), since, codes, status, rng.choice(runs).pk
        assert facts(quickly(*given)) == facts(some_runs(*given))
        found += len(quickly(*given))
    assert found > 120
    assert facts(Run.objects.order_by("pk")) == facts(sorted(runs, key=lambda run: run.pk))


def test_an_update_changes_only_the_rows_that_match(mei):
    rng, now = Random(1), timezone.now()
    insert(runs := [new_run(rng, mei.enrollment, now) for _ in range(3)])
    changes = {"report": {"said": TEXTS[2]}, "finished_at": now, "lane": Lane.SLOW}
    assert update(Run, {"id": uuid4()}, changes) == 0
    assert update(Run, {"id": runs[0].pk, "tries": 1}, changes) == 0
    assert update(Run, {"id": runs[0].pk, "tries": 0}, changes) == 1
    assert [*Run.objects.filter(lane=Lane.SLOW).values("id", *changes)] == [
        {"id": runs[0].pk, **changes}
    ]


def test_an_insert_that_breaks_a_constraint_is_refused(mei):
    insert([run := new_run(Random(2), mei.enrollment, timezone.now())])
    with pytest.raises(IntegrityError), transaction.atomic():
        insert([run])
