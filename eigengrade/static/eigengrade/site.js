// Loaded before the first paint, so that a chosen theme never flashes the other one.
const root = document.documentElement;
if (localStorage.theme) root.dataset.theme = localStorage.theme;

document.addEventListener("click", (event) => {
  if (!event.target.closest("[data-switch-theme]")) return;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  localStorage.theme = root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
});

// The server writes times in UTC. Readers get them in their own zone.
function localizeTimes(within) {
  const style = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" };
  for (const time of within.querySelectorAll("time[datetime]")) {
    time.textContent = new Date(time.dateTime).toLocaleString(root.lang, style);
  }
}
document.addEventListener("DOMContentLoaded", () => localizeTimes(document));
document.addEventListener("filled", (event) => localizeTimes(event.target));
