from eigengrade.chapters.chapter import LabContent
from eigengrade.courses.models import Finding
from eigengrade.courses.services.findings import findings_of, record_findings

from .models import Evaluation, Status


def note_findings(*evaluations: Evaluation) -> None:
    record_findings(finding for each in evaluations for finding in _findings(each))


def _findings(evaluation: Evaluation) -> list[Finding]:
    """A named mistake shows its misconception. A pass puts all of the exercise's right."""
    submission = evaluation.submission
    if not (evaluation.report and (content := evaluation.content)):
        return []
    made = [key for key in evaluation.report["mistakes"] if key in content.mistakes]
    mistakes = {link: key for key in made if (link := content.mistakes[key].misconception)}
    shown = dict.fromkeys(mistakes, True)
    if evaluation.status == Status.PASSED:
        shown = dict.fromkeys(content.misconceptions, False)
    if isinstance(content, LabContent):
        shown = dict.fromkeys(_put_right_by_steps(content, evaluation), False)
        shown |= dict.fromkeys(mistakes, True)
    findings = findings_of(
        {content.misconception_id(key): was_shown for key, was_shown in shown.items()},
        enrollment_id=submission.enrollment_id,
        item_kind=content.kind,
        item_key=submission.slug,
        source=submission.id,
        handed_in_at=submission.received_at,
    )
    for finding in findings:
        finding.mistake = mistakes.get(finding.key, "")
    return findings


def _put_right_by_steps(lab: LabContent, evaluation: Evaluation) -> set[str]:
    """Those of the checked steps that passed, unless another step that tests one did not."""
    passed = {case["key"] for case in evaluation.report["cases"] if case["outcome"] == "passed"}
    tested = [
        (link, step.key in passed)
        for step in lab.steps.values()
        for key in step.mistakes
        if not step.is_by_hand and (link := lab.mistakes[key].misconception)
    ]
    return {link for link, _ in tested} - {link for link, has_passed in tested if not has_passed}
