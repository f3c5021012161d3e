// Keeps the server's answer equal to one form. Until it is sent, an answer waits in the browser's
// storage, so that it outlives a dropped connection and a reload.

import { postTo } from "../eigengrade/post.js";

const AFTER_TYPING = 500;
const AFTER_FAILURE = 2000;

export const answerOf = (form) => new URLSearchParams(new FormData(form));

export function tell(form, text, isTrouble = false) {
  const state = form.querySelector(".state");
  state.textContent = text;
  state.classList.toggle("trouble", isTrouble);
}

export function keepAnswer(form, words) {
  const address = form.dataset.answer;
  let unsent = localStorage.getItem(address);
  let saved = answerOf(form).get("value"), timer;
  let sending = Promise.resolve();

  // One at a time, so that an older answer never overtakes a newer one. Says whether all is sent.
  function send() {
    clearTimeout(timer);
    return (sending = sending.then(sendNow));
  }

  async function sendNow() {
    const answer = unsent;
    if (answer === null) return true;
    try {
      await postTo(address, new URLSearchParams(answer), words, { keepalive: true });
      saved = new URLSearchParams(answer).get("value");
      if (unsent !== answer) return false;
      unsent = null;
      localStorage.removeItem(address);
      tell(form, words.saved);
      return true;
    } catch (trouble) {
      tell(form, `${words.unsaved} · ${trouble.message} ${saved ? words.stands + saved : ""}`, true);
      if (trouble.isPassing) timer = setTimeout(send, AFTER_FAILURE);
      if (trouble.status === 409) {
        localStorage.removeItem(address);
        location.reload(); // It has ended, by the clock or in another tab.
      }
      return false;
    }
  }

  form.addEventListener("input", ({ target }) => {
    localStorage.setItem(address, (unsent = String(answerOf(form))));
    tell(form, words.saving);
    clearTimeout(timer);
    timer = setTimeout(send, target.name === "value" ? AFTER_TYPING : 0);
  });
  form.addEventListener("change", send);
  form.addEventListener("submit", (event) => (event.preventDefault(), send()));

  if (unsent !== null) {
    const kept = new URLSearchParams(unsent);
    for (const input of form.querySelectorAll("input")) {
      if (input.name === "value") input.value = kept.get("value");
      else input.checked = kept.getAll("options").includes(input.value);
    }
    send();
  }
  return send;
}
