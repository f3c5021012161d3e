import json
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from eigengrade.courses.models import Course
from eigengrade.courses.roster import tables
from eigengrade.courses.roster.columns import spaced
from eigengrade.courses.roster.forms import MAPPABLE, OTHER_READINGS
from eigengrade.courses.roster.importing import Plan, apply_import, plan_import, sections_of
from eigengrade.courses.roster.reading import Layout, Roster, find_layout, read_roster
from eigengrade.site.management.importing import add_import_arguments, course_named
from eigengrade.web.refusals import Refused


class Command(BaseCommand):
    help = "Add and update a course's students from CSV or a spreadsheet. A bad row stops it all."

    def add_arguments(self, parser: CommandParser) -> None:
        add_import_arguments(parser)
        parser.add_argument("--skip-bad-rows", action="store_true", help="import the others")
        parser.add_argument("--no-header", action="store_true")
        for name, label in OTHER_READINGS.items():
            parser.add_argument(f"--{name}", action="store_true", help=str(label))
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            metavar="FIELD=COLUMN",
            help=f"a header or a number from 1, for one of: {', '.join(MAPPABLE)}",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        roster = _read(course := course_named(options["course"]), options)
        try:
            if options["dry_run"]:
                plan = plan_import(course, roster)
            else:
                plan = apply_import(None, course, roster, skip_bad=options["skip_bad_rows"])
        except Refused as refusal:
            self._report(plan_import(course, roster), "", as_json=options["json"])
            raise CommandError(f"{refusal} Fix them, or add --skip-bad-rows.") from None
        verdict = "A dry run changes nothing." if options["dry_run"] else "Imported."
        self._report(plan, verdict, as_json=options["json"])

    def _report(self, plan: Plan, verdict: str, *, as_json: bool) -> None:
        for row in plan.skipped:
            self.stderr.write(f"{row.where}: {row.reason}{' (bad row)' if row.is_bad else ''}")
        warnings = [n.text + f" See --{n.otherwise}." * bool(n.otherwise) for n in plan.notices]
        for warning in warnings:
            self.stderr.write(warning)
        if as_json:
            names = ("student_id", "name", "email", "section")
            items = [{name: getattr(student, name) for name in names} for student in plan.students]
            skipped = [{"where": row.where, "reason": row.reason} for row in plan.skipped]
            self.stdout.write(
                json.dumps({"items": items, "skipped": skipped, "warnings": warnings})
            )
        elif verdict:
            counts = f"{len(plan.new)} new, {len(plan.changed)} updated, {plan.unchanged} unchanged"
            self.stdout.write(f"{counts}, {len(plan.skipped)} skipped. {verdict}")


def _read(course: Course, options: dict[str, Any]) -> Roster:
    try:
        with options["file"].open("rb") as stream:
            table = tables.read_table(stream.read(tables.MAX_BYTES + 1), options["encoding"])
        return read_roster(table, _layout(find_layout(table), options), sections_of(course))
    except OSError as error:
        raise CommandError(f"{options['file']}: {error.strerror}") from None
    except tables.Unreadable as error:
        raise CommandError(str(error)) from None


def _layout(found: Layout, options: dict[str, Any]) -> Layout:
    headers = [spaced(cell) for cell in found.header.cells] if found.header else []
    places = {str(n + 1): n for n in range(len(headers))} | {h: n for n, h in enumerate(headers)}
    columns = dict(found.columns)
    for given in options["column"]:
        field, _, column = given.partition("=")
        if field not in MAPPABLE or column not in places:
            raise CommandError(f"--column {given}: there is no such field or column.")
        columns[field] = places[column]
    otherwise = [name for name in OTHER_READINGS if options[name.replace("-", "_")]]
    layout = Layout(None if options["no_header"] else found.header, columns, otherwise)
    if not layout.is_complete:
        raise CommandError(
            f"The header ({', '.join(headers)[:200]}) does not say which columns hold the name and "
            "the student ID or email. Say so, as in --column student_id=1 --column name=2."
        )
    return layout
