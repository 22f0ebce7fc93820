// The world's canvas and its tools: what the pointer and the keys do there.

import { command } from "../api.js";
import { h } from "../dom.js";
import { clamp } from "../format.js";
import { icon, iconButton } from "../icons.js";
import { changed, choose, set, state } from "../state.js";
import { cssColor } from "../theme.js";
import { camera, pan, screenX, screenY, toWorld, zoom } from "./camera.js";
import { floorAt, heightAt, shownFloor } from "./mesh.js";
import { influenceChooser, verdictAt } from "./tactics.js";

/** @import { Frame, Tool } from "../protocol.js" */

/** Pixels that a press may wander and still be a click. */
const CLICK_SLACK = 4;

/** @type {Record<"cell" | "point", number[] | null>} Where the pointer is, or where the arrow keys have led. */
export const cursor = { cell: null, point: null };

/** @type {{ x: number, y: number, mode: "undecided" | "pan" | "paint" } | null} */
let press = null;

const heldTool = () => state.catalog.tools.find((tool) => tool.name === state.tool);

/** @param {number[]} cell */
export function isOnGrid([x, y]) {
  if (state.mesh) return heightAt([x, y]) !== undefined;
  return !state.grid || (x >= 0 && y >= 0 && x < state.grid.width && y < state.grid.height);
}

/**
 * @param {number[]} cell
 * @param {boolean} [isQuiet]
 */
function useTool(cell, isQuiet) {
  if (isOnGrid(cell)) command("tool", { name: state.tool, x: cell[0], y: cell[1], height: heightAt(cell) }, isQuiet);
}

/**
 * Uses the tool on every cell of a stroke but its first, since a quick pointer skips some.
 * @param {number[]} from
 * @param {number[]} to
 */
function stroke([x, y], [toX, toY]) {
  while (x !== toX || y !== toY) {
    if (Math.abs(toX - x) >= Math.abs(toY - y)) x += Math.sign(toX - x);
    else y += Math.sign(toY - y);
    useTool([x, y], true);
  }
}

/** @param {number[]} point */
function chooseNear([x, y]) {
  const bodies = state.frame?.bodies;
  if (!bodies) return;
  const reach = Math.max(0.7, 10 / camera.scale);
  const near = bodies.id
    .map((id, index) => ({ id, index, distance: Math.hypot(bodies.x[index] - x, bodies.y[index] - y) }))
    .filter(({ index, distance }) => distance <= reach && floorAt(bodies.height[index] ?? 0) === shownFloor());
  const rank = (/** @type {typeof near[0]} */ { index, distance }) =>
    distance - reach * (state.catalog.brains[bodies.brain[index]]?.look.layer ?? 0);
  near.sort((a, b) => rank(a) - rank(b));
  // Choosing the same spot again goes on to what lies beneath.
  const next = near[(near.findIndex(({ id }) => id === state.agent) + 1) % near.length];
  if (next) choose(next.id);
}

/** @param {MouseEvent} event */
const pointOf = (event) => toWorld(event.offsetX, event.offsetY);

/** @type {import("../dom.js").Handlers} */
const handlers = {
  onpointerdown(event) {
    event.currentTarget.setPointerCapture(event.pointerId);
    const paints = event.button === 0 && heldTool()?.drag;
    press = { x: event.offsetX, y: event.offsetY, mode: paints ? "paint" : event.button === 0 ? "undecided" : "pan" };
    cursor.cell = pointOf(event).map(Math.round);
    if (paints) useTool(cursor.cell);
  },
  onpointermove(event) {
    cursor.point = pointOf(event);
    const cell = cursor.point.map(Math.round);
    if (press?.mode === "paint") {
      stroke(cursor.cell ?? cell, cell);
    } else if (press) {
      const [x, y] = [event.offsetX - press.x, event.offsetY - press.y];
      if (press.mode === "undecided" && Math.hypot(x, y) < CLICK_SLACK) return;
      pan(x, y);
      state.follows = false;
      press = { x: event.offsetX, y: event.offsetY, mode: "pan" };
    } else if (String(cell) === String(cursor.cell)) {
      return;
    }
    cursor.cell = cell;
    changed();
  },
  onpointerup(event) {
    if (press?.mode === "undecided") {
      if (heldTool()) useTool(pointOf(event).map(Math.round));
      else chooseNear(pointOf(event));
    }
    press = null;
  },
  onpointercancel: () => (press = null),
  onpointerleave() {
    cursor.cell = cursor.point = null;
    changed();
  },
  onwheel(event) {
    event.preventDefault();
    zoom(Math.exp(-clamp(event.deltaY, -100, 100) / 400), event.offsetX, event.offsetY);
    changed();
  },
  onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (move) moveCursor(move.map((each) => each * (event.shiftKey ? 5 : 1)));
    else if (event.key === "Enter" && cursor.cell) (heldTool() ? useTool : chooseNear)(cursor.cell);
    else if (event.key === "+" || event.key === "=") zoom(1.4);
    else if (event.key === "-") zoom(1 / 1.4);
    else if (event.key === "0") showAll();
    else return;
    event.preventDefault();
    changed();
  },
};

