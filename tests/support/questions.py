"""Questions as an instructor types them: by kind, each option's text and whether it is right."""

QUESTIONS = {
    "single": {"center": True, "as is": False, "scale": False},
    "multiple": {"a": True, "b": True, "c": False, "d": False, "e": False},
    "numeric": {"45.8": True, "0.62": False},
    "text": {"Single linkage\n單一連結": True, "complete": False},
}


def question_form(kind, options=None, **others):
    fields = {"prompt": f"A {kind} question on $x^2$", "tolerance": "0.2"}
    for n, (text, is_right) in enumerate((options or QUESTIONS[kind]).items()):
        row = {"key": f"keyword{n}", "text": text, "why": f"SECRET {n}"}
        row |= {"right": "on"} if is_right else {"misconception": "skip-centering"}
        fields |= {f"o{n}-{name}": value for name, value in row.items()}
    return fields | others
