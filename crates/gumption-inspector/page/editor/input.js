// A form's text field. It completes keys, shows an expression's value, and finds mistakes as you type.

import { h } from "../dom.js";
import { textField } from "../fields.js";
import { sentence } from "../format.js";
import { changed } from "../state.js";
import { fieldId } from "./actions.js";
import { editor, keyOf } from "./model.js";
import { edit, tryOut } from "./sync.js";

/** @import { Address } from "./model.js" */
/** @import { Edit } from "./sync.js" */

const TYPING_MS = 250;
const MOST_OPTIONS = 8;

/** @type {{ key: string, text: string, options: string[], active: number, start: number, end: number } | null} */
let typing = null;
let timer = 0;

/** @param {Address} address */
export const mistakesAt = (address) =>
  editor.mistakes
    .get(keyOf(address))
    ?.map(({ text, file, line }) =>
      h("p.mistake", { role: "alert" }, sentence(text), " ", line ? h("span.place", {}, `${file}:${line}`) : null),
    );

/**
 * @param {HTMLInputElement} input
 * @param {string} option
 */
function complete(input, option) {
  if (!typing) return;
  input.setRangeText(option, typing.start, typing.end, "end");
  input.dispatchEvent(new Event("input"));
  typing.options = [];
}

/** @param {KeyboardEvent & { currentTarget: HTMLInputElement }} event */
function onKey(event) {
  if (event.key === "Escape") editor.mistakes.delete(event.currentTarget.dataset.key ?? "");
  const move = typing && { ArrowDown: 1, ArrowUp: typing.options.length - 1 }[event.key];
  if (!typing || typing.options.length === 0) return;
  if (move !== undefined && move !== null) typing.active = (typing.active + move) % typing.options.length;
  else if (["Enter", "Tab"].includes(event.key) && typing.active >= 0)
    complete(event.currentTarget, typing.options[typing.active]);
  else return;
  event.preventDefault();
  changed();
}

/**
 * @param {object} field
 * @param {Address} field.address
 * @param {string} field.label
 * @param {string} field.text
 * @param {(text: string) => Edit[] | undefined} field.edits
 * @param {() => string[]} [field.words] What it completes.
 * @param {boolean} [field.hasValue] It is an expression.
 * @param {boolean} [field.isCode]
 * @param {string} [field.computed] The expression that its Lua gives.
 * @param {string} [field.placeholder]
 * @param {(text: string) => unknown} [field.then] Follows an edit that was made.
 */
export function editField({ address, label, text, edits, words, hasValue, isCode, computed, placeholder, then }) {
  const key = keyOf(address);
  const own = typing?.key === key ? typing : null;
  const commit = async (/** @type {string} */ typed) => {
    clearTimeout(timer);
    typing = null;
    editor.mistakes.delete(key);
    if (typed === text) return true;
    const outcome = await edit(`the ${label}`, () => edits(typed), address);
    if (outcome) then?.(typed);
    return !editor.mistakes.has(key);
  };
  /** @param {{ currentTarget: HTMLInputElement }} event */
  const oninput = ({ currentTarget: { value, selectionStart } }) => {
    const end = selectionStart ?? 0;
    const word = /[\w.]*$/.exec(value.slice(0, end))?.[0] ?? "";
    const options = word
      ? (words?.() ?? []).filter((one) => one !== word && (one.startsWith(word) || one.includes(`.${word}`)))
      : [];
    typing = { key, text: value, options: options.slice(0, MOST_OPTIONS), active: -1, start: end - word.length, end };
    clearTimeout(timer);
    timer = window.setTimeout(async () => {
      const trial = edits(value);
      const found = trial && value !== text ? await tryOut(trial) : [];
      if (typing?.key !== key || typing.text !== value) return;
      if (found.length > 0) editor.mistakes.set(key, found);
      else editor.mistakes.delete(key);
      changed();
    }, TYPING_MS);
    changed();
  };
  const expression = computed ?? own?.text ?? text;
  const isAsked = hasValue && Number.isNaN(Number(expression)) && !["true", "false"].includes(expression);
  if (isAsked) shownValues.set(expression, editor.values.get(expression) ?? null);
  const value = isAsked && editor.values.get(expression);
  const options = own?.options.map((option, index) =>
    h(
      "li",
      {
        id: `option-${index}`,
        role: "option",
        "aria-selected": index === own.active,
        onpointerdown(event) {
          event.preventDefault();
          complete(/** @type {HTMLInputElement} */ (document.activeElement), option);
        },
      },
      option,
    ),
  );
  const input = textField(text, commit, {
    key,
    id: fieldId(address),
    "data-key": key,
    "aria-label": label,
    "aria-invalid": editor.mistakes.has(key),
    "aria-autocomplete": words ? "list" : null,
    "aria-activedescendant": own && own.active >= 0 ? `option-${own.active}` : null,
    title: isCode ? "This is Lua" : null,
    is: { lua: isCode },
    placeholder,
    readonly: Boolean(editor.outline?.readOnly),
    oninput,
    onkeydown: onKey,
    onblur: () => (typing = null),
  });
  return h(
    "div.input",
    {},
    input,
    value && h("output", { title: "Its value now", is: { holds: value === "true" } }, value),
    own && own.options.length > 0 && h("ul.completions", { role: "listbox" }, options),
  );
}

/** @type {Map<string, string | null>} The expressions of the form that is being drawn. */
let shownValues = new Map();

/** Only what is on show is evaluated. */
export function finishFields() {
  [editor.values, shownValues] = [shownValues, new Map()];
}
