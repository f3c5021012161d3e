// Keeps the server's answer equal to one form. Until it is sent, an answer waits in the browser's
// storage, so that it outlives a dropped connection and a reload.
//
// Each change is a revision, which names those that it may replace: the last that this page saw, and
// any that it has sent since. So requests may overtake each other, and none waits for one that hangs.

import { postTo } from "../eigengrade/post.js";

const AFTER_TYPING = 500;
const AFTER_FAILURE = 2000;

export const answerOf = (form) => new URLSearchParams(new FormData(form));

export function tell(form, text, isError = false) {
  const state = form.querySelector(".state");
  state.textContent = text;
  state.classList.toggle("error", isError);
}

const newRevision = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
const partsOf = (answer) => [...answer].filter(([name, value]) => name.startsWith("part") && value.trim());
const contentOf = (answer) => JSON.stringify([
  answer.getAll("options").sort(),
  (answer.get("value") ?? "").trim(),
  partsOf(answer).map(([name, value]) => `${name} ${value.trim()}`).sort(),
]);
const isTicked = (input) => ["radio", "checkbox"].includes(input.type);

function fill(form, answer) {
  for (const input of form.querySelectorAll("input, textarea, select")) {
    if (isTicked(input)) input.checked = answer.getAll(input.name).includes(input.value);
    else input.value = answer.get(input.name) ?? "";
  }
  form.dispatchEvent(new Event("filled", { bubbles: true }));
}

function listOf(form, answer, words) {
  const given = [...form.querySelectorAll("input, textarea, select")].flatMap((input) => {
    const values = answer.getAll(input.name).filter(Boolean);
    const number = input.name.startsWith("part") ? `(${input.name.slice(4)}) ` : "";
    if (isTicked(input)) return values.includes(input.value) ? [[number, input.nextElementSibling.cloneNode(true)]] : [];
    return values.map((value) => [number, [...(input.options ?? [])].find((option) => option.value === value)?.text ?? value]);
  });
  return (given.length ? given : [[words.noAnswer]]).map((pieces) => {
    const item = document.createElement("li");
    item.append(...pieces);
    return item;
  });
}

// Gives a function that sends what is unsent, and says whether this form's answer is now the saved one.
export function keepAnswer(form, words) {
  const address = form.dataset.answer;
  const conflict = form.querySelector(".conflict");
  const isEssay = Boolean(form.querySelector("textarea"));
  let replaces = new Set([form.dataset.revision]);
  let saved = answerOf(form).get("value");
  let unsent = null, overruled = null, timer = null;

  function change(delay) {
    unsent = answerOf(form);
    unsent.set("revision", newRevision());
    for (const revision of replaces) unsent.append("replaces", revision);
    localStorage.setItem(address, unsent);
    if (!isEssay) conflict.hidden = true; // Typing on must not throw away the other text.
    tell(form, words.saving);
    sendAfter(delay);
  }

  function sendAfter(delay) {
    clearTimeout(timer);
    timer = setTimeout(send, delay);
  }

  async function send() {
    timer = clearTimeout(timer);
    const answer = unsent;
    if (!answer) return true;
    replaces.add(answer.get("revision"));
    try {
      const reply = await postTo(address, answer, { ...words, offline: words.kept }, { keepalive: String(answer).length < 30_000 });
      if (unsent === answer) settle(reply ? standing(JSON.parse(reply)) : answer);
    } catch (error) {
      if (unsent === answer) fail(error);
    }
    return !unsent && overruled !== answer;
  }

  function standing({ options = [], ...rest }) {
    return new URLSearchParams([...Object.entries(rest), ...options.map((id) => ["options", id])]);
  }

  function settle(stands) {
    if (localStorage.getItem(address) === String(unsent)) localStorage.removeItem(address); // Or it is another tab's.
    if (contentOf(stands) !== contentOf(unsent)) {
      fill(form, stands);
      offer(unsent);
    }
    [unsent, saved, replaces] = [null, stands.get("value"), new Set([stands.get("revision")])];
    tell(form, words.saved);
  }

  function offer(answer) {
    overruled = answer;
    conflict.querySelector("ul").replaceChildren(...listOf(form, answer, words));
    conflict.hidden = false;
    conflict.scrollIntoView({ block: "nearest" });
  }

  function takeOffer() {
    const replaced = answerOf(form);
    fill(form, overruled);
    change(0);
    if (isEssay) offer(replaced);
  }

  function fail(error) {
    tell(form, `${words.unsaved} · ${error.message} ${saved ? words.stands + saved.replace(/^(.{200}).+/s, "$1…") : ""}`, true);
    if (error.isPassing) sendAfter(AFTER_FAILURE);
    if (error.status === 409) location.reload(); // It has ended, by the clock or in another tab.
  }

  form.addEventListener("input", ({ target }) => change(["text", "textarea"].includes(target.type) ? AFTER_TYPING : 0));
  form.addEventListener("change", () => timer && send());
  form.addEventListener("submit", (event) => (event.preventDefault(), send()));
  conflict.querySelector("button").addEventListener("click", takeOffer);

  const kept = localStorage.getItem(address);
  if (kept !== null) {
    unsent = new URLSearchParams(kept);
    replaces = new Set(unsent.getAll("replaces"));
    fill(form, unsent);
    tell(form, words.saving);
    send();
  }
  return send;
}
