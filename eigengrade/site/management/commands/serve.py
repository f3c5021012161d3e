from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from eigengrade.courses.models import Course
from eigengrade.site import demo, host_checks
from eigengrade.site.management.arguments import whole_number
from eigengrade.site.models import SiteKey
from eigengrade.site.server.application import listen, serve
from eigengrade.site.startup import prepare_database

_DEMO_STUDENTS = 3


class Command(BaseCommand):
    help = "Migrate, load the content, then serve the site and grade submissions."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="address to listen on")
        parser.add_argument("--port", type=whole_number(0, 65535), default=8000)
        parser.add_argument(
            "--demo", action="store_true", help="offer a demo course, and print logins"
        )
        parser.add_argument(
            "--web-only", action="store_true", help="leave the rest to `worker` and `sweep`"
        )
        parser.add_argument(
            "--processes",
            type=whole_number(1, 64),
            help="by default one for two cores, or one with --web-only",
        )
        parser.add_argument(
            "--retire",
            action="append",
            default=[],
            metavar="CHAPTER",
            help="start without this chapter, although a course uses it",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        grades = not options["web_only"]
        processes = options["processes"] or (settings.SERVER_PROCESSES if grades else 1)
        if not grades and not settings.REDIS_URL:
            raise CommandError("--web-only needs REDIS_URL, to reach its workers.", returncode=2)
        if grades:
            host_checks.prove_sandbox()
        prepare_database(republish=True, retire=options["retire"])
        SiteKey.objects.update_or_create(defaults={"fingerprint": SiteKey.of_this_process()})
        logins = ["", "Demo logins:", *_demo_logins()] if options["demo"] else []
        address = options["host"]
        name = f"[{address}]" if ":" in address else address
        warnings = [*host_checks.storage_problems(), *host_checks.storage_risks(), *exposures(name)]
        warnings += host_checks.connection_risks(processes, has_other_workers=not grades)
        settings.ALLOWED_HOSTS.append(name)
        listener = listen(address, options["port"])
        greeting = [
            f"Eigengrade is ready at http://{name}:{listener.getsockname()[1]}/",
            f"Its data is in {settings.DATA_DIR}. Stop it with Ctrl-C.",
            *(f"Warning: {warning}" for warning in warnings),
        ]
        serve(listener, "\n".join(greeting + logins), processes, grades=grades)


def exposures(name: str) -> list[str]:
    found = []
    if name in ("0.0.0.0", "[::]") and not settings.NAMED_HOSTS:
        found.append(
            "It answers only as localhost. Name the site, or its address, in "
            "EIGENGRADE_ALLOWED_HOSTS."
        )
    if name not in ("localhost", "127.0.0.1", "[::1]") and not settings.IS_BEHIND_TLS:
        found.append(
            "Passwords from other machines travel unencrypted. Put a proxy with TLS in front, "
            "and set EIGENGRADE_HTTPS=1."
        )
    return found


def _demo_logins() -> list[str]:
    earlier = Course.objects.filter(is_demo=True).order_by("created_at").first()
    return demo.logins(earlier or demo.create_demo(_DEMO_STUDENTS, timezone.now()))
