// Loaded before the first paint, so that a chosen theme never flashes the other one.
const root = document.documentElement;
if (localStorage.theme) root.dataset.theme = localStorage.theme;

document.addEventListener("click", (event) => {
  if (!event.target.closest("[data-switch-theme]")) return;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  localStorage.theme = root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
});

// What is too wide for a phone scrolls by itself. It fades where it goes on, and the keyboard can reach it.
{
  let pending;
  const fade = (box) => {
    if (box.scrollLeft + box.clientWidth < box.scrollWidth - 2) box.dataset.goesOn = "ahead";
    else if (box.scrollLeft > 2) box.dataset.goesOn = "back";
    else delete box.dataset.goesOn;
  };
  addEventListener("scroll", ({ target }) => target.dataset?.goesOn && fade(target), true);
  const reach = () => {
    pending = null;
    for (const box of document.querySelectorAll("pre, math[display], table, .prose, .option .grow, .face p")) {
      const scrolls = box.scrollWidth > box.clientWidth && getComputedStyle(box).overflowX === "auto";
      if (scrolls) box.setAttribute("tabindex", 0);
      if (scrolls || box.dataset.goesOn) fade(box);
    }
  };
  const soon = () => (pending ??= requestAnimationFrame(reach));
  new MutationObserver(soon).observe(root, { subtree: true, childList: true, attributeFilter: ["open", "hidden"] });
  document.fonts.addEventListener("loadingdone", soon);
  for (const change of ["load", "resize"]) addEventListener(change, soon);
}

// Switching the language keeps the place, and the answers that were chosen but not sent.
{
  const answers = () => [...document.querySelectorAll(":is(.check, .predict, #questions:not([data-graded])) :is(input, textarea):not([type=hidden], figure *)")];
  addEventListener("submit", ({ target: form }) => {
    if (form.id !== "language") return;
    const passed = [...document.querySelectorAll("main section[id], main .question[id]")].findLast((part) => part.getBoundingClientRect().top < 80);
    form.next.value = location.pathname + location.search + (passed ? `#${passed.id}` : location.hash);
    sessionStorage.chosen = JSON.stringify([location.pathname, answers().map(({ checked, value }) => ({ checked, value }))]);
  }, true);
  addEventListener("DOMContentLoaded", () => {
    const [path, chosen] = JSON.parse(sessionStorage.chosen ?? "[]"), inputs = answers();
    delete sessionStorage.chosen;
    if (path !== location.pathname || chosen.length !== inputs.length) return;
    inputs.forEach((input, n) => Object.assign(input, chosen[n]));
    for (const input of inputs.filter((each) => each.checked)) input.dispatchEvent(new Event("change", { bubbles: true }));
  });
}
