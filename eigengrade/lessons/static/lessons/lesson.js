import { element } from "./drawing.js";
import { Figure } from "./figure.js";
import { runnable } from "./run.js";

const TIMEOUT_MS = 60_000; // The server works a figure out on first use, which can take seconds.

async function load(box) {
  box.replaceChildren(); // The style sheet says that an empty figure is loading.
  const reply = fetch(box.dataset.source, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  const data = await reply.then((response) => response.json()).catch(() => null);
  if (data) return new Figure(box, data);
  const retry = element("button", { type: "button" }, box.dataset.retry);
  retry.addEventListener("click", () => load(box));
  box.replaceChildren(element("p", { role: "alert" }, box.dataset.failed), retry);
}

for (const box of document.querySelectorAll(".predict")) {
  box.querySelector("[role=radiogroup]").addEventListener("change", (event) => {
    const radios = [...event.currentTarget.querySelectorAll("input")];
    box.querySelectorAll(".mine").forEach((badge, n) => (badge.hidden = !radios[n].checked));
  });
}

document.querySelectorAll(".run").forEach(runnable);
document.querySelector("[data-print]")?.addEventListener("click", () => print());

// A link from a student's own mistake names it, so that it is already open.
const mistake = new URLSearchParams(location.search).get("pitfall");
for (const pitfall of document.querySelectorAll("[data-misconception]")) {
  if (pitfall.dataset.misconception === mistake) Object.assign(pitfall, { open: true, className: "yours" });
}

// Figures push the text down as they come, so keep to the linked section until the reader moves.
const keeper = new ResizeObserver(() => {
  const yours = document.querySelector(".pitfalls .yours");
  (yours ?? document.querySelector(":target"))?.scrollIntoView({ block: yours ? "center" : "start" });
});
keeper.observe(document.querySelector("main"));
for (const move of ["wheel", "touchmove", "keydown", "pointerdown"]) addEventListener(move, () => keeper.disconnect(), { once: true, passive: true });
await Promise.all([document.fonts.ready, ...[...document.querySelectorAll("figure[data-source]")].map(load)]);
setTimeout(() => keeper.disconnect(), 1000);
