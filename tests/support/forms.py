"""A page's forms, as a browser would send them."""

from dataclasses import dataclass, field, replace
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit


@dataclass
class Press:
    """One button of one form."""

    page: str
    action: str
    label: str = ""
    fields: dict = field(default_factory=dict)  # Lists of values, by name.
    inputs: dict = field(default_factory=dict)  # The attributes of what one can fill in, by name.

    def filled(self, **values):
        return replace(self, fields=self.fields | {name: [value] for name, value in values.items()})

    def send(self, client, **headers):
        """The form's own token is the only one. See csrf.py."""
        headers = {"X-CSRFToken": "", "Host": "localhost"} | headers
        headers.setdefault("Referer", f"http://localhost{self.page}")
        return client.post(self.action, self.fields, headers=headers)


def presses(response):
    parser = _Forms(response.wsgi_request.get_full_path())
    parser.feed(response.text)
    return parser.presses


def button(response, label="Save"):
    return next(press for press in presses(response) if press.label == label)


class _Forms(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.page, self.presses = page, []
        self.form = self.open = None
        self.buttons, self.text = [], ""

    def handle_starttag(self, tag, attributes):
        facts = {"tag": tag} | {name: value or "" for name, value in attributes}
        if tag == "form" and facts.get("method") == "post":
            self.form, self.buttons = Press(self.page, facts.get("action", "")), []
        elif self.form and tag == "input" and "name" in facts:
            self._note(facts)
            if facts.get("type") in ("checkbox", "radio") and "checked" not in facts:
                return
            default = "on" if facts.get("type") == "checkbox" else ""
            self.form.fields.setdefault(facts["name"], []).append(facts.get("value", default))
        elif self.form and tag in ("select", "textarea", "button"):
            self.open, self.text = facts, ""
        elif self.form and tag == "option" and "name" in self.open:
            chosen = self.form.fields.setdefault(self.open["name"], [facts["value"]])
            if "selected" in facts:
                chosen[:] = [facts["value"]]

    def handle_data(self, data):
        self.text += data

    def handle_endtag(self, tag):
        if self.form and tag == "textarea":
            self._note(self.open)
            self.form.fields[self.open["name"]] = [self.text.removeprefix("\n")]
        elif self.form and tag == "button" and self.open.get("type") != "button":
            self.buttons.append((self.open, self.text.strip()))
        elif self.form and tag == "form":
            self.presses += [self._press(*each) for each in self.buttons]
            self.form = None

    def _note(self, facts):
        if facts.get("type") != "hidden":
            self.form.inputs[facts["name"]] = facts

    def _press(self, facts, label):
        action = urlsplit(urljoin(self.page, facts.get("formaction", self.form.action)))
        press = replace(self.form, action=action._replace(fragment="").geturl(), label=label)
        return press.filled(**{facts["name"]: facts.get("value", "")}) if "name" in facts else press
