// An editor for each step of a lab. Together they answer as the workbench's one editor does, with one source.
import { createEditor } from "./editor.js";

const CELL = /^# %% \[cell \d+\]\n?/m;
const MARK = /^# \[lab ([\w-]+)\] ?(\w*).*\n?/m;
const BOUNDARY = /^(?=# %% \[cell \d+\]$|# \[lab [\w-]+\])/m;

export function createLabEditor(box, code, label, shortcuts) {
  const events = new EventTarget();
  const tell = (name) => events.dispatchEvent(new Event(name));
  const steps = [...box.children].map((section) => createStep(section, label, shortcuts, tell));
  const head = (step, place) => `# %% [cell ${place + 1}]\n${`# [lab ${box.dataset.lab}] ${step.name}`.trim()}\n`;
  const cells = () => steps.map((step, place) => `${head(step, place)}${step.read()}\n`);
  const getValue = () => cells().join("\n");
  let before = code;

  function setValue(source) {
    before = getValue();
    const shares = shareOut(source, box.dataset.lab, steps);
    for (const step of steps) step.write(shares.get(step).join("\n\n"));
    tell("change");
  }

  function gotoLine(line) {
    for (const [place, cell] of cells().entries()) {
      const length = cell.split("\n").length;
      if (line <= length) return steps[place].show(line - 2);
      line -= length;
    }
  }

  // Each step's part of a verdict goes below its own editor.
  function place(result) {
    for (const step of steps) step.setResult(result.querySelector(`[data-result="${step.name}"]`));
  }

  setValue(code);
  return {
    getValue, setValue, gotoLine, place,
    undo: () => setValue(before),
    focus() {},
    on: (name, listener) => events.addEventListener(name, listener),
    once: (name, listener) => events.addEventListener(name, listener, { once: true }),
  };
}

// As the sandbox does it: by a cell's mark, or else by the step that it assigns, or else with the cell before.
function shareOut(source, lab, steps) {
  const shares = new Map(steps.map((step) => [step, []]));
  let current = steps[0];
  for (const cell of source.split(BOUNDARY)) {
    const [, owner = lab, name] = cell.match(MARK) ?? [];
    if (owner !== lab) continue;
    const assigns = (step) => step.name && new RegExp(`^${step.name} *=`, "m").test(cell);
    current = steps.find((step) => step.name === name) ?? steps.find(assigns) ?? current;
    const text = cell.replace(CELL, "").replace(MARK, "").replace(/^\n+/, "").trimEnd();
    if (text) shares.get(current).push(text);
  }
  return shares;
}

function createStep(section, label, shortcuts, tell) {
  const name = section.dataset.step, prose = section.querySelector("textarea"), cell = section.querySelector(".cell");
  const editor = createEditor(cell, "", label, shortcuts);
  editor.setOptions({ minLines: 3, maxLines: 40, highlightActiveLine: false, highlightGutterLine: false });
  editor.renderer.setScrollMargin(6, 6);
  let isWriting = false;
  const edited = () => isWriting || (section.classList.add("edited"), tell("change"));
  editor.on("change", edited);
  editor.on("blur", () => tell("blur"));
  prose?.addEventListener("input", edited);
  prose?.addEventListener("blur", () => tell("blur"));

  return {
    name,
    read: () => (cell.hidden ? asPython(name, prose.value) : editor.getValue().trimEnd()),
    write(code) {
      const text = prose ? asProse(name, code) : null; // If code builds the text, it stays code.
      cell.hidden = text !== null;
      if (prose) [prose.hidden, prose.value] = [text === null, text ?? ""];
      isWriting = true;
      editor.setValue(code, -1);
      isWriting = false;
      section.classList.add("edited");
    },
    show(line) {
      editor.gotoLine(line, 0);
      (cell.hidden ? prose : editor).focus();
      section.scrollIntoView({ block: "nearest" });
    },
    setResult(element) {
      section.querySelector(".slot").replaceChildren(element ?? "");
      section.classList.remove("edited");
    },
  };
}

function asPython(name, text) {
  return `${name} = ${/"""|^# (%%|\[)/m.test(text) ? JSON.stringify(text) : `r"""\n${text}\n"""`}`;
}

function asProse(name, code) {
  const raw = code.match(new RegExp(`^${name} = r"""\\n?((?:(?!""")[^])*?)\\n?"""$`));
  try {
    return raw?.[1] ?? (code ? String(JSON.parse(code.match(new RegExp(`^${name} = (".*")$`))[1])) : "");
  } catch {
    return null;
  }
}
