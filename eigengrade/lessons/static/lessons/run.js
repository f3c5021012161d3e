// A block of code that the reader can edit and run. The edit lasts as long as the tab.

import { getFrom, postTo } from "../eigengrade/post.js";
import { element } from "./drawing.js";

export function runnable(box) {
  const [listing, editor, output] = ["pre", "textarea", ".output"].map((part) => box.querySelector(part));
  const [edit, run, restore] = box.querySelectorAll("button");
  const original = [...output.childNodes], kept = `${location.pathname}#${box.id}`;
  let latest; // The only run whose output is still wanted.

  function show(isEditing) {
    listing.hidden = edit.hidden = isEditing;
    editor.hidden = run.hidden = restore.hidden = !isEditing;
    editor.rows = editor.value.split("\n").length + 1;
  }

  async function start() {
    const mine = (latest = {}), isWanted = () => latest === mine;
    output.replaceChildren(element("p", { class: "muted" }, box.dataset.running));
    try {
      let html = await postTo("run/", new URLSearchParams({ code: editor.value }), box.dataset);
      while (isWanted()) {
        output.innerHTML = html;
        const address = output.querySelector("[data-ask-again]")?.dataset.askAgain;
        if (!address) return;
        await new Promise((resolve) => setTimeout(resolve, 500));
        html = (await getFrom(address)).text;
        if (html === null) throw new Error(box.dataset.offline);
      }
    } catch (error) {
      if (isWanted()) output.replaceChildren(element("p", { class: "alert" }, error.message));
    }
  }

  edit.onclick = () => (show(true), editor.focus());
  run.onclick = start;
  restore.onclick = () => {
    [editor.value, latest] = [editor.defaultValue, null];
    sessionStorage.removeItem(kept);
    output.replaceChildren(...original);
    show(false);
    edit.focus();
  };
  editor.oninput = () => (sessionStorage.setItem(kept, editor.value), show(true));
  editor.onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && start();
  output.onclick = (event) => {
    const line = event.target.closest("[data-line]")?.dataset.line;
    if (!line) return;
    event.preventDefault();
    const upTo = (count) => editor.value.split("\n").slice(0, count).join("\n").length;
    editor.focus();
    editor.setSelectionRange(upTo(line - 1) + (line > 1), upTo(line));
  };

  if (sessionStorage.getItem(kept) !== null) {
    editor.value = sessionStorage.getItem(kept);
    output.replaceChildren(); // It is the original's.
    show(true);
  }
}
