"""A worker's part. The file is read and run in the sandbox alone, and what comes out is stored."""

from collections.abc import Iterator

from django.db import transaction

from eigengrade.chapters.chapter import ExerciseContent, Problem
from eigengrade.chapters.lab_files import lab_content, lab_file
from eigengrade.chapters.one_file import content_of
from eigengrade.chapters.wordings import About, text_faults
from eigengrade.courses.models import Chapter, Course, ExerciseVersion, Role, own_chapter
from eigengrade.web.connections import release_connection
from exercises.models import Exercise, Job, Proof, Status, Submission
from exercises.queue.claim import Claim
from exercises.versions import STORED
from grader.labs import prove_lab
from grader.one_file import Finding, Malformed, OneFile, describe_in_sandbox, prove
from grader.one_file.proof import fault_of


def examine(proof: Proof) -> tuple[list[Finding], ExerciseVersion | None]:
    """On the course's own seeds, so on the very cases that its students will get."""
    course = proof.enrollment.course
    try:
        about = describe_in_sandbox(proof.source)
        content: Problem
        findings = [*text_faults(about), *course_faults(course, about)]
        release_connection()
        if "steps" in about:
            content = lab_content(lab := lab_file(proof.source, about))
            findings = findings or prove_lab(lab, course.seeds)
        else:
            content = content_of(file := OneFile(proof.source, about))
            findings = findings or prove(file, course.seeds)
        if any(finding["is_fault"] for finding in findings):
            return findings, None
        examples = content.worked_examples if isinstance(content, ExerciseContent) else []
    except Malformed as error:
        return [fault_of(error)], None
    return findings, ExerciseVersion(
        id=proof.id,
        course=course,
        key=about["key"],
        based_on=proof.based_on,
        author=proof.enrollment.name,
        source=proof.source,
        description=about,
        examples=examples,
        misconception_ids={key: course.misconceptions[key].id for key in content.misconceptions},
        notes=findings,
    )


def course_faults(course: Course, about: About) -> Iterator[Finding]:
    if is_key_taken(course, about["key"]):
        yield fault_of(Malformed("key-taken", about["line"], name=about["key"]))
    earlier = course.exercise_versions.filter(key=about["key"]).exclude(number=None).first()
    if earlier and ("steps" in earlier.description) != ("steps" in about):
        yield fault_of(Malformed("key-of-other-kind", about["line"], name=about["key"]))
    for mistake in about["mistakes"]:
        if (key := mistake["misconception"]) and key not in course.misconceptions:
            yield fault_of(Malformed("unknown-misconception", mistake["line"], name=key))


def is_key_taken(course: Course, key: str) -> bool:
    """Also by a retired exercise that students worked on, since an assignment names only a key."""
    if course.own_exercises.filter(version__key=key).exists():
        return False
    work = Submission.objects.filter(enrollment__course=course, enrollment__role=Role.STUDENT)
    on_another = work.filter(exercise__key=key).exclude(exercise__chapter=own_chapter(course.pk))
    return key in course.content.problems or on_another.exists()


@transaction.atomic
def store(claim: Claim, findings: list[Finding], version: ExerciseVersion | None) -> Job | None:
    job = claim.finish(Status.PASSED if version else Status.FAILED, report=findings)
    if job and version:
        add_version(version)
    return job


def add_version(version: ExerciseVersion) -> None:
    """With the row that work on any of its exercise's versions points at."""
    version.save(force_insert=True)
    row = Exercise.named(own_chapter(version.course_id), version.key)
    row.version = STORED
    Chapter.objects.bulk_create([Chapter(key=row.chapter_id)], ignore_conflicts=True)
    Exercise.objects.bulk_create([row], ignore_conflicts=True)
