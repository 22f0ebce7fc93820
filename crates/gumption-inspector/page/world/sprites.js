// Bodies are drawn once for each style and size, and stamped from then on.

import { iconPath } from "../icons.js";
import { paintColor } from "../theme.js";

/** @typedef {{ icon: string, color: string, moves: boolean }} Picture */

const MOST_KEPT = 400;
/** CSS pixels across, below which an icon cannot be made out. */
const SMALLEST_ICON = 12;

/** @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();

/**
 * What moves is a solid disc; what stays is a pale tile.
 * @param {Picture} picture
 * @param {number} size In CSS pixels.
 */
export function sprite({ icon, color, moves }, size) {
  const pixels = Math.min(512, Math.max(2, Math.round(size * devicePixelRatio)));
  const [tint, floor] = [paintColor(color), paintColor("var(--floor)")];
  const key = [icon, tint, floor, moves, pixels].join();
  const known = sprites.get(key);
  if (known) return known;
  if (sprites.size > MOST_KEPT) sprites.clear();
  const canvas = Object.assign(document.createElement("canvas"), { width: pixels, height: pixels });
  sprites.set(key, canvas);
  const pen = canvas.getContext("2d");
  if (!pen) return canvas;
  const hasIcon = size >= SMALLEST_ICON;
  pen.scale(pixels / 32, pixels / 32);
  pen.roundRect(1, 1, 30, 30, moves ? 15 : 7);
  pen.fillStyle = floor;
  pen.fill();
  pen.globalAlpha = moves ? 1 : hasIcon ? 0.18 : 0.55;
  pen.fillStyle = tint;
  pen.fill();
  pen.globalAlpha = 1;
  if (!hasIcon) return canvas;
  pen.strokeStyle = floor;
  pen.lineWidth = 2;
  if (moves) pen.stroke();
  const zoom = moves ? 0.82 : 0.98;
  pen.translate(16 - 12 * zoom, 16 - 12 * zoom);
  pen.scale(zoom, zoom);
  Object.assign(pen, {
    strokeStyle: moves ? floor : tint,
    lineWidth: moves ? 2.3 : 1.9,
    lineCap: "round",
    lineJoin: "round",
  });
  pen.stroke(new Path2D(iconPath(icon)));
  return canvas;
}
