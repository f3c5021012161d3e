"""A stored report, in the reader's language. The page, the API and `grade` all show this."""

from functools import partial

from grader.explanation.wording import observation_message, pace_words, suspect_message
from grader.intake import Refusal
from grader.reports.messages import say
from grader.reports.report import Json, Report
from grader.reports.wording import Wording
from grader.sandbox import Limits

from .chapter import ExerciseContent, LabContent, Problem
from .lab_feedback import describe_steps
from .markup import PLACEHOLDER

_FINAL = ("timeout", "memory", "crashed", "garbled")


def describe(
    report: Report,
    problem: Problem | None,
    source: str,
    language: str,
    *,
    fixes: bool = False,
) -> Json:
    """A report outlives its content, so a case, a mistake or the exercise may be gone by now."""
    content = problem if isinstance(problem, ExerciseContent) else None
    limits = content.exercise.limits if content else Limits()
    wording = Wording(language, source, content.exercise.function if content else "", limits)

    def titled(case: Json) -> Json:
        return {
            "key": case["key"],
            "title": _case_title(content, case["key"], language),
            "outcome": case["outcome"],
        }

    def in_full(case: Json) -> Json:
        has_ending = case["outcome"] not in ("passed", "wrong")
        return {
            **titled(case),
            **{name: case[name] for name in ("inputs", "output", "valid", "printed")},
            "flaws": [
                _own_flaw(content, flaw, language) or wording.flaw(flaw, case)
                for flaw in case["flaws"]
            ],
            "error": paced(wording.ending(case["outcome"], case["error"])) if has_ending else None,
            "is_smallest": case.get("is_smallest", False),
        }

    def paced(ending: Json) -> Json:
        pace = report.get("pace") if ending["outcome"] == "timeout" else None
        return ending | pace_words(pace, limits, language) if pace else ending

    def suspected(suspect: Json) -> Json:
        fix = {"fix": suspect["fix"]} if fixes and suspect["fix"] else {}
        return (
            wording.frame(suspect["line"]) | {"message": suspect_message(suspect, language)} | fix
        )

    ended = [case["outcome"] for case in report["cases"] if case["outcome"] in _FINAL]
    error = paced(wording.ending(ended[0], None)) if ended else None
    if caused := [case for case in report["shown"] if (case["error"] or {}).get("cause")]:
        error = wording.ending(caused[0]["outcome"], caused[0]["error"])
    if report["halt"]:
        error = wording.halt(report["halt"])
    notes = map(wording.note, report["notes"])
    suspects = report.get("suspects", [] if report["status"] == "passed" else None)
    told = {
        "status": report["status"],
        "score": report["score"],
        "mistakes": report["mistakes"],
        "cases": [{**titled(case), "mistakes": case["mistakes"]} for case in report["cases"]],
        "feedback": [_mistake(problem, key, language) for key in report["mistakes"]],
        "error": error,
        "notes": [note for note in notes if not (error and _is_same_error(note, error))],
        "printed": report["printed"],
        "shown": [in_full(case) for case in report["shown"]],
        "suspects": suspects and list(map(suspected, suspects)),
        "observations": [
            {"part": observation["part"], "message": observation_message(observation, language)}
            for observation in report.get("observations", [])
        ],
    }
    if "steps" not in report:
        return told
    lab = problem if isinstance(problem, LabContent) else None
    named = partial(_mistake, problem, language=language)
    return told | describe_steps(report, lab, source, language, named)


def no_verdict(status: str) -> Json:
    """The same fields as `describe`, for work that is waiting or that we failed to grade."""
    lists = ("mistakes", "cases", "feedback", "notes", "shown", "observations")
    suspects: list[Json] | None = None if status in ("queued", "running") else []
    told: Json = {
        "status": status,
        "score": None,
        "error": None,
        "printed": "",
        "suspects": suspects,
    }
    return told | {name: [] for name in lists}


def refused(refusal: Refusal, language: str) -> Json:
    """The same fields again, for a file that was not even code."""
    error: Json = {
        "outcome": "refused",
        "title": say(language, "words", "refused"),
        "message": refusal.message(language),
        "exception": "",
        "advice": "",
        "traceback": [],
    }
    return no_verdict("failed") | {"score": 0.0, "error": error}


def _is_same_error(one: Json, other: Json) -> bool:
    return bool(one["exception"]) and all(one[k] == other[k] for k in ("exception", "traceback"))


def _own_flaw(content: ExerciseContent | None, flaw: Json, language: str) -> Json | None:
    if not (content and (text := content.flaws.get(flaw["key"]))):
        return None
    message = PLACEHOLDER.sub(lambda name: str(flaw["params"].get(name[1], "?")), text[language])
    return {"part": flaw["part"], "message": message}


def _case_title(content: ExerciseContent | None, key: str, language: str) -> str:
    if content and key in content.case_titles:
        return content.case_titles[key][language]
    return say(language, "words", "example", number=key) if key.isdigit() else key


def _mistake(content: Problem | None, key: str, language: str) -> Json:
    if not content or key not in content.mistakes:
        return {"mistake": key, "misconception": None, "title": key, "explanation": "", "hint": ""}
    text = content.mistakes[key]
    return {
        "mistake": key,
        "misconception": text.misconception,
        "title": text.title[language],
        "explanation": text.explanation[language],
        "hint": text.hint[language],
    }