/** @param {number[]} move */
function moveCursor([x, y]) {
  const from = cursor.cell ?? (state.frame?.agent?.position ?? [camera.x, camera.y]).map(Math.round);
  const to = [from[0] + x, from[1] + y];
  cursor.point = cursor.cell = state.mesh || isOnGrid(to) ? to : from;
  const [atX, atY] = [screenX(cursor.cell[0]), screenY(cursor.cell[1])];
  const [backX, backY] = [clamp(atX, 20, camera.width - 20) - atX, clamp(atY, 20, camera.height - 70) - atY];
  if (backX !== 0 || backY !== 0) pan(backX, backY);
}

function showAll() {
  camera.isFitted = true;
  set({ follows: false });
}

/**
 * @param {Tool} tool
 * @param {number} index
 */
function toolButton({ name, icon: picture, color, help }, index) {
  const props = {
    "aria-pressed": state.tool === name,
    "aria-label": name,
    title: `${help ?? name}${index < 9 ? ` (${index + 1})` : ""}`,
    style: `--tint: ${cssColor(color)}`,
    onclick: () => set({ tool: state.tool === name ? null : name }),
  };
  return h("button.tool", props, icon(picture ?? name), h("span", {}, name));
}

function floorButtons() {
  const count = (state.mesh?.upperFloors.length ?? 0) + 1;
  const button = (/** @type {number} */ floor) =>
    h(
      "button.tool",
      {
        "aria-pressed": floor === shownFloor(),
        "aria-label": `Floor ${floor + 1}`,
        title: `Show floor ${floor + 1}`,
        onclick: () => set({ floor }),
      },
      floor + 1,
    );
  return (
    count > 1 &&
    h(
      "div.floors.floating",
      { role: "group", "aria-label": "Floors" },
      Array.from({ length: count }, (_, at) => button(count - 1 - at)),
    )
  );
}

/** @param {Frame} frame */
export function worldView(frame) {
  const { tools } = state.catalog;
  const choosing = { "aria-pressed": !heldTool(), title: "Choose an agent (Esc)", onclick: () => set({ tool: null }) };
  const label = "World. The arrow keys move a cursor, and Enter uses the tool or chooses an agent.";
  return h(
    "section.world",
    { "aria-label": "World" },
    h("canvas", { tabindex: 0, role: "application", "aria-label": label, is: { armed: heldTool() }, ...handlers }),
    tools.length > 0 &&
      h(
        "div.tools.floating",
        { role: "group", "aria-label": "Tools" },
        h("button.tool", choosing, icon("pointer"), h("span", {}, "choose")),
        tools.map(toolButton),
      ),
    h(
      "div.zoom.floating",
      {},
      iconButton("plus", "Zoom in", () => (zoom(1.4), changed())),
      iconButton("minus", "Zoom out", () => (zoom(1 / 1.4), changed())),
      iconButton("fit", "Show the whole world", showAll),
    ),
    floorButtons(),
    influenceChooser(),
    verdictAt(cursor.point),
    (frame.hasGrid || frame.hasMesh) &&
      cursor.cell &&
      isOnGrid(cursor.cell) &&
      h("output.cell", {}, cursor.cell.join(", ")),
  );
}
