// Narrows the list of items, and shows one. An item that is ticked stays in view whatever the filters say.
import { getFrom } from "../eigengrade/post.js";

const USUAL_POINTS = 10;
const rows = [...document.querySelectorAll(".offered > li")].map((row) => {
  const [tick, ...settings] = row.querySelectorAll("input, select");
  return { row, tick, settings, points: settings[0], text: `${tick.labels[0].textContent} ${row.dataset.key}`.toLowerCase() };
});
const filters = document.getElementById("filters");

function show() {
  const { words, ...facts } = Object.fromEntries([...filters.children].map((each) => [each.dataset.by, each.value]));
  const wanted = words.normalize("NFKC").toLowerCase().split(/\s+/);
  for (const { row, tick, text } of rows) {
    const fits = Object.entries(facts).every(([name, value]) => !value || row.dataset[name] === value);
    row.hidden = !(tick.checked || (fits && wanted.every((word) => text.includes(word))));
  }
  const chosen = rows.filter(({ tick }) => tick.checked);
  const byPool = new Map(chosen.map(({ row, settings, points }) => [settings[2]?.value || row, Number(points.value)]));
  document.getElementById("count").value = byPool.size;
  document.getElementById("sum").value = Number([...byPool.values()].reduce((sum, each) => sum + each, 0).toFixed(2));
}

for (const { row, tick, settings, points } of rows) {
  tick.addEventListener("input", () => {
    for (const setting of settings) setting.value = "";
    if (tick.checked) points.value = USUAL_POINTS;
  });
  row.querySelector("[data-preview]")?.addEventListener("click", async ({ target }) => {
    const { text } = row.children[1] ? {} : await getFrom(target.dataset.preview);
    row.children[1]?.remove();
    if (text) row.insertAdjacentHTML("beforeend", text);
    target.ariaExpanded = String(Boolean(text));
  });
}

const form = filters.closest("form");
form.addEventListener("input", show);
filters.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
// A course may offer more items than a request may have fields.
form.addEventListener("formdata", ({ formData }) => {
  for (const setting of rows.flatMap(({ settings }) => settings)) if (!setting.value) formData.delete(setting.name);
});
addEventListener("pageshow", show);
show();
