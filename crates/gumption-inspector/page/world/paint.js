// Draws the world onto its canvas.

import { fraction } from "../format.js";
import { iconColor } from "../icons.js";
import { styleOf } from "../looks.js";
import { state } from "../state.js";
import { cssColor, paintColor, seriesColor } from "../theme.js";
import { bringIntoView, camera, fit, isSmall, screenX, screenY, toWorld } from "./camera.js";
import { paintGround, reachOfRay } from "./ground.js";
import { boundsOf, floorAt, paintMesh, shownFloor } from "./mesh.js";
import { sprite } from "./sprites.js";
import { paintCandidates, paintInfluence } from "./tactics.js";
import { cursor, isOnGrid } from "./view.js";

/** @import { Bodies, Brain, Detail, Frame } from "../protocol.js" */
/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {{ brain: Brain, tint: string, dot: string, size: number, image: HTMLCanvasElement }} Stamp */
/** @typedef {Stamp & { x: number, y: number, heading: number | null, isChosen: boolean }} Body */

const SOUND_SECONDS = 1;
const VELOCITY_SECONDS = 0.5;
/** Pixels across. Up to this a body is a plain square, which a crowd is far quicker to draw as. */
const LARGEST_DOT = 5;
/** Without a grid there is no natural size, so fewer bodies than this are drawn large enough to make out. */
const CROWD = 500;
const CONE_RAYS = 120;
const TURN = 2 * Math.PI;

/** @type {number[] | null} Without a grid, the fitted view only grows, so that it does not sway with the agents. */
let roamed = null;
/** The agent that was last brought into view. */
let revealed = "";
/** @type {{ x: number, y: number, half: number }[]} Those that are drawn. */
export const captions = [];

/**
 * @param {string} color As `rgb(r, g, b)`.
 * @param {number} opacity
 */
const faded = (color, opacity) => color.replace("rgb(", "rgba(").replace(")", `, ${opacity})`);

/** @param {Frame} frame */
function aim({ bodies, agent }) {
  const now = bodies.bounds;
  if (now)
    roamed = now.map((edge, side) =>
      (side < 2 ? Math.min : Math.max)(edge + (side < 2 ? -2 : 2), roamed?.[side] ?? edge),
    );
  const whole = state.grid
    ? [-0.5, -0.5, state.grid.width - 0.5, state.grid.height - 0.5]
    : state.mesh
      ? boundsOf(state.mesh)
      : roamed;
  if (camera.isFitted && whole) fit(whole);
  if (agent?.position && agent.id === state.agent && agent.id !== revealed) {
    revealed = agent.id;
    bringIntoView(agent.position);
  }
  if (state.follows && agent?.position) [camera.x, camera.y] = agent.position;
}

/**
 * @param {Bodies} bodies
 * @returns {(index: number) => Stamp | undefined}
 */
function stampsFor(bodies) {
  const stamps = state.catalog.brains.map((brain) =>
    brain.look.styles.map((_, variant) => {
      const style = styleOf(brain, variant);
      const smallest = !state.grid && !state.mesh && bodies.id.length < CROWD ? 14 : style.moves ? 3 : 2;
      const across = style.size * camera.scale * (style.moves && camera.scale < 26 ? 1.15 : 1);
      const size = Math.max(smallest, Math.min(across, (brain.radius ?? Infinity) * 2 * camera.scale));
      const tint = paintColor(style.color);
      return { brain, size, tint, dot: style.moves ? tint : faded(tint, 0.45), image: sprite(style, size) };
    }),
  );
  const floor = shownFloor();
  return (index) =>
    floorAt(bodies.height[index] ?? 0) === floor ? stamps[bodies.brain[index]]?.[bodies.style[index]] : undefined;
}

/**
 * @param {Pen} pen
 * @param {Partial<Pick<Pen, "fillStyle" | "strokeStyle" | "lineWidth" | "globalAlpha">>} settings
 * @param {() => void} draw
 */
function using(pen, settings, draw) {
  pen.save();
  Object.assign(pen, { lineCap: "round", lineJoin: "round" }, settings);
  pen.beginPath();
  draw();
  pen.restore();
}

/**
 * @param {Pen} pen
 * @param {Body} body
 * @param {Detail} detail
 */
