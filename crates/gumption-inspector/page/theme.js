// Light and dark, and the colours that looks name.

import { h } from "./dom.js";
import { icon, iconColor } from "./icons.js";

/** @import { Brain } from "./protocol.js" */

const PALETTE = ["teal", "orange", "purple", "blue", "pink", "green", "yellow", "red", "brown", "gray"];
const SERIES = ["orange", "blue", "purple", "green", "yellow", "teal", "pink", "brown", "red"];
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** @type {Map<string, string>} */
const resolved = new Map();

export const currentTheme = () => localStorage.getItem("theme") ?? (systemIsDark.matches ? "dark" : "light");

export function applyTheme() {
  if (document.documentElement.dataset.theme === currentTheme()) return;
  document.documentElement.dataset.theme = currentTheme();
  resolved.clear();
}

export function toggleTheme() {
  const wanted = currentTheme() === "dark" ? "light" : "dark";
  // Choosing the system's theme again goes back to following it.
  if ((wanted === "dark") === systemIsDark.matches) localStorage.removeItem("theme");
  else localStorage.setItem("theme", wanted);
}

/**
 * A palette name that is always the same for the same text.
 * @param {string} text
 */
function colorFor(text) {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (hash * 31 + text.charCodeAt(index)) >>> 0;
  return PALETTE[hash % 8];
}

/** @param {number} index */
export const seriesColor = (index) => SERIES[index % SERIES.length];

/**
 * A script's colour as CSS. Anything but a palette name or hex digits is gray, so no script writes CSS.
 * @param {string} color
 */
export function cssColor(color) {
  if (/^#[0-9a-f]{6}$/i.test(color)) return color;
  return `var(--${PALETTE.includes(color) ? color : "gray"})`;
}

/**
 * A CSS colour as a canvas takes it: `rgb(r, g, b)`.
 * @param {string} css
 */
export function paintColor(css) {
  let color = resolved.get(css);
  if (color === undefined) {
    const probe = document.head.appendChild(document.createElement("meta"));
    probe.style.color = css;
    color = getComputedStyle(probe).color;
    probe.remove();
    resolved.set(css, color);
  }
  return color;
}

/**
 * How a brain's agents are drawn, with the defaults filled in.
 * @param {Brain} brain
 * @param {number} [variant]
 */
export function styleOf(brain, variant = 0) {
  const style = brain.look.styles[variant] ?? brain.look.styles[0];
  const picture = style.icon ?? (brain.look.moves ? "person" : "circle");
  const color = cssColor(style.color ?? iconColor(picture) ?? colorFor(brain.name));
  return { icon: picture, color, size: style.size, moves: brain.look.moves };
}

/**
 * @param {Brain} brain
 * @param {number} variant
 */
export function avatar(brain, variant) {
  const style = styleOf(brain, variant);
  return h("span.avatar", { style: `--tint: ${style.color}`, is: { moves: style.moves } }, icon(style.icon));
}
