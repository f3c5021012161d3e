// A form that is on its way says so, and is not sent again until there is cause to.

const PATIENCE = 15_000;
const { sending, slow, offline } = document.body.dataset;
const state = document.getElementById("form-state");
let timer, pending;

function show(text, form = null) {
  clearTimeout(timer);
  pending?.removeAttribute("aria-busy");
  form?.setAttribute("aria-busy", "true");
  pending = form;
  state.textContent = text;
}

// On the window, so that a page's own script has had its say.
addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  const warning = submitter?.dataset.confirm;
  if (form === pending || (warning && !confirm(warning))) return event.preventDefault();
  if (!navigator.onLine && !["localhost", "127.0.0.1", "[::1]"].includes(location.hostname)) {
    show(offline);
    return event.preventDefault();
  }
  if (form.target || submitter?.hasAttribute("data-download")) return; // The page stays, and the browser shows it.
  show(sending, form);
  timer = setTimeout(show, PATIENCE, slow);
});
addEventListener("pageshow", () => show(""));

// A preview no longer shows what would be done, once another reading of its file is chosen.
document.querySelector("[data-outdates]")?.addEventListener("change", ({ currentTarget: form }) => {
  document.getElementById(form.dataset.outdates).disabled = true;
  form.querySelector("button").classList.add("primary");
});

// Through the history, which still has what was typed.
document.querySelector("[data-back]")?.addEventListener("click", (event) => {
  if (history.length < 2) return;
  event.preventDefault();
  history.back();
});
