export function createEditor(element, code, label, shortcuts) {
  ace.config.set("useStrictCSP", true);
  const editor = ace.edit(element, {
    mode: "ace/mode/python",
    value: code,
    newLineMode: "unix",
    minLines: 11,
    maxLines: Math.max(14, Math.floor(innerHeight / 36)),
    showPrintMargin: false,
    showFoldWidgets: false,
    displayIndentGuides: false,
    wrap: matchMedia("(max-width: 40rem)").matches,
    enableKeyboardAccessibility: true, // Or Tab would never leave the editor.
    textInputAriaLabel: label,
  });
  editor.renderer.scroller.setAttribute("aria-label", label);
  for (const [keys, exec] of Object.entries(shortcuts)) {
    const bindKey = { win: `Ctrl-${keys}`, mac: `Ctrl-${keys}|Cmd-${keys}` };
    editor.commands.addCommand({ name: keys, bindKey, exec });
  }
  return editor;
}
