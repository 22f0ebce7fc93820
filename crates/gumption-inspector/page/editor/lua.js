// Between what a form shows and the Lua that it stands for.

import { sourceOf } from "./model.js";

/** @import { FieldType, Part } from "../protocol.js" */

export const EXPRESSIONS = ["condition", "amount", "place", "expression", "assignments"];
const NUMBER = /^-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/** @param {string} text */
export function quoted(text) {
  const mark = text.includes('"') && !text.includes("'") ? "'" : '"';
  const escaped = [...text].map((letter) => {
    if (letter === mark || letter === "\\") return `\\${letter}`;
    return letter < " " ? `\\u{${letter.charCodeAt(0).toString(16)}}` : letter;
  });
  return `${mark}${escaped.join("")}${mark}`;
}

/** An example is indented by two spaces, and an edit by tabs, which stand for the file's own step. */
export const template = (/** @type {string} */ example) =>
  example.replace(/^( {2})+/gm, (blanks) => "\t".repeat(blanks.length / 2));

/** @param {Part | undefined} part */
const isWordList = (part) => !part?.kind && part?.items?.every((item) => item.isLiteral) && part.fields?.length === 0;

/**
 * Whether it is shown and typed as Lua, because it is no plain value of its type.
 * @param {FieldType} type
 * @param {Part | undefined} part
 */
export function isCode({ is }, part) {
  if (is === "any") return true;
  if (!part?.written || part.isLiteral) return false;
  return !(["words", "tags", "list"].includes(is) && isWordList(part));
}

/**
 * @param {FieldType} type
 * @param {Part | undefined} part
 * @returns {string}
 */
export function shownText(type, part) {
  if (isCode(type, part)) return sourceOf(part?.written);
  if (part?.items) return part.items.map((item) => shownText({ is: "text" }, item)).join(", ");
  return typeof part?.value === "object" ? part.value.text : String(part?.value ?? "");
}

/**
 * @param {FieldType} type
 * @param {string} typed
 * @returns {string}
 */
export function toLua({ is, of }, typed) {
  const text = is === "text" ? typed : typed.trim();
  const parts = text.split(",").map((part) => part.trim());
  if (is === "list") return `{ ${parts.map((part) => toLua(of, part)).join(", ")} }`;
  if (is === "words" || is === "tags") return parts.length > 1 ? `{ ${parts.map(quoted).join(", ")} }` : quoted(text);
  if (["place", "vector"].includes(is) && parts.length > 1 && parts.every((part) => NUMBER.test(part))) {
    return `vector.create(${parts.join(", ")})`;
  }
  const isNumber = NUMBER.test(text) && ["amount", "expression", "choice"].includes(is);
  const isFlag = ["true", "false"].includes(text) && ["condition", "expression"].includes(is);
  return isNumber || isFlag || ["number", "flag", "vector", "any"].includes(is) ? text : quoted(text);
}
