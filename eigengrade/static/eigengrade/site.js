// Loaded before the first paint, so that a chosen theme never flashes the other one.
const root = document.documentElement;
if (localStorage.theme) root.dataset.theme = localStorage.theme;

document.addEventListener("click", (event) => {
  if (!event.target.closest("[data-switch-theme]")) return;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  localStorage.theme = root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
});

document.addEventListener("submit", (event) => {
  const warning = event.submitter?.dataset.confirm;
  if (warning && !confirm(warning)) event.preventDefault();
});
