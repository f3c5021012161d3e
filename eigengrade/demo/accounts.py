"""A sample course with sample accounts, and everything open for practice."""

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils.crypto import salted_hmac

from accounts.models import User
from courses.models import Course, Enrollment, Role

_CHAPTER = "unsupervised"


@transaction.atomic
def create_demo(students: int) -> Course:
    course = Course(title="Demo 示範課程", chapter_id=_CHAPTER, is_demo=True)
    # The first demo gets names that are easy to type.
    taken = User.objects.filter(username__regex=r"^(instructor|student[0-9]+)$").exists()
    suffix = f"-{course.id.hex[:8]}" if taken else ""
    course.save()
    _enroll(course, Role.INSTRUCTOR, {f"instructor{suffix}": "Sample instructor"})
    names = {f"student{n}{suffix}": f"Sample student {n}" for n in range(1, students + 1)}
    _enroll(course, Role.STUDENT, names)
    return course


def members(course: Course, role: Role) -> list[User]:
    enrollments = course.enrollments.filter(role=role).select_related("user").order_by("id")
    return [enrollment.user for enrollment in enrollments]


def password(course: Course, role: Role) -> str:
    """As random as the secret key, and yet `serve --demo` can print it again without storing it."""
    digest = salted_hmac("demo password", f"{course.id}/{role}", algorithm="sha256").hexdigest()
    return "-".join(digest[start : start + 4] for start in range(0, 16, 4))


def logins(course: Course) -> list[str]:
    """Lines for a person to read."""
    lines = []
    for role in Role:
        if names := [user.username for user in members(course, role)]:
            others = f"  (the same up to {names[-1]})" if len(names) > 1 else ""
            lines.append(f"  {role:<11} {names[0]:<20} password {password(course, role)}{others}")
    return lines


def _enroll(course: Course, role: Role, names: dict[str, str]) -> None:
    hashed = make_password(password(course, role))  # Once: it is slow on purpose.
    users = User.objects.bulk_create(
        User(username=username, name=name, password=hashed) for username, name in names.items()
    )
    Enrollment.objects.bulk_create(Enrollment(course=course, user=u, role=role) for u in users)
