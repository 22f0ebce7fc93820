// Numbers, times and sentences as the page shows them.

import { h } from "./dom.js";

/** @import { Place } from "./protocol.js" */

/** @param {number} value */
export function brief(value) {
  if (Math.abs(value) >= 1000) return String(Math.round(value));
  return String(Number(value.toPrecision(3)));
}

/** @param {number} value */
export const count = (value) => value.toLocaleString("en");

/** @param {number} seconds */
export function clock(seconds) {
  const tenths = Math.floor(seconds * 10 + 1e-6);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low = 0, high = 1) => Math.min(high, Math.max(low, value));

/**
 * How far a value is from `low` to `high`, from 0 to 1.
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const fraction = (value, low, high) => clamp((value - low) / (high - low)) || 0;

/** @param {number} part From 0 to 1. */
export const percent = (part) => `${(part * 100).toFixed(2)}%`;

/**
 * A sentence whose parts between backticks are set as code.
 * @param {string} text
 */
export function sentence(text) {
  return text.split("`").map((part, index) => (index % 2 === 1 ? h("code", {}, part) : part));
}

/** @param {Place} place */
export function excerpt(place) {
  const indents = place.excerpt.filter((line) => line.trim() !== "").map((line) => line.search(/\S/));
  const margin = Math.min(...indents);
  const lines = place.excerpt.map((line, index) => {
    const number = place.firstLine + index;
    return h("div.line", { is: { meant: number === place.line } }, h("span.gutter", {}, number), line.slice(margin));
  });
  return h("figure.excerpt", {}, h("figcaption", {}, `${place.file}:${place.line}`), h("pre", { tabindex: 0 }, lines));
}
