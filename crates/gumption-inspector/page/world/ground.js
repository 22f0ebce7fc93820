// The floor, walls and costs.

import { currentTheme, paintColor } from "../theme.js";
import { camera, screenX, screenY, toWorld } from "./camera.js";

/** @import { Grid } from "../protocol.js" */

/** Pixels a cell from which lines are drawn between cells. */
const LINED_SCALE = 10;

/** @type {{ grid: Grid, theme: string, image: OffscreenCanvas } | null} */
let cached = null;

/** @param {string} name */
const channels = (name) => (paintColor(`var(--${name})`).match(/[\d.]+/g) ?? []).map(Number);

/**
 * One pixel a cell. The runs are pairs of a cost, which is 0 for a wall, and a length.
 * @param {Grid} grid
 */
function imageOf({ width, height, stride, runs }) {
  const pixels = new ImageData(Math.ceil(width / stride), Math.ceil(height / stride));
  const [floor, wall, rough] = ["floor", "wall", "rough"].map(channels);
  let at = 0;
  for (let run = 0; run < runs.length; run += 2) {
    const cost = runs[run];
    const dearness = 1 - 1 / Math.sqrt(Math.max(1, cost));
    const color = cost === 0 ? wall : floor.map((channel, index) => channel + (rough[index] - channel) * dearness);
    const pixel = [...color.slice(0, 3), 255];
    for (let left = runs[run + 1]; left > 0; left--, at += 4) pixels.data.set(pixel, at);
  }
  const image = new OffscreenCanvas(pixels.width, pixels.height);
  image.getContext("2d")?.putImageData(pixels, 0, 0);
  return image;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} bounds
 * @param {number} spacing In cells.
 */
function paintLines(pen, bounds, spacing) {
  const [seenLeft, seenTop] = toWorld(0, 0);
  const [seenRight, seenBottom] = toWorld(camera.width, camera.height);
  const [left, top] = [Math.max(bounds[0], seenLeft), Math.max(bounds[1], seenTop)];
  const [right, bottom] = [Math.min(bounds[2], seenRight), Math.min(bounds[3], seenBottom)];
  const first = (/** @type {number} */ edge) => Math.ceil((edge + 0.5) / spacing) * spacing - 0.5;
  pen.fillStyle = paintColor("var(--grid-line)");
  const [width, height] = [(right - left) * camera.scale, (bottom - top) * camera.scale];
  // Counting the lines keeps this finite far from the origin, where adding the spacing may change nothing.
  for (let line = 0; line <= (right - first(left)) / spacing && height > 0; line++) {
    pen.fillRect(Math.round(screenX(first(left) + line * spacing)), screenY(top), 1, height);
  }
  for (let line = 0; line <= (bottom - first(top)) / spacing && width > 0; line++) {
    pen.fillRect(screenX(left), Math.round(screenY(first(top) + line * spacing)), width, 1);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Grid | null} grid
 */
export function paintGround(pen, grid) {
  if (!grid) {
    paintLines(pen, [-Infinity, -Infinity, Infinity, Infinity], 10 ** Math.ceil(Math.log10(20 / camera.scale)));
    return;
  }
  if (cached?.grid !== grid || cached.theme !== currentTheme())
    cached = { grid, theme: currentTheme(), image: imageOf(grid) };
  const [left, top] = [screenX(-0.5), screenY(-0.5)].map(Math.round);
  const [width, height] = [grid.width, grid.height].map((cells) => Math.round(cells * camera.scale));
  pen.imageSmoothingEnabled = camera.scale * grid.stride < 1;
  pen.drawImage(cached.image, left, top, width, height);
  pen.imageSmoothingEnabled = true;
  if (camera.scale >= LINED_SCALE) paintLines(pen, [-0.5, -0.5, grid.width - 0.5, grid.height - 0.5], 1);
  pen.strokeStyle = paintColor("var(--line-strong)");
  pen.lineWidth = 1;
  pen.strokeRect(left + 0.5, top + 0.5, width, height);
}

/** @type {WeakMap<Grid, Uint8Array>} */
const wallMaps = new WeakMap();

/** @param {Grid} grid */
function wallsOf(grid) {
  let walls = wallMaps.get(grid);
  if (!walls) {
    wallMaps.set(grid, (walls = new Uint8Array(grid.width * grid.height)));
    for (let run = 0, at = 0; run < grid.runs.length; at += grid.runs[run + 1], run += 2) {
      if (grid.runs[run] === 0) walls.fill(1, at, at + grid.runs[run + 1]);
    }
  }
  return walls;
}

/**
 * How far a ray gets before it meets a wall or the edge.
 * @param {Grid | null} grid
 * @param {number[]} from
 * @param {number} angle
 * @param {number} range
 */
export function reachOfRay(grid, from, angle, range) {
  if (!grid || grid.stride > 1) return range;
  const [walls, direction, cell] = [wallsOf(grid), [Math.cos(angle), Math.sin(angle)], from.map(Math.round)];
  const toBorder = (/** @type {number} */ axis) =>
    direction[axis] === 0 ? Infinity : (cell[axis] + Math.sign(direction[axis]) / 2 - from[axis]) / direction[axis];
  for (;;) {
    const axis = toBorder(0) < toBorder(1) ? 0 : 1;
    const distance = toBorder(axis);
    cell[axis] += Math.sign(direction[axis]);
    const isInside = cell[0] >= 0 && cell[0] < grid.width && cell[1] >= 0 && cell[1] < grid.height;
    if (!(distance < range)) return range;
    if (!isInside || walls[cell[1] * grid.width + cell[0]]) return distance;
  }
}
