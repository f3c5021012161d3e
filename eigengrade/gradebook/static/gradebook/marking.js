// Keys for marking, and the points as they would be saved.
const form = document.getElementById("mark");
const lines = [...form.querySelectorAll("[name=lines]")];
const press = (id) => document.getElementById(id)?.click();
const actions = {
  Enter: () => press("next"),
  KeyS: () => press("skip"),
  KeyP: () => press("previous"),
  KeyC: () => form.comment.focus(),
};

function showPoints() {
  const costs = [...lines.filter((line) => line.checked).map((line) => line.dataset.costs), form.new_costs.value].filter(Boolean);
  const outOf = Number(form.dataset.outOf), adjustment = Number(form.adjustment.value);
  const left = Math.max(costs.reduce((points, each) => points - each, outOf), 0);
  const points = Math.min(Math.max(left + adjustment, 0), outOf);
  form.points.value = costs.length || adjustment ? String(Number(points.toFixed(2))) : "–";
}

// By the key's place, so that they work while an input method is on.
addEventListener("keydown", (event) => {
  const isEnter = event.key === "Enter" && !event.isComposing;
  if (isEnter && (event.ctrlKey || event.metaKey)) return press("next");
  if (event.key === "Escape") return event.target.blur();
  const isTyping = event.target.matches("textarea, input:not([type=checkbox])");
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (isEnter && event.target.matches("a, button, summary")) return;
  const line = lines[event.code.match(/^(?:Digit|Numpad)([1-9])$/)?.[1] - 1];
  const action = line ? () => line.click() : actions[isEnter ? "Enter" : event.code];
  if (!action) return;
  event.preventDefault();
  action();
});
form.addEventListener("input", showPoints);
addEventListener("pageshow", showPoints);
showPoints();
