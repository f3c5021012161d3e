// Only a display: the server keeps the time. Asking it brings any extra minutes, and shows staff who is there.
import { asClock } from "../eigengrade/duration.js";
import { getFrom } from "../eigengrade/post.js";

const ASK_EVERY = 20_000;
const bar = document.getElementById("exam");
let end = Date.now() + 1000 * bar.dataset.seconds, askedAt = Date.now();

async function ask() {
  askedAt = Date.now();
  const { text } = await getFrom(`${bar.dataset.home}clock/`);
  bar.querySelector(".offline").hidden = text !== null;
  if (text === null) return;
  const { seconds } = JSON.parse(text);
  if (seconds === null) location.assign(bar.dataset.home);
  else end = Date.now() + 1000 * seconds;
}

(function tick() {
  const left = Math.max(0, Math.ceil((end - Date.now()) / 1000));
  bar.querySelector("[role=timer]").textContent = asClock(left);
  bar.classList.toggle("short", left <= 300);
  if (left <= 3) dispatchEvent(new Event("last-seconds")); // Whatever is unsaved is saved now.
  if (Date.now() - askedAt > (left ? ASK_EVERY : 1500)) ask();
  setTimeout(tick, 1000);
})();
addEventListener("online", ask);
addEventListener("pageshow", (event) => event.persisted && ask());
