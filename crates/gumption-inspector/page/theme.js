// Light and dark, and the colours that looks name.

export const PALETTE = ["teal", "orange", "purple", "blue", "pink", "green", "yellow", "red", "brown", "gray"];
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

/** @param {number} index */
export const seriesColor = (index) => SERIES[index % SERIES.length];

/**
 * A script's colour as CSS. Anything but a palette name or hex digits is gray, so no script writes CSS.
 * @param {string | null | undefined} color
 */
export function cssColor(color) {
  if (color && /^#[0-9a-f]{6}$/i.test(color)) return color;
  return `var(--${PALETTE.find((name) => name === color) ?? "gray"})`;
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