function paintBeneath(pen, { x, y, tint, heading, isChosen }, { cones, path }) {
  for (const cone of cones) {
    if (cone.remembered && isChosen) {
      const [size, [lastX, lastY]] = [Math.max(14, camera.scale * 0.7), cone.remembered];
      const mark = sprite({ icon: "eye", color: tint, moves: false }, size);
      using(pen, { globalAlpha: cone.certainty }, () =>
        pen.drawImage(mark, screenX(lastX) - size / 2, screenY(lastY) - size / 2, size, size),
      );
    }
    const reach = Math.min(cone.range * camera.scale, 1e5);
    const fade = pen.createRadialGradient(x, y, 0, x, y, reach);
    fade.addColorStop(0, tint);
    fade.addColorStop(1, faded(tint, 0.3));
    using(pen, { fillStyle: fade, globalAlpha: (isChosen ? 0.3 : 0.2) / cones.length }, () => {
      pen.moveTo(x, y);
      const from = toWorld(x, y);
      const rays = cone.reaches ? cone.reaches.length - 1 : CONE_RAYS;
      for (let ray = 0; ray <= rays; ray++) {
        const angle = (heading ?? 0) + cone.angle * (ray / rays - 0.5);
        const length = (cone.reaches?.[ray] ?? reachOfRay(state.grid, from, angle, cone.range)) * camera.scale;
        pen.lineTo(x + length * Math.cos(angle), y + length * Math.sin(angle));
      }
      pen.fill();
    });
  }
  const end = path.at(-1);
  if (!end) return;
  const width = Math.min(4, Math.max(1.5, camera.scale / 9));
  using(pen, { strokeStyle: tint, fillStyle: tint, lineWidth: width, globalAlpha: isChosen ? 0.9 : 0.4 }, () => {
    // Drawn from the goal, so that the dots stay put as the body walks.
    for (const [cellX, cellY] of path.toReversed()) pen.lineTo(screenX(cellX), screenY(cellY));
    pen.lineTo(x, y);
    pen.setLineDash([0.1, width * 2.2]);
    pen.stroke();
    pen.beginPath();
    pen.arc(screenX(end[0]), screenY(end[1]), width * 1.4, 0, TURN);
    pen.fill();
  });
}

/**
 * @param {Pen} pen
 * @param {Body} body
 */
function paintHeading(pen, { x, y, size, tint, heading }) {
  if (heading === null) return;
  using(pen, { fillStyle: tint }, () => {
    pen.translate(x, y);
    pen.rotate(heading);
    pen.moveTo(size * 0.68, 0);
    pen.lineTo(size * 0.49, size * 0.15);
    pen.lineTo(size * 0.49, -size * 0.15);
    pen.fill();
  });
}

/**
 * @param {Pen} pen
 * @param {Body} body
 * @param {Detail} detail
 */
function paintAbove(pen, { x, y, size, brain }, { bars, badge }) {
  const [width, height] = [Math.max(18, size * 1.1), size > 26 ? 4 : 3];
  bars.forEach((value, index) => {
    const bar = brain.look.bars[index];
    if (!bar) return;
    const top = y - size * 0.7 - (bars.length - index) * (height + 1);
    pen.fillStyle = paintColor("var(--line-strong)");
    pen.fillRect(x - width / 2, top, width, height);
    pen.fillStyle = paintColor(cssColor(bar.color ?? seriesColor(index)));
    pen.fillRect(x - width / 2, top, width * fraction(value, bar.min, bar.max), height);
  });
  if (badge) {
    const small = Math.max(14, size * 0.6);
    const image = sprite({ icon: badge, color: cssColor(iconColor(badge)), moves: true }, small);
    pen.drawImage(image, x + size * 0.15, y - small * 0.1, small, small);
  }
}

/**
 * Each goes under its body, or else above it. One that would cover another is left out.
 * @param {Pen} pen
 * @param {{ body: Body, detail: Detail }[]} detailed
 */
function paintCaptions(pen, detailed) {
  captions.length = 0;
  for (const { body, detail } of detailed.toSorted((a, b) => Number(b.body.isChosen) - Number(a.body.isChosen))) {
    if (!detail.label) continue;
    const text = detail.label.length > 28 ? `${detail.label.slice(0, 27)}…` : detail.label;
    const [{ x }, half, reach] = [body, pen.measureText(text).width / 2 + 6, body.size * 0.7 + 10];
    const y = [body.y + reach, body.y - reach - 5 * detail.bars.length].find((middle) =>
      captions.every((other) => Math.abs(other.x - x) > other.half + half || Math.abs(other.y - middle) > 18),
    );
    if (y === undefined) continue;
    captions.push({ x, y, half });
    using(pen, { fillStyle: paintColor("var(--text)"), globalAlpha: 0.85 }, () => {
      pen.roundRect(x - half, y - 8.5, 2 * half, 17, 8.5);
      pen.fill();
    });
    pen.fillStyle = paintColor("var(--panel)");
    pen.fillText(text, x, y + 0.5);
  }
}

/**
 * @param {Pen} pen
 * @param {Frame} frame
 */
