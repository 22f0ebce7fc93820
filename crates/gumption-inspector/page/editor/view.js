// The editor as a whole.

import { h } from "../dom.js";
import { sentence } from "../format.js";
import { icon, iconButton } from "../icons.js";
import { changed, state } from "../state.js";
import * as actions from "./actions.js";
import { canvasView, keepSelectedInView } from "./canvas.js";
import { matches } from "./cards.js";
import { codeView, followSource } from "./code.js";
import { formView } from "./form.js";
import { editor, selectedCard } from "./model.js";
import { paletteView } from "./palette.js";
import { showBrain } from "./sync.js";

/** @import { Frame, Outline, Renamed } from "../protocol.js" */

function searchField() {
  /** @type {import("../dom.js").Handler<KeyboardEvent>} */
  const onkeydown = (event) => {
    const found = matches();
    const next = found[(found.findIndex((card) => card === selectedCard()) + 1) % found.length];
    if (event.key === "Enter" && next) actions.select(next.address, "search");
    if (event.key !== "Escape") return;
    editor.search = "";
    actions.select(editor.selected);
  };
  const input = h("input", {
    id: "search",
    type: "search",
    placeholder: "Find",
    title: "Enter goes to the next",
    "aria-label": "Find a behaviour",
    autocomplete: "off",
    value: editor.search,
    oninput: (event) => ((editor.search = event.currentTarget.value), changed()),
    onkeydown,
  });
  return [editor.search && h("span.hint", {}, `${matches().length} found`), h("label.search", {}, icon("clue"), input)];
}

/** @param {Outline} outline */
function toolbar({ brains, brain, readOnly }) {
  const card = selectedCard();
  /** @type {(picture: string, label: string, keys: string, act: () => unknown, can?: unknown) => import("../dom.js").View} */
  const tool = (picture, label, keys, act, can = card?.parent) =>
    iconButton(picture, label, () => act(), { title: `${label} (${keys})`, disabled: !can || Boolean(readOnly) });
  const isListed = typeof card?.address.at(-1) === "number";
  return h(
    "div.toolbar",
    { role: "toolbar", "aria-label": "Edit" },
    h(
      "select",
      { "aria-label": "Brain", value: brain, onchange: (event) => showBrain(event.currentTarget.value) },
      brains.map((name) => h("option", { value: name }, name)),
    ),
    h(
      "button.primary",
      { title: "Add a behaviour (A)", disabled: Boolean(readOnly), onclick: actions.offerAdding },
      icon("plus"),
      "Add",
    ),
    tool("wrap", "Wrap", "W", actions.offerWrapping),
    tool("unwrap", "Unwrap", "U", actions.unwrap, card && actions.canUnwrap(card)),
    tool("machine", "Draw a transition", "T", actions.offerTransition, Boolean(card && actions.isState(card))),
    h("span.rule"),
    tool("up", "Move up", "Alt+Up", () => actions.shift(-1), isListed),
    tool("down", "Move down", "Alt+Down", () => actions.shift(1), isListed),
    h("span.rule"),
    tool("duplicate", "Duplicate", "Ctrl+D", actions.duplicate),
    tool("copy", "Copy", "Ctrl+C", actions.copy),
    tool("paste", "Paste", "Ctrl+V", actions.paste, true),
    tool("bin", "Delete", "Delete", actions.remove),
    h("span.spacer"),
    searchField(),
  );
}

/** @param {Renamed} renamed */
function leftUses(renamed) {
  const lines = renamed.left.length === 1 ? "this line" : `these ${renamed.left.length} lines`;
  const dismiss = () => ((editor.unfinished = editor.unfinished.filter((other) => other !== renamed)), changed());
  return h(
    "section.notice.left",
    { "aria-label": "Uses that were not renamed", tabindex: 0 },
    h("p", {}, sentence(`\`${renamed.old}\` was left on ${lines}. Change it where it means what you renamed.`)),
    iconButton("close", "Dismiss these lines", dismiss),
    renamed.left.map(({ file, line, text }) => h("p.use", {}, h("b", {}, `${file}:${line}`), h("code", {}, text))),
  );
}

/** @param {Frame} frame */
export function editorView(frame) {
  const { outline } = editor;
  if (!outline) return h("section.workspace");
  const mistake = frame.broken.length === 0 ? outline.mistakes[0] : undefined;
  const notice = outline.readOnly
    ? `This brain can only be looked at, because ${outline.readOnly}.`
    : mistake && `${mistake.file}:${mistake.line}: ${mistake.text}`;
  return [
    h(
      "section.workspace",
      { "aria-label": "Editor" },
      toolbar(outline),
      notice && h("p.notice", {}, sentence(notice)),
      editor.unfinished.map(leftUses),
      canvasView(),
      codeView(),
      paletteView(),
    ),
    formView(frame),
  ];
}

// A field that the user enters before the next render keeps the focus.
addEventListener("focusin", ({ target }) => {
  if (target instanceof Element && target.matches("input, textarea")) editor.focus = null;
});

export function afterEditorRender() {
  if (state.view !== "Editor") return;
  keepSelectedInView();
  followSource();
  if (editor.focus) document.getElementById(editor.focus)?.focus({ preventScroll: editor.focus.startsWith("card") });
  editor.focus = null;
}
