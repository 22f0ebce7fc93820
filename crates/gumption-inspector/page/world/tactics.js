// The candidates of the chosen agent's pick, and the heat map of an influence.

import { h } from "../dom.js";
import { brief, clock, sentence } from "../format.js";
import { set, state, subject } from "../state.js";
import { paintColor } from "../theme.js";
import { camera, screenX, screenY } from "./camera.js";
import { floorAt, shownFloor } from "./mesh.js";

/** @import { Candidate, Influence } from "../protocol.js" */

/** How far from a candidate the pointer still means it, in cells. */
const REACH = 0.75;

/** The pick that is being tuned or asked about. */
export function wantedPick() {
  const path = state.tab === "Tune" ? state.option : state.behaviour;
  return subject()?.brain.behaviours.find((each) => each.path === path && each.kind === "pick");
}

function shownCandidates() {
  const all = subject()?.agent.survey?.candidates ?? [];
  return all.flatMap(({ position, ...rest }) =>
    position && floorAt(position[2]) === shownFloor() ? [{ ...rest, position }] : [],
  );
}

/** @param {number[] | null} point */
export function candidateAt(point) {
  if (!point) return undefined;
  const distance = (/** @type {{ position: number[] }} */ { position: [x, y] }) =>
    Math.hypot(x - point[0], y - point[1]);
  return shownCandidates()
    .filter((candidate) => distance(candidate) <= REACH)
    .sort((a, b) => distance(a) - distance(b))[0];
}

/**
 * A better score is a larger and stronger dot. What was ruled out is a cross.
 * @param {CanvasRenderingContext2D} pen
 */
export function paintCandidates(pen) {
  const candidates = shownCandidates();
  const best = Math.max(1e-9, ...candidates.map(({ score }) => score ?? 0));
  const size = Math.min(12, Math.max(2, camera.scale * 0.36));
  pen.save();
  pen.fillStyle = paintColor("var(--green)");
  for (const { position, score, isChosen } of candidates) {
    const [x, y, merit] = [screenX(position[0]), screenY(position[1]), (score ?? 0) / best];
    pen.beginPath();
    if (score === null) {
      for (const side of [size / 3, -size / 3]) {
        pen.moveTo(x - side, y - size / 3);
        pen.lineTo(x + side, y + size / 3);
      }
      Object.assign(pen, { strokeStyle: paintColor("var(--muted)"), lineWidth: 1, globalAlpha: 0.55 }).stroke();
      continue;
    }
    pen.arc(x, y, size * (0.4 + 0.6 * merit), 0, 2 * Math.PI);
    Object.assign(pen, { globalAlpha: 0.25 + 0.65 * merit }).fill();
    if (isChosen) Object.assign(pen, { strokeStyle: paintColor("var(--text)"), lineWidth: 2, globalAlpha: 1 }).stroke();
  }
  pen.restore();
}

/** @param {Influence} influence */
const peakOf = ({ values }) => Math.max(...values.map(Math.abs));

/**
 * Red where it is positive and blue where it is negative, strongest at its peak in view.
 * @param {CanvasRenderingContext2D} pen
 * @param {Influence} influence
 */
export function paintInfluence(pen, influence) {
  const { left, top, step, width, values } = influence;
  const [pixels, peak] = [new ImageData(width, values.length / width), peakOf(influence)];
  const [red, blue] = ["red", "blue"].map((name) => (paintColor(`var(--${name})`).match(/\d+/g) ?? []).map(Number));
  values.forEach((value, at) => pixels.data.set([...(value < 0 ? blue : red), (170 * Math.abs(value)) / peak], at * 4));
  const image = new OffscreenCanvas(pixels.width, pixels.height);
  image.getContext("2d")?.putImageData(pixels, 0, 0);
  const [x, y, scale] = [screenX(left - step / 2), screenY(top - step / 2), step * camera.scale];
  pen.drawImage(image, x, y, pixels.width * scale, pixels.height * scale);
}

export function influenceChooser() {
  const names = [...new Set(state.catalog.brains.flatMap((brain) => brain.influences))];
  if (names.length === 0) return null;
  const influence = state.frame?.influence;
  return h(
    "div.influence.floating",
    {},
    h(
      "select",
      {
        "aria-label": "Heat map",
        value: state.influence ?? "",
        onchange: (event) => set({ influence: event.currentTarget.value || null }),
      },
      h("option", { value: "" }, "No heat map"),
      names.map((name) => h("option", { value: name }, name)),
    ),
    influence && h("span.hint", {}, `peak ${brief(peakOf(influence))}`),
  );
}

/** @param {Candidate} candidate */
export const verdictOf = ({ label, verdict }) => [h("b", {}, label), " ", sentence(verdict)];

/** @param {number[] | null} point */
export function verdictAt(point) {
  const [candidate, shown] = [candidateAt(point), subject()];
  const survey = shown?.agent.survey;
  if (!candidate || !survey) return null;
  const when = survey.time === null ? "as things stand" : `at ${clock(survey.time)}`;
  const title = `${shown.brain.behaviours[survey.behaviour]?.label}, ${when}`;
  return h("output.verdict.floating", {}, h("span.caption", {}, title), h("p", {}, verdictOf(candidate)));
}
