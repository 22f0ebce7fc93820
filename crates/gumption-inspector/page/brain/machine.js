// A state machine as a diagram, which the game lays out.

import { ask, Refusal } from "../api.js";
import { h } from "../dom.js";
import { changed, state } from "../state.js";
import { askedAbout, childrenOf, standsFor, summary } from "./parts.js";

/** @import { Arrow, Behaviour, Box, Diagram } from "../protocol.js" */
/** @import { Subject } from "../state.js" */

const LINE_HEIGHT = 13;
const LETTER_WIDTH = 6.4;
/** A diagram shrinks to fit its card, but no further than this. */
const SMALLEST_ZOOM = 0.72;

/**
 * @param {string} brain
 * @param {string} path
 */
function diagramOf(brain, path) {
  const key = JSON.stringify([brain, path]);
  if (!state.diagrams.has(key)) {
    state.diagrams.set(key, null);
    ask("diagram", { brain, path }).then(
      (diagram) => (state.diagrams.set(key, diagram), changed()),
      (error) => (error instanceof Refusal ? state.diagrams.set(key, error.message) : state.diagrams.delete(key)),
    );
  }
  return state.diagrams.get(key);
}

/**
 * @param {Subject} shown
 * @param {Box} box
 */
function boxView(shown, { behaviour, label, x, y, width, height }) {
  if (label === "") return h("circle.initial", { cx: x, cy: y, r: width / 2 });
  const shape = { x: x - width / 2, y: y - height / 2, width, height };
  const inner = behaviour === null ? undefined : shown.brain.behaviours[behaviour];
  if (!inner) return h("g.pseudo", {}, h("rect", { ...shape, rx: height / 2 }), h("text", { x, y }, label));
  const isFinal = "final" in inner.details;
  return h(
    "g.state",
    standsFor(shown, inner),
    isFinal && h("rect.final", { x: shape.x - 3, y: shape.y - 3, width: width + 6, height: height + 6, rx: 11 }),
    h("rect", { ...shape, rx: 8 }),
    h("text", { x, y }, label),
  );
}

/**
 * @param {Subject} shown
 * @param {Diagram} diagram
 * @param {Arrow} arrow
 */
function arrowView({ agent, brain }, { boxes }, { from, to, label, x, y, path }) {
  const source = boxes[from].behaviour;
  const live = source !== null && agent.running.includes(source);
  const asked = boxes[to].behaviour === askedAbout(brain)?.id;
  const [width, height] = [Math.max(0, ...label.map((line) => line.length)) * LETTER_WIDTH, label.length * LINE_HEIGHT];
  const backing = { x: x - width / 2, y: y - height / 2, width, height };
  const lines = label.map((line, index) =>
    h("text", { x, y: y + (index - (label.length - 1) / 2) * LINE_HEIGHT }, line),
  );
  return h("g.arrow", { is: { live, asked } }, h("path", { d: path }), label.length > 0 && h("rect", backing), lines);
}

/**
 * @param {Subject} shown
 * @param {Behaviour} chooser
 */
export function machine(shown, chooser) {
  const diagram = diagramOf(shown.brain.name, chooser.path);
  if (!diagram || typeof diagram === "string") {
    const states = childrenOf(shown.brain, chooser).map((each) =>
      h("div.item", standsFor(shown, each), summary(shown, each, [])),
    );
    return diagram ? [h("p.hint", {}, diagram), states] : null;
  }
  const { width, height } = diagram;
  const style = `max-width: ${width}px; min-width: ${width * SMALLEST_ZOOM}px`;
  return h(
    "div.diagram",
    {},
    h(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, style },
      diagram.arrows.map((arrow) => arrowView(shown, diagram, arrow)),
      diagram.boxes.map((box) => boxView(shown, box)),
    ),
  );
}
