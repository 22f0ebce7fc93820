// The code pane: a function, or any other piece of a file, with its mistakes marked as it is typed.

import { h } from "../dom.js";
import { sentence } from "../format.js";
import { iconButton } from "../icons.js";
import { changed } from "../state.js";
import { select } from "./actions.js";
import { editor, keyOf, lineOf, sourceOf } from "./model.js";
import { edit, tryOut } from "./sync.js";

/** @import { Mistake, Span } from "../protocol.js" */

const TYPING_MS = 300;
const KEYWORDS =
  "and break continue do else elseif end false for function if in local nil not or repeat return then true until while".split(
    " ",
  );
const TOKEN =
  /(--\[(=*)\[[^]*?\]\2\]|--.*)|(\[(=*)\[[^]*?\]\4\]|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'|`(?:\\.|[^`\n])*`)|(\d[\w.]*)|(\w+)|[^]/g;

/** @type {{ span: Span, was: string, indent: string, line: number, text: string, first: string, mistakes: Mistake[], file: string, isNew: boolean } | null} */
let pane = null;
let timer = 0;

/** @param {Span} span */
const textOfFile = ({ file }) => editor.outline?.files[file] ?? "";

/** @param {Span | undefined} span */
export function openCode(span) {
  if (!span) return;
  editor.focus = "code";
  show(span);
}

/** @param {Span} span */
function show(span) {
  if (pane && pane.text !== pane.first) {
    pane.mistakes = [{ text: "Apply or close this first." }];
  } else {
    const was = sourceOf(span);
    const lines = was.split(/\r?\n/);
    const own =
      /^[ \t]*/.exec(
        sourceOf({ ...span, start: 0, end: span.start })
          .split("\n")
          .at(-1) ?? "",
      )?.[0] ?? "";
    // Only an indent that can be put back exactly is taken off.
    const indent = lines.slice(1).every((line) => line === "" || (line.startsWith(own) && line !== own)) ? own : "";
    const text = lines.map((line, index) => (index > 0 ? line.slice(indent.length) : line)).join("\n");
    pane = {
      span,
      was,
      indent,
      line: lineOf(span),
      text,
      first: text,
      mistakes: [],
      file: textOfFile(span),
      isNew: true,
    };
  }
  changed();
}

/**
 * Where a piece of a file is now, if the file has changed only inside it or only outside it.
 * @param {Span} span
 * @param {string} before
 * @returns {Span | undefined}
 */
function spanNow(span, before) {
  const [old, now] = [before, textOfFile(span)].map((text) => new TextEncoder().encode(text));
  const growth = now.length - old.length;
  const staysBefore = old.subarray(0, span.start).every((byte, at) => now[at] === byte);
  const staysAfter = old.subarray(span.end).every((byte, at) => now[span.end + growth + at] === byte);
  const was = old.subarray(span.start, span.end);
  const shift = [0, growth].find((by) => was.every((byte, at) => now[span.start + by + at] === byte));
  if (shift !== undefined) return { ...span, start: span.start + shift, end: span.end + shift };
  return staysBefore && staysAfter && span.end + growth > span.start ? { ...span, end: span.end + growth } : undefined;
}

/** After a render: a pane opens at its top, and follows its file until something is typed in it. */
export function followSource() {
  const area = document.getElementById("code");
  if (!pane || !(area instanceof HTMLTextAreaElement)) return;
  if (pane.isNew && editor.focus === "code") {
    area.setSelectionRange(0, 0);
    area.closest(".scroll")?.scrollTo(0, 0);
  }
  pane.isNew = false;
  if (pane.text !== pane.first || pane.file === textOfFile(pane.span)) return;
  const span = spanNow(pane.span, pane.file);
  if (span) show(span);
  else if (document.activeElement === area) close();
  else ((pane = null), changed());
}

/** @param {NonNullable<typeof pane>} open */
function editsOf({ span: { file, start }, was, indent, text }) {
  return [{ do: "retype", file, start, was, text: text.replace(/\n(?=[^\n])/g, `\n${indent}`) }];
}

function close() {
  pane = null;
  select(editor.selected);
}

async function apply() {
  const [open, place] = [pane, ["@code"]];
  if (!open) return;
  if (await edit("the code", () => editsOf(open), place)) return close();
  open.mistakes = editor.mistakes.get(keyOf(place)) ?? [];
  editor.mistakes.delete(keyOf(place));
}

/** @param {string} text */
function type(text) {
  const open = pane;
  if (!open) return;
  open.text = text;
  clearTimeout(timer);
  timer = window.setTimeout(async () => {
    const found = await tryOut(editsOf(open));
    const last = open.line + text.split("\n").length - 1;
    const isHere = (/** @type {Mistake} */ { file, line }) =>
      file === open.span.file && (line ?? 0) >= open.line && (line ?? 0) <= last;
    if (open.text === text) open.mistakes = found.filter((mistake) => !mistake.isWarning || isHere(mistake));
    changed();
  }, TYPING_MS);
  changed();
}

/** @param {string} text */
function highlighted(text) {
  /** @type {import("../dom.js").Child[][]} */
  const lines = [[]];
  for (const [token, comment, , string, , number, word] of text.matchAll(TOKEN)) {
    const kinds = { comment, string, number, keyword: KEYWORDS.includes(word), own: word === "self" || word === "ai" };
    const kind = Object.entries(kinds).find(([, is]) => is)?.[0];
    token.split("\n").forEach((piece, index) => {
      if (index > 0) lines.push([]);
      lines[lines.length - 1].push(kind ? h(`span.${kind}`, {}, piece) : piece);
    });
  }
  return lines;
}

/** @param {KeyboardEvent & { currentTarget: HTMLInputElement }} event */
function onKey(event) {
  const area = event.currentTarget;
  if (event.key === "Escape" && pane?.text === pane?.first) close();
  else if ((event.key === "Enter" || event.key === "s") && (event.ctrlKey || event.metaKey)) apply();
  else if (event.key === "Enter") {
    const line =
      area.value
        .slice(0, area.selectionStart ?? 0)
        .split("\n")
        .at(-1) ?? "";
    // This keeps the field's own undo working.
    document.execCommand("insertText", false, `\n${/^\s*/.exec(line)?.[0]}`);
  } else return;
  event.preventDefault();
}

export function codeView() {
  if (!pane) return null;
  const { span, line, text, first, mistakes } = pane;
  const rows = highlighted(text).map((pieces, index) => {
    const wrong = mistakes.some((mistake) => mistake.file === span.file && mistake.line === line + index);
    return h("div.row", { is: { wrong }, "data-line": line + index }, pieces, " ");
  });
  const area = h("textarea", {
    id: "code",
    "aria-label": "Code",
    spellcheck: "false",
    wrap: "off",
    readonly: Boolean(editor.outline?.readOnly),
    value: text,
    oninput: (event) => type(event.currentTarget.value),
    onkeydown: onKey,
  });
  const said = mistakes.map((one) =>
    h("p.mistake", {}, one.line ? `${one.file}:${one.line}: ` : "", sentence(one.text)),
  );
  return h(
    "section.code",
    { "aria-label": "Code pane" },
    h(
      "header",
      {},
      h("code", {}, `${span.file}:${line}`),
      h("span.spacer"),
      h("button.small.primary", { disabled: text === first, title: "Ctrl+Enter", onclick: apply }, "Apply"),
      iconButton("close", text === first ? "Close the code" : "Drop what was typed", close),
    ),
    h("div.scroll", {}, h("div.text", {}, h("pre", { "aria-hidden": true }, rows), area)),
    h("div.mistakes", { role: "status" }, said),
  );
}
