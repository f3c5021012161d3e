// Keeps the server's draft equal to the editor: one save at a time, and again after a failure.
// If another tab or device has saved since, the student chooses between the two.

import { checkSize, post } from "./server.js";

const AFTER_TYPING = 600;
const AFTER_FAILURE = 3000;

const $ = (id) => document.getElementById(id);
const newWriter = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);

export function keepDraft(panel, editor, startedFrom) {
  let saved = editor.getValue();
  let writer = newWriter(), number = 0;
  let saving = Promise.resolve();
  let timer, hasFailed, other;

  function saveIn(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(save, milliseconds);
  }

  const save = () => (saving = saving.then(saveNow));

  async function saveNow() {
    const code = editor.getValue(), version = `${writer}:${++number}`;
    if (code === saved && !hasFailed) return void ($("draft-state").textContent &&= panel.dataset.saved);
    try {
      const bytes = new Blob([code]).size;
      checkSize(panel, bytes);
      // keepalive lets a save outlive the page. Browsers allow that for small requests only.
      await post(panel, "draft", { code, version, started_from: startedFrom }, { keepalive: bytes < 30_000 });
      [saved, startedFrom] = [code, version];
      report(null);
      if (code === editor.getValue()) $("draft-state").textContent = panel.dataset.saved;
    } catch (error) {
      report(error);
      if (error.isPassing) saveIn(AFTER_FAILURE);
    }
  }

  function report(error) {
    hasFailed = Boolean(error);
    other = error?.status === 409 ? JSON.parse(error.message) : null;
    if (error) $("draft-state").textContent = panel.dataset.unsaved;
    $("conflict").hidden = !other;
    $("other-draft").textContent = other?.code ?? "";
    $("draft-error").hidden = !error || Boolean(other);
    $("draft-error").textContent = error?.message ?? "";
  }

  // An edit like any other, so it can be undone. What it replaces stays in the history of drafts.
  async function replace(code) {
    await save();
    if (!hasFailed) writer = newWriter();
    editor.setValue(code, -1);
  }

  $("keep-mine").onclick = () => {
    startedFrom = other.version;
    save();
  };
  $("take-other").onclick = async () => {
    await save(); // Which is refused, and so goes into the history.
    if (!other) return;
    [saved, startedFrom] = [other.code, other.version];
    report(null);
    editor.setValue(saved, -1);
  };
  editor.on("change", () => {
    $("draft-state").textContent = panel.dataset.saving;
    saveIn(AFTER_TYPING);
  });
  editor.on("blur", save);
  addEventListener("last-seconds", save); // Of an exam.
  addEventListener("beforeunload", (event) => {
    if (editor.getValue() === saved) return;
    if (hasFailed || editor.getValue().length > 10_000) event.preventDefault();
    saveNow(); // There is no time to wait for an earlier one, and the server keeps them in order.
  });
  return { save, replace };
}
