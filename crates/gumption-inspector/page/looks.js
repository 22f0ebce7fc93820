// How agents and tools are drawn where their `look` does not say.

import { h } from "./dom.js";
import { icon, iconColor, pictures } from "./icons.js";
import { cssColor, PALETTE } from "./theme.js";

/** @import { Brain, Catalog } from "./protocol.js" */

const SHAPES = ["circle", "square", "diamond", "triangle"];

const pictureNamed = (/** @type {string} */ name) => (Object.hasOwn(pictures, name) ? name : null);

/**
 * Gives each brain and tool an icon and a colour, so that as few as possible look alike.
 * @param {Catalog} catalog
 */
export function fillInLooks({ brains, tools }) {
  const taken = brains.flatMap(({ look }) => look.styles).filter((style) => style.color !== null);
  let shapes = 0;
  for (const { name, look } of brains) {
    const [usual] = look.styles;
    usual.icon ??= pictureNamed(name) ?? (look.moves ? "person" : SHAPES[shapes++ % SHAPES.length]);
    if (usual.color === null) {
      usual.color = freeColor(usual.icon, taken);
      taken.push(usual);
    }
    for (const variant of look.styles) {
      variant.icon ??= usual.icon;
      variant.color ??= usual.color;
    }
  }
  tools.forEach((tool, index) => {
    const placed = brains.find((brain) => brain.name === tool.name)?.look.styles[0];
    tool.icon ??= placed?.icon ?? pictureNamed(tool.name) ?? SHAPES[index % SHAPES.length];
    tool.color ??= placed?.color ?? iconColor(tool.icon) ?? PALETTE[index % PALETTE.length];
  });
}

/**
 * The icon's own colour, unless another with that icon has it. Then the least used, which also tells apart mere dots.
 * @param {string} picture
 * @param {{ icon: string | null, color: string | null }[]} taken
 */
function freeColor(picture, taken) {
  const twins = (/** @type {string} */ color) => taken.filter((one) => one.color === color && one.icon === picture);
  const uses = (/** @type {string} */ color) => taken.filter((one) => one.color === color);
  const own = iconColor(picture);
  if (own && twins(own).length === 0) return own;
  return PALETTE.toSorted((a, b) => twins(a).length - twins(b).length || uses(a).length - uses(b).length)[0];
}

/**
 * @param {Brain} brain
 * @param {number} [variant]
 */
export function styleOf({ look }, variant = 0) {
  const style = look.styles[variant] ?? look.styles[0];
  return { icon: style.icon ?? "", color: cssColor(style.color), size: style.size, moves: look.moves };
}

/**
 * @param {Brain} brain
 * @param {number} variant
 */
export function avatar(brain, variant) {
  const style = styleOf(brain, variant);
  return h("span.avatar", { style: `--tint: ${style.color}`, is: { moves: style.moves } }, icon(style.icon));
}
