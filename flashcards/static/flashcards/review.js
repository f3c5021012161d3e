import { act } from "./acting.js";

const DOUBLE_TAP_MS = 250;
const turn = document.querySelector("#turn");
let flippedAt = 0;

function flip() {
  const back = turn.querySelector(".back[hidden]");
  if (!back) return;
  back.hidden = false;
  flippedAt = performance.now();
  for (const button of turn.querySelectorAll(".ratings button")) button.hidden = !button.hidden;
  turn.querySelector(".front.cloze")?.remove(); // The back is the same sentence, filled in.
  back.focus();
}

turn.addEventListener("click", (event) => {
  const { target } = event;
  if (target.closest(".flip, .face") && !target.closest("a")) flip();
  // The ratings appear under the finger that flipped, so a double tap must not choose one.
  else if (target.closest(".ratings") && event.detail && event.timeStamp - flippedAt < DOUBLE_TAP_MS) event.preventDefault();
});

turn.addEventListener("submit", async (event) => {
  const html = await act(event);
  if (!html) return;
  turn.innerHTML = html;
  turn.querySelector(".face").focus({ preventScroll: true });
  if (turn.getBoundingClientRect().top < 0) turn.scrollIntoView({ behavior: "instant" });
});

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  // By the key's place too, which a Chinese input method does not change.
  const key = /^\w$/.test(event.key) ? event.key : event.code.replace(/^(Key|Digit|Numpad)/, "");
  const presses = key === "Space" || key === "Enter";
  if (presses && event.target.closest("a, button")) return;
  const button = turn.querySelector(`[data-keys~="${CSS.escape(key.toLowerCase())}"]:not([hidden])`);
  if (!button) return;
  event.preventDefault();
  if (!event.repeat) button.click();
});
