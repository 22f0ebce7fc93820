// A navigation mesh from above, one floor at a time.

import { state } from "../state.js";
import { paintColor } from "../theme.js";
import { camera, screenX, screenY } from "./camera.js";

/** @import { Mesh } from "../protocol.js" */

/** Pixels a unit from which areas and links are named. */
const NAMED_SCALE = 7;

let latestFloor = 0;

/**
 * The floor that a height is on. Stairs belong to the floor below until they are near the next.
 * @param {number} height
 */
export function floorAt(height) {
  const { upperFloors = [], headroom = 0 } = state.mesh ?? {};
  return upperFloors.filter((floor) => height >= floor - headroom / 2).length;
}

/** The one that the user picked, or else the chosen agent's. */
export function shownFloor() {
  const bodies = state.frame?.bodies;
  const height = bodies?.height[bodies.id.indexOf(state.agent ?? "")];
  latestFloor = state.floor ?? (height === undefined ? latestFloor : floorAt(height));
  return Math.min(latestFloor, state.mesh?.upperFloors.length ?? 0);
}

export function shownHeight() {
  const lowest = state.mesh?.polygons.reduce((low, { corners }) => Math.min(low, corners[0][2]), Infinity);
  return state.mesh?.upperFloors[shownFloor() - 1] ?? lowest ?? 0;
}

/** @param {number[][]} points */
const middleOf = (points) =>
  [0, 1, 2].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

/**
 * Whether a shape reaches onto the floor.
 * @param {number[][]} points
 * @param {number} floor
 */
function isOn(points, floor) {
  const floors = points.map((point) => floorAt(point[2]));
  return Math.min(...floors) <= floor && floor <= Math.max(...floors);
}

/**
 * The height of the shown floor at a point, or undefined if it has no ground there.
 * @param {number[]} point
 */
export function heightAt([x, y]) {
  const holds = (/** @type {number[][]} */ corners) =>
    corners.every(([ax, ay], at) => {
      const [bx, by] = corners[(at + 1) % corners.length];
      return (bx - ax) * (y - ay) - (by - ay) * (x - ax) >= 0;
    });
  const floor = shownFloor();
  const found = state.mesh?.polygons.find(({ corners }) => holds(corners) && isOn(corners, floor));
  return found && middleOf(found.corners)[2];
}

/**
 * @param {Mesh} mesh
 * @param {number} floor
 */
function shapesOf(mesh, floor) {
  const [below, borders, stairs] = [new Path2D(), new Path2D(), new Path2D()];
  const bounds = [Infinity, Infinity, -Infinity, -Infinity];
  /** @type {Map<number | null, { path: Path2D, corners: number[][] }>} */
  const areas = new Map([[null, { path: new Path2D(), corners: [] }]]);
  const trace = (/** @type {Path2D} */ path, /** @type {number[][]} */ points) =>
    [...points, points[0]].forEach(([x, y], at) => (at === 0 ? path.moveTo(x, y) : path.lineTo(x, y)));
  for (const { corners, area } of mesh.polygons) {
    for (const [x, y] of corners)
      [x, y, x, y].forEach((part, side) => (bounds[side] = (side < 2 ? Math.min : Math.max)(bounds[side], part)));
    if (isOn(corners, floor)) {
      const shape = areas.get(area) ?? { path: new Path2D(), corners: [] };
      areas.set(area, shape);
      trace(shape.path, corners);
      if (area !== null) shape.corners.push(...corners);
      if (isOn(corners, floor + 1) || isOn(corners, floor - 1)) trace(stairs, corners);
    } else if (floorAt(corners[0][2]) < floor) trace(below, corners);
  }
  for (const ends of mesh.borders) if (isOn(ends, floor)) trace(borders, ends);
  return { mesh, floor, below, borders, stairs, areas, bounds };
}

/** @type {ReturnType<typeof shapesOf> | null} */
let cached = null;

/** @param {Mesh} mesh */
function shapes(mesh) {
  if (cached?.mesh !== mesh || cached.floor !== shownFloor()) cached = shapesOf(mesh, shownFloor());
  return cached;
}

/**
 * Left, top, right and bottom.
 * @param {Mesh} mesh
 */
export const boundsOf = (mesh) => shapes(mesh).bounds;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Mesh} mesh
 */
export function paintMesh(pen, mesh) {
  const { floor, below, borders, stairs, areas } = shapes(mesh);
  const fill = (/** @type {Path2D} */ path, /** @type {string} */ color, /** @type {number} */ globalAlpha) =>
    Object.assign(pen, { fillStyle: paintColor(`var(--${color})`), globalAlpha }).fill(path);
  const stroke = (/** @type {Path2D} */ path, /** @type {string} */ color, /** @type {number} */ pixels) =>
    Object.assign(pen, {
      strokeStyle: paintColor(`var(--${color})`),
      globalAlpha: 1,
      lineWidth: pixels / camera.scale,
    }).stroke(path);
  pen.save();
  pen.transform(camera.scale, 0, 0, camera.scale, screenX(0), screenY(0));
  pen.lineJoin = "round";
  fill(below, "wall", 0.15);
  for (const [index, { path }] of areas) {
    const { isOpen = true, cost = 1 } = index === null ? {} : mesh.areas[index];
    fill(path, "floor", 1);
    if (index !== null)
      fill(
        path,
        !isOpen ? "red" : cost > 1 ? "rough" : "green",
        !isOpen ? 0.85 : cost > 1 ? 1 - 1 / Math.sqrt(cost) : 0.25,
      );
    stroke(path, "grid-line", 1);
  }
  fill(stairs, "wall", 0.12);
  stroke(borders, "wall", 1.5);
  const links = mesh.links.filter(({ ends }) => isOn(ends, floor));
  const [lines, dots] = [new Path2D(), new Path2D()];
  for (const { ends, isOneWay } of links) {
    lines.moveTo(ends[0][0], ends[0][1]);
    lines.lineTo(ends[1][0], ends[1][1]);
    for (const [x, y] of ends.slice(isOneWay ? 1 : 0)) {
      dots.moveTo(x, y);
      dots.arc(x, y, 3.5 / camera.scale, 0, 2 * Math.PI);
    }
  }
  fill(dots, "accent", 1);
  pen.setLineDash([4 / camera.scale]);
  stroke(lines, "accent", 2);
  pen.restore();

  if (camera.scale < NAMED_SCALE) return;
  pen.fillStyle = paintColor("var(--text)");
  const named = [...areas].flatMap(([index, { corners }]) =>
    index === null ? [] : [{ ...mesh.areas[index], ends: corners }],
  );
  for (const { name, ends } of [...named, ...links.slice(0, 200)]) {
    const [x, y] = middleOf(ends);
    pen.fillText(name, screenX(x), screenY(y) - 10);
  }
}
