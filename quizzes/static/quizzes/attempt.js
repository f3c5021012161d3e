import { asClock } from "../eigengrade/duration.js";
import { postTo } from "../eigengrade/post.js";
import { answerOf, keepAnswer, tell } from "./saving.js";

const $ = (id) => document.getElementById(id);
const words = $("questions").dataset;
const forms = [...document.querySelectorAll("[data-answer]")];
const isAnswered = (form) => [...answerOf(form).values()].some((value) => value.trim());

function practice(form) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const card = form.closest(".question");
    tell(form, words.checking);
    try {
      const html = await postTo(form.dataset.answer, answerOf(form), words);
      if (!card.isConnected) return; // An earlier press got its reply first.
      card.outerHTML = html;
      $(card.id).focus({ preventScroll: true });
    } catch (error) {
      tell(form, error.message, true);
    }
  });
}

function graded() {
  const senders = forms.map((form) => keepAnswer(form, words));
  const sendAll = () => Promise.all(senders.map((send) => send()));
  const count = () => ($("answered").textContent = forms.filter(isAnswered).length);
  for (const change of ["input", "filled"]) $("questions").addEventListener(change, count);
  count();
  finishAfter(async () => {
    const stuck = forms[(await sendAll()).indexOf(false)];
    stuck?.closest(".question").scrollIntoView();
    return !stuck;
  });
  addEventListener("last-seconds", sendAll); // Of an exam.
  if ($("time")) countDown(Number($("clock").dataset.seconds), sendAll);
}

function finishAfter(isAllSent) {
  const form = $("finish");
  let isBusy = false;

  async function finish() {
    tell(form, words.finishing);
    if (!(await isAllSent())) return tell(form, words.stuck, true);
    if (!forms.every(isAnswered) && !confirm(words.unanswered)) return tell(form, "");
    await postTo(form.action, new URLSearchParams({ by_script: "" }), words);
    location.replace(location.pathname);
  }

  form?.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    await finish().catch((error) => tell(form, error.message, true));
    isBusy = false;
  });
}

// Only a display: the server keeps the time, and says at the end whether more was granted.
function countDown(seconds, sendAll) {
  const [{ responseStart }] = performance.getEntriesByType("navigation");
  const end = Date.now() - (performance.now() - responseStart) + 1000 * seconds;
  (function tick() {
    const left = Math.max(0, Math.ceil((end - Date.now()) / 1000));
    $("time").textContent = asClock(left);
    $("clock").classList.toggle("short", left <= 60);
    if (left <= 3) sendAll();
    if (left === 0 && navigator.onLine) sendAll().then(() => setTimeout(() => location.reload(), 1000));
    else setTimeout(tick, 1000);
  })();
}

if ("graded" in words) {
  graded();
} else {
  forms.forEach(practice);
  // What was chosen and never checked counts too.
  const unchecked = () => forms.filter((form) => form.isConnected && isAnswered(form));
  const send = (form) => postTo(form.dataset.answer, answerOf(form), words).catch((error) => {
    if (error.status === 409) return; // It can no longer be answered, so it holds nothing up.
    tell(form, error.message, true);
    form.closest(".question").scrollIntoView();
    return false;
  });
  finishAfter(async () => !(await Promise.all(unchecked().map(send))).includes(false));
}
