import { getFrom } from "../eigengrade/post.js";
import { keepDraft } from "./draft.js";
import { createEditor } from "./editor.js";
import { createLabEditor } from "./lab.js";
import { checkSize, post } from "./server.js";
import { markInEditor } from "./suspects.js";
import { fill, follow, followExplanation, onLineClick } from "./verdicts.js";

const $ = (id) => document.getElementById(id);
const [panel, result, history, file] = ["panel", "result", "history", "file"].map($);
const { code, version, starter, earlier } = JSON.parse($("editor-data").textContent);

const editor = ($("steps") ? createLabEditor : createEditor)($("steps") ?? $("editor"), code, panel.dataset.label, {
  Enter: () => handIn("run"),
  "Shift-Enter": () => handIn("submit"),
  S: () => draft.save(),
});
const draft = keepDraft(panel, editor, version);
const markResult = editor.place ? () => editor.place(result) : markInEditor(result, editor);

let isBusy = false;
let historyPage = 1;
let uploaded = {}; // The notebook that the code came from, for as long as the code is unchanged.

async function handIn(action, again = "") {
  if (isBusy) return;
  setBusy(true);
  showRequest(panel.dataset.sending);
  report(null);
  draft.save();
  try {
    const code = editor.getValue();
    checkSize(panel, new Blob([code]).size);
    const notebook = code === uploaded.code ? uploaded.notebook : "";
    fill(result, await post(panel, action, { code, again, notebook, assignment: chosenAssignment() }));
  } catch (error) {
    if (!error.isPassing) showDestinations();
    const { notRun, notSubmitted, unconfirmed } = panel.dataset;
    const mayHaveArrived = error.isPassing && error.status !== 403;
    $("retry").onclick = () => handIn(action, again);
    return showRequest(action === "run" ? notRun : mayHaveArrived ? unconfirmed : notSubmitted, error);
  } finally {
    setBusy(false);
  }
  showRequest(null);
  if (!editor.place) markResult();
  const { repeat } = result.firstElementChild.dataset;
  $("repeat").hidden = !repeat;
  $("again").onclick = () => handIn(action, repeat);
  setBusy(Boolean(editor.place)); // A lab's verdict may be out of sight, and its buttons are not.
  await follow(result);
  setBusy(false);
  announce(action === "run");
  explain();
  if (action === "submit") await Promise.all([showHistory(1), showDestinations()]);
}

// In the place of the last verdict, which is not about this code.
function showRequest(title, error) {
  const box = $("request");
  box.hidden = !title;
  box.classList.toggle("alert", Boolean(error));
  box.querySelector("h2").textContent = title;
  box.querySelector("p").textContent = error?.message ?? "";
  $("retry").hidden = !error?.isPassing;
  $("repeat").hidden = true;
  if (error) box.scrollIntoView({ block: "nearest" });
}

function explain() {
  markResult();
  followExplanation(result, () => {
    markResult();
    $("announcement").textContent = result.querySelector(".explanation")?.innerText ?? "";
    showHistory(historyPage); // It may have found a name.
  });
}

const chosenAssignment = () => $("destinations").querySelector(":checked")?.value ?? "";

// The student's choice stays, for as long as it is offered.
async function showDestinations() {
  const query = $("destinations").querySelector(":checked") ? `assignment=${chosenAssignment()}` : "";
  const { text } = await getFrom(`${panel.dataset.url}destinations/?${query}`);
  if (text !== null) fill($("destinations"), text);
}

function setInAddress(name, value) {
  const address = new URL(location);
  if (value === null) address.searchParams.delete(name);
  else address.searchParams.set(name, value);
  window.history.replaceState(null, "", address);
}

function setBusy(busy) {
  isBusy = busy;
  for (const button of [$("run"), $("submit")]) button.ariaDisabled = String(busy);
}

function announce(isRun) {
  const verdict = result.querySelector(".verdict");
  $("announcement").textContent = verdict.innerText;
  if (!(editor.place && isRun)) verdict.scrollIntoView({ block: "nearest" }); // A lab's shows beside each step.
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) {
    verdict.animate({ opacity: [0.2, 1] }, 250); // Shows that an unchanged verdict is a new one.
  }
}

function report(error) {
  $("error").textContent = error?.message ?? "";
  $("error").hidden = !error;
}

async function replaceCode(code) {
  await draft.replace(code);
  report(null);
  $("replaced").hidden = false;
  editor.once("change", () => ($("replaced").hidden = true));
}

async function upload() {
  const [chosen] = file.files;
  if (!chosen) return;
  try {
    checkSize(panel, chosen.size, /\.(ipynb|json|txt)$/i.test(chosen.name));
    const { code, notebook } = JSON.parse(await post(panel, "upload", { file: chosen }));
    await replaceCode(code);
    uploaded = { code: editor.getValue(), notebook };
  } catch (error) {
    report(error);
  }
  file.value = "";
}

async function showHistory(page) {
  historyPage = page;
  const { text } = await getFrom(`${panel.dataset.url}history/?page=${page}`);
  if (text !== null) fill(history, text);
  return text !== null;
}

// Edits may have moved a line since it was judged.
function whereItIsNow(line, text) {
  const lines = editor.getValue().split("\n");
  const same = lines.flatMap((each, row) => (each.trim() === text ? [row + 1] : []));
  return same.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0] ?? line;
}

$("run").onclick = () => handIn("run");
$("submit").onclick = () => handIn("submit");
$("reset").onclick = () => replaceCode(starter);
$("undo").onclick = () => editor.undo();
$("upload").onclick = () => file.click();
file.onchange = upload;
$("destinations").onchange = () => setInAddress("assignment", chosenAssignment()); // So that a reload keeps it.
history.onclick = async ({ target }) => {
  if (!target.dataset.page) return;
  const isShown = await showHistory(target.dataset.page);
  report(isShown ? null : { message: panel.dataset.offline });
  if (isShown) history.querySelector("a").focus();
};
onLineClick($("workspace"), (line, text) => {
  editor.gotoLine(whereItIsNow(line, text), 0);
  editor.focus();
  if (!editor.place) panel.scrollIntoView({ block: "nearest" });
});

if (earlier !== null) {
  replaceCode(earlier);
  setInAddress("from", null); // Or a reload would replace it again.
}
if (result.querySelector("[data-pending]")) follow(result).then(explain).then(() => showHistory(1));
else explain();
