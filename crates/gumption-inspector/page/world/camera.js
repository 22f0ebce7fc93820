// Which part of the world is in view. A cell's centre is at its whole coordinates.

import { clamp } from "../format.js";

/** Room for the tools below and a margin elsewhere, in CSS pixels. */
const MARGIN = { side: 44, top: 24, bottom: 76 };
const LARGEST_FIT = 56;

export const camera = {
  x: 0,
  y: 0,
  /** CSS pixels a cell. */
  scale: 0,
  width: 0,
  height: 0,
  /** Until the user pans or zooms, the view keeps the whole world in sight. */
  isFitted: true,
};

/** As it is beside the editor. */
export const isSmall = () => camera.height < 300;

/** @param {number[]} bounds Left, top, right and bottom. */
export function fit([left, top, right, bottom]) {
  const margin = isSmall() ? { side: 6, top: 6, bottom: 6 } : MARGIN;
  const across = (camera.width - 2 * margin.side) / (right - left);
  const down = (camera.height - margin.top - margin.bottom) / (bottom - top);
  camera.scale = clamp(Math.min(across, down), 0.001, LARGEST_FIT);
  camera.x = (left + right) / 2;
  camera.y = (top + bottom) / 2 + (margin.bottom - margin.top) / 2 / camera.scale;
}

/** @param {number} x */
export const screenX = (x) => (x - camera.x) * camera.scale + camera.width / 2;

/** @param {number} y */
export const screenY = (y) => (y - camera.y) * camera.scale + camera.height / 2;

/**
 * @param {number} x
 * @param {number} y
 */
export function toWorld(x, y) {
  return [camera.x + (x - camera.width / 2) / camera.scale, camera.y + (y - camera.height / 2) / camera.scale];
}

/**
 * @param {number} x In pixels.
 * @param {number} y
 */
export function pan(x, y) {
  camera.isFitted = false;
  camera.x -= x / camera.scale;
  camera.y -= y / camera.scale;
}

/**
 * Zooms about a point on the screen.
 * @param {number} factor
 */
export function zoom(factor, x = camera.width / 2, y = camera.height / 2) {
  const [worldX, worldY] = toWorld(x, y);
  camera.scale = clamp(camera.scale * factor, 0.001, 160);
  pan(x - screenX(worldX), y - screenY(worldY));
}

/** @param {number[]} position */
export function bringIntoView([x, y]) {
  const [across, down] = [screenX(x) / camera.width, screenY(y) / camera.height];
  if (!camera.isFitted && [across, down].some((part) => part < 0.05 || part > 0.95)) Object.assign(camera, { x, y });
}

/** What the game should send: the view and half as much again, so that a pan shows no gap. */
export function visibleArea() {
  if (camera.scale === 0) return null;
  const [x, y] = [camera.width / 4, camera.height / 4];
  const [left, top] = toWorld(-x, -y);
  const [right, bottom] = toWorld(camera.width + x, camera.height + y);
  return { left, top, right, bottom, scale: camera.scale };
}
