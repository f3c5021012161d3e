// Keeps the server's draft equal to the editor: one save at a time, and again after a failure.

import { checkSize, post } from "./server.js";

const AFTER_TYPING = 600;
const AFTER_FAILURE = 3000;

export function keepDraft(pad, editor, state, report) {
  let saved = editor.getValue();
  let timer, isSaving, hasFailed;

  function saveIn(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(save, milliseconds);
  }

  async function save() {
    const code = editor.getValue();
    if (isSaving) return saveIn(AFTER_TYPING);
    if (code === saved && !hasFailed) return void (state.textContent &&= pad.dataset.saved);
    isSaving = true;
    try {
      const bytes = new Blob([code]).size;
      checkSize(pad, bytes);
      // keepalive lets a save outlive the page. Browsers allow that for small requests only.
      await post(pad, "draft", { code }, { keepalive: bytes < 30_000 });
      if (hasFailed) report(null);
      [saved, hasFailed] = [code, false];
      if (code === editor.getValue()) state.textContent = pad.dataset.saved;
    } catch (trouble) {
      hasFailed = true;
      state.textContent = pad.dataset.unsaved;
      report(trouble);
      if (trouble.isPassing) saveIn(AFTER_FAILURE);
    } finally {
      isSaving = false;
    }
  }

  editor.on("change", () => {
    state.textContent = pad.dataset.saving;
    saveIn(AFTER_TYPING);
  });
  editor.on("blur", save);
  addEventListener("beforeunload", (event) => {
    if (editor.getValue() === saved) return;
    if (hasFailed || isSaving || editor.getValue().length > 10_000) event.preventDefault();
    save();
  });
  return save;
}