function paintSoundsAndClaims(pen, { sounds, agent }) {
  for (const { x, y, radius, age } of sounds) {
    const spread = fraction(age, 0, SOUND_SECONDS);
    using(pen, { strokeStyle: paintColor("var(--orange)"), lineWidth: 2, globalAlpha: 0.8 * (1 - spread) }, () => {
      for (const part of [1, 0.66, 0.33]) {
        pen.beginPath();
        pen.arc(
          screenX(x),
          screenY(y),
          Math.max(0, radius * camera.scale * part * (0.2 + 0.8 * Math.sqrt(spread))),
          0,
          TURN,
        );
        pen.stroke();
      }
    });
  }
  for (const { position } of agent?.claims ?? []) {
    if (!position) continue;
    const reach = Math.max(6, camera.scale * 0.6);
    using(pen, { strokeStyle: paintColor("var(--accent)"), lineWidth: 1.5 }, () => {
      pen.setLineDash([4, 4]);
      pen.roundRect(screenX(position[0]) - reach, screenY(position[1]) - reach, 2 * reach, 2 * reach, reach / 3);
      pen.stroke();
    });
  }
}

/**
 * Each body's radius, and where its velocity would take it in a moment.
 * @param {Pen} pen
 * @param {Bodies} bodies
 * @param {(index: number) => Stamp | undefined} stampOf
 */
function paintDiscs(pen, bodies, stampOf) {
  using(pen, { strokeStyle: paintColor("var(--text)"), lineWidth: 1, globalAlpha: 0.45 }, () => {
    bodies.velocity.forEach(([across, down], index) => {
      const radius = (stampOf(index)?.brain.radius ?? 0) * camera.scale;
      if (radius === 0) return;
      const [x, y] = [screenX(bodies.x[index]), screenY(bodies.y[index])];
      pen.moveTo(x + radius, y);
      pen.arc(x, y, radius, 0, TURN);
      pen.moveTo(x, y);
      pen.lineTo(x + across * VELOCITY_SECONDS * camera.scale, y + down * VELOCITY_SECONDS * camera.scale);
    });
    pen.stroke();
  });
}

/**
 * @param {Pen} pen
 * @param {Frame} frame
 */
function paintBodies(pen, { bodies }) {
  const stampOf = stampsFor(bodies);
  const detailed = bodies.details.flatMap((detail) => {
    const { index } = detail;
    const stamp = stampOf(index);
    const where = { x: screenX(bodies.x[index]), y: screenY(bodies.y[index]), heading: detail.heading };
    return stamp ? [{ detail, body: { ...stamp, ...where, isChosen: bodies.id[index] === state.agent } }] : [];
  });
  for (const { body, detail } of detailed) paintBeneath(pen, body, detail);
  paintDiscs(pen, bodies, stampOf);
  let fill = "";
  // The game sends them lowest layer first.
  for (let index = 0; index < bodies.id.length; index++) {
    const stamp = stampOf(index);
    if (!stamp) continue;
    const [x, y] = [screenX(bodies.x[index]) - stamp.size / 2, screenY(bodies.y[index]) - stamp.size / 2];
    if (x > camera.width || y > camera.height || x < -stamp.size || y < -stamp.size) continue;
    if (stamp.size > LARGEST_DOT) {
      pen.drawImage(stamp.image, x, y, stamp.size, stamp.size);
    } else {
      if (fill !== stamp.dot) pen.fillStyle = fill = stamp.dot;
      pen.fillRect(Math.round(x), Math.round(y), Math.round(stamp.size), Math.round(stamp.size));
    }
  }
  for (const { body } of detailed) {
    if (body.isChosen) {
      const reach = body.size / 2 + 2.5;
      using(pen, { strokeStyle: paintColor("var(--accent)"), lineWidth: 2 }, () => {
        pen.roundRect(body.x - reach, body.y - reach, 2 * reach, 2 * reach, body.brain.look.moves ? reach : reach / 2);
        pen.stroke();
      });
    }
    if (body.brain.look.moves && body.size >= 12) paintHeading(pen, body);
  }
  for (const { body, detail } of detailed) paintAbove(pen, body, detail);
  if (!isSmall()) paintCaptions(pen, detailed);
}

/** @param {Pen} pen */
function paintCursor(pen) {
  const { cell } = cursor;
  if (!cell || !isOnGrid(cell) || !(state.tool || pen.canvas.matches(":focus-visible"))) return;
  const size = Math.max(6, camera.scale);
  using(pen, { strokeStyle: paintColor("var(--accent)"), lineWidth: 2 }, () => {
    pen.roundRect(screenX(cell[0]) - size / 2, screenY(cell[1]) - size / 2, size, size, size / 6);
    pen.stroke();
  });
}

export function paintWorld() {
  const canvas = document.querySelector("canvas");
  const pen = canvas?.getContext("2d");
  if (!canvas || !pen || !state.frame) return;
  [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
  const [width, height] = [camera.width, camera.height].map((pixels) => Math.round(pixels * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  aim(state.frame);
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, camera.width, camera.height);
  Object.assign(pen, { font: "600 11px Inter, system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  if (state.mesh) paintMesh(pen, state.mesh);
  else paintGround(pen, state.grid);
  if (state.frame.influence) paintInfluence(pen, state.frame.influence);
  paintCandidates(pen);
  paintSoundsAndClaims(pen, state.frame);
  paintBodies(pen, state.frame);
  paintCursor(pen);
}
