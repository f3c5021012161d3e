from courses.services.findings import record_findings

from .models import KIND, Evaluation, Status


def note_findings(evaluation: Evaluation) -> None:
    """A named mistake shows its misconception. A pass puts all of the exercise's right."""
    submission = evaluation.submission
    if not (evaluation.report and (problem := submission.problem)):
        return
    if evaluation.status == Status.PASSED:
        shown = dict.fromkeys(problem.misconceptions, False)
    else:
        texts = filter(None, map(problem.mistakes.get, evaluation.report["mistakes"]))
        shown = {text.misconception: True for text in texts if text.misconception}
    record_findings(
        submission.enrollment_id,
        KIND,
        submission.exercise_id,
        submission.id,
        submission.received_at,
        shown,
    )
