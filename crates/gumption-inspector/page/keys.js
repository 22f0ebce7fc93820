// Shortcuts that work anywhere but in a text field.

import { command } from "./api.js";
import { h } from "./dom.js";
import { restart, showHelp, showView, step, togglePause, undo } from "./header.js";
import { iconButton } from "./icons.js";
import { set, state } from "./state.js";

const HELP = [
  ["Space or P", "Pause or play"],
  [", and .", "Step one tick back or forward"],
  ["< and >", "Step 30 ticks"],
  ["Shift+R", "Restart the scene"],
  ["/", "Search the agents"],
  ["B M T H", "Brain, Memory, Tune, History"],
  ["E", "Switch between the world and the editor"],
  ["C", "Show or hide the console"],
  ["1 to 9", "Take a tool"],
  ["Esc", "Put the tool down, and close the explanation"],
  ["Ctrl+S", "Save the tuned values"],
  ["Ctrl+Z, Ctrl+Y", "Undo and redo an edit or a tuning"],
  ["Arrows, Enter", "In the world: move the cursor, and use the tool or choose an agent"],
  ["+ − 0", "In the world: zoom in, zoom out, fit"],
  ["Arrows", "On a curve's handle: move it, further with Shift"],
  ["Arrows, Enter, F", "In the editor: go to a behaviour, go to its form, fold it"],
  ["A, W, U, T", "In the editor: add, wrap, unwrap, draw a transition"],
  ["Alt+Up, Alt+Down", "In the editor: move it among its siblings"],
  ["Ctrl+C, X, V, D", "In the editor: copy, cut, paste, duplicate"],
  ["F2, Delete", "In the editor: rename, delete"],
];

/** @type {Record<string, () => unknown>} */
const SHORTCUTS = {
  " ": togglePause,
  p: togglePause,
  ",": () => step(-1),
  ".": () => step(1),
  "<": () => step(-30),
  ">": () => step(30),
  R: restart,
  "/": () => document.getElementById("search")?.focus(),
  b: () => set({ tab: "Brain" }),
  m: () => set({ tab: "Memory" }),
  t: () => set({ tab: "Tune" }),
  h: () => set({ tab: "History" }),
  e: () => showView(state.view === "Editor" ? "World" : "Editor"),
  c: () => set({ showsConsole: !state.showsConsole }),
  "?": showHelp,
  Escape: () => set({ tool: null, behaviour: null, toast: null }),
};

const TEXT_FIELDS = "input:not([type=range], [type=checkbox]), textarea";

/** @type {EventTarget | null} A control that has the focus only because it was clicked. */
let clicked = null;

/** @param {KeyboardEvent} event */
function onShortcut(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.defaultPrevented || event.altKey || target.closest("dialog")) return;
  const isTyping = target.matches(TEXT_FIELDS) || (target.matches("select") && target !== clicked);
  // Caps Lock must not turn a letter into another shortcut.
  const key = event.key.length === 1 && !event.shiftKey ? event.key.toLowerCase() : event.key;
  if (event.ctrlKey || event.metaKey) {
    if (["z", "Z", "y"].includes(key) && !("edited" in target.dataset) && !target.matches("textarea")) {
      undo(key !== "z");
    } else if (key === "s") {
      // Leaving a field sends what was typed in it.
      if (isTyping) target.blur();
      command("save");
    } else return;
  } else if (isTyping) {
    if (event.key === "Escape") target.blur();
    return;
  } else if (/^[1-9]$/.test(event.key)) {
    set({ tool: state.catalog.tools[Number(event.key) - 1]?.name ?? null });
  } else if (event.key === " " && target.matches("button, [type=checkbox]")) {
    return;
  } else if (Object.hasOwn(SHORTCUTS, key)) {
    SHORTCUTS[key]();
  } else {
    return;
  }
  event.preventDefault();
}

export function listenForShortcuts() {
  addEventListener("keydown", onShortcut);
  addEventListener("pointerup", () => (clicked = document.activeElement), true);
  addEventListener("focusout", () => (clicked = null));
  addEventListener(
    "keydown",
    (event) => {
      // Space pauses, and does not press again what was clicked.
      const target = /** @type {HTMLElement} */ (event.target);
      if (event.key !== " " || target !== clicked || target.matches(TEXT_FIELDS) || target.closest("dialog")) return;
      event.preventDefault();
      if (!target.matches("canvas, [role=treeitem]")) target.blur();
      togglePause();
    },
    true,
  );
}

export function helpDialog() {
  const close = iconButton("close", "Close", () => document.querySelector("dialog")?.close());
  return h(
    "dialog",
    { "aria-label": "Keyboard shortcuts" },
    h("header", {}, h("h2", {}, "Keyboard shortcuts"), close),
    h(
      "dl",
      {},
      HELP.map(([keys, effect]) => [h("dt", {}, h("kbd", {}, keys)), h("dd", {}, effect)]),
    ),
  );
}
