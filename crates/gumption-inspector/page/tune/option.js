// The editor of one option: its weight and each of its considerations.

import { steer } from "../api.js";
import { terms } from "../brain/parts.js";
import { h } from "../dom.js";
import { textField } from "../fields.js";
import { brief, fraction } from "../format.js";
import { announce, changed } from "../state.js";
import { candidateAt } from "../world/tactics.js";
import { cursor } from "../world/view.js";
import { asKind, heightAt, KINDS, parametersOf, withParameters } from "./curves.js";
import { curvePlot } from "./plot.js";

/** @import { Behaviour, Consideration, Curve, Reading } from "../protocol.js" */
/** @import { Subject } from "../state.js" */

/** How long an edit is drawn after the game has taken it, by when the game's own copy has arrived. */
const DRAFT_MS = 600;

/** @type {Map<string, Consideration>} Edits on their way to the game, which are drawn at once. */
const drafts = new Map();

/**
 * @param {string} label
 * @param {number} value
 * @param {(value: number) => unknown} change
 */
function numberField(label, value, change) {
  const commit = (/** @type {string} */ text) =>
    text.trim() !== "" && Number.isFinite(Number(text))
      ? change(Number(text))
      : announce(`\`${label}\` takes a number.`, true);
  const input = textField(value, commit, { type: "number", step: "any" });
  return h("label.field", { key: label }, h("span", {}, label), input);
}

/**
 * @param {Subject} shown
 * @param {Behaviour} option
 * @param {number} index
 * @param {Reading | undefined} reading
 */
function considerationView({ brain }, option, index, reading) {
  const target = JSON.stringify([brain.name, option.path, index, option.considerations[index].input]);
  const consideration = drafts.get(target) ?? option.considerations[index];
  const { name, input, range, curve } = consideration;
  /** @param {{ curve: Curve } | { range: number[] }} edit */
  const tune = async (edit) => {
    const draft = { ...consideration, ...edit };
    drafts.set(target, draft);
    changed();
    await steer(target, "tune", {
      brain: brain.name,
      path: option.path,
      consideration: index,
      had: { range, curve },
      ...edit,
    });
    setTimeout(() => drafts.get(target) === draft && drafts.delete(target), DRAFT_MS);
  };
  const kinds = h(
    "select",
    {
      "aria-label": "curve",
      value: curve.kind,
      onchange: (event) => tune({ curve: asKind(curve, event.currentTarget.value) }),
    },
    KINDS.map((kind) => h("option", {}, kind)),
  );
  const parameters = Object.entries(parametersOf(curve)).map(([key, now]) =>
    numberField(key, now, (value) => tune({ curve: withParameters(curve, { [key]: value }) })),
  );
  const now = reading && [
    reading.input === null ? "NaN" : brief(reading.input),
    " → ",
    h("b", {}, reading.output.toFixed(2)),
  ];
  return h(
    "section.consideration",
    { key: target, "aria-label": name ?? input },
    h("header", {}, name && h("span.name", {}, name), h("code", { title: input }, input), h("span.now", {}, now)),
    curvePlot(consideration, reading, (shaped) => tune({ curve: shaped })),
    h(
      "div.fields",
      {},
      h("div.field", {}, h("span", {}, "curve"), kinds),
      parameters,
      numberField("input from", range[0], (value) => tune({ range: range.with(0, value) })),
      numberField("input to", range[1], (value) => tune({ range: range.with(1, value) })),
      curve.kind === "points" && h("p.hint", {}, "Double-click to add or remove a point."),
    ),
  );
}

/**
 * For a pick, those of the candidate under the pointer, or else of the winner.
 * @param {Subject} shown
 * @param {Behaviour} option
 * @returns {Reading[]}
 */
function readingsOf({ agent: { scores, survey } }, { id, considerations }) {
  if (survey?.behaviour !== id) return scores.find((score) => score.behaviour === id)?.readings ?? [];
  const { inputs = [] } = candidateAt(cursor.point) ?? survey.candidates.find(({ isChosen }) => isChosen) ?? {};
  return considerations.slice(0, inputs.length).map(({ curve, range }, index) => {
    const input = inputs[index];
    return { input, output: input === null ? 0 : heightAt(curve, fraction(input, range[0], range[1])) };
  });
}

/**
 * @param {Subject} shown
 * @param {Behaviour} option
 */
export function optionEditor(shown, option) {
  const readings = readingsOf(shown, option);
  const setWeight = (/** @type {number} */ value) =>
    steer(option.path, "tune", { brain: shown.brain.name, path: option.path, weight: value });
  const weight =
    typeof option.weight === "number" ? numberField("weight", option.weight, setWeight) : terms(option, ["weight"]);
  return h(
    "section.card.editor",
    { key: option.path, "aria-label": `Option ${option.label}` },
    h("header", {}, h("span.name", {}, option.label), h("span.spacer"), weight),
    option.considerations.map((_, index) => considerationView(shown, option, index, readings[index])),
    option.considerations.length === 0 && h("p.hint", {}, "It has no considerations, so its score is its weight."),
  );
}
