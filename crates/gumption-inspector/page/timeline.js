// The chosen agent's behaviours over the time that can be gone back to, and the scrubber.

import { command } from "./api.js";
import { h } from "./dom.js";
import { clamp, clock, count, fraction, percent, sentence } from "./format.js";
import { isInThePast, seek, togglePause } from "./header.js";
import { icon } from "./icons.js";
import { lineage } from "./brain/parts.js";
import { state, subject } from "./state.js";
import { cssColor, seriesColor } from "./theme.js";

/** @import { Brain, Change, Frame, Past, Stop } from "./protocol.js" */

const MOST_ROWS = 4;
/** Of the timeline's width. Repeats of one behaviour that are closer than this are drawn as one. */
const FINEST = 0.002;

/** @type {Brain | undefined} */
let lastBrain;

/** @typedef {{ path: string, label: string, depth: number, from: number, to: number }} Span */

/**
 * Each run of a named behaviour, in rows: inner ones lower, and those that overlap apart.
 * @param {Change[]} changes
 * @param {Past} past
 * @param {number} length
 */
function rowsOf(changes, past, length) {
  /** @type {Span[]} */
  const spans = [];
  /** @type {Map<string, Span>} */
  const latest = new Map();
  for (const { what, path, label, depth, tick, named } of changes) {
    if (what === "removed") latest.forEach((span) => (span.to = Math.min(span.to, tick)));
    if (!named || depth === 0 || what === "message") continue;
    const span = latest.get(path);
    if (what !== "entered") {
      if (span) span.to = tick;
    } else if (span && tick - span.to <= FINEST * (past.last - past.first)) {
      span.to = Infinity;
    } else {
      const begun = { path, label, depth, from: tick, to: Infinity };
      latest.set(path, begun);
      spans.push(begun);
    }
  }
  /** @type {Span[][]} */
  const rows = Array.from({ length }, () => []);
  for (const span of spans.filter(({ from, to }) => to > past.first && to > from)) {
    rows.find((row, index) => index >= span.depth - 1 && (row.at(-1)?.to ?? 0) <= span.from)?.push(span);
  }
  return rows;
}

/**
 * @param {Span} span
 * @param {Past} past
 * @param {string[]} names Outermost first, so that siblings differ in colour.
 */
function spanView({ path, label, from, to }, past, names) {
  const [left, right] = [from, to].map((tick) => fraction(tick, past.first, past.last));
  const style = `left: ${percent(left)}; width: ${percent(right - left)}; --tint: ${cssColor(seriesColor(Math.max(0, names.indexOf(label))))}`;
  return h("span.span", { key: `${path} ${from}`, style }, right - left > 0.02 && label);
}

/** @param {Brain} [brain] */
function namesOf(brain) {
  const named = (brain?.behaviours ?? [])
    .filter(({ id, name }) => id > 0 && name !== null)
    .map((behaviour) => {
      const depth = brain ? lineage(brain, behaviour).filter(({ name }) => name !== null).length - 1 : 0;
      return { label: behaviour.label, depth };
    });
  named.sort((a, b) => a.depth - b.depth);
  const isConcurrent = brain?.behaviours.some(({ kind }) => kind === "actions" || kind === "parallel");
  const rows = clamp((named.at(-1)?.depth ?? 0) + Number(isConcurrent), 2, MOST_ROWS) || 2;
  return { names: [...new Set(named.map(({ label }) => label))], rows };
}

/** @param {Stop} stop */
function stopChip(stop) {
  const text = stop.key ? `${stop.key} changes` : `${stop.path?.split("/").at(-1)} is entered`;
  const props = { title: "Do not pause for this", onclick: () => command("stop", { stop, on: false }) };
  return h("button.chip", props, icon("stop"), `${stop.agent} ${text}`, icon("close"));
}

/** @param {Frame} frame */
export function timeline(frame) {
  const kept = frame.past ?? { first: frame.tick, last: frame.tick, firstTime: frame.time, lastTime: frame.time };
  const past = { ...kept, last: frame.recordingEnd ?? kept.last };
  const isReplay = frame.recordingEnd !== null;
  const range = isReplay
    ? `ticks ${count(past.first)} to ${count(past.last)}`
    : `${clock(past.firstTime)} to ${clock(past.lastTime)}`;
  const now = past.last > past.first ? fraction(frame.tick, past.first, past.last) : 1;
  // An agent that is gone keeps its rows and colours.
  lastBrain = subject()?.brain ?? lastBrain;
  const { names, rows } = namesOf(lastBrain);
  const spans = rowsOf(state.changes, past, rows);
  for (const span of spans.flat()) span.to = Math.min(span.to, kept.last);
  const slider = h("input", {
    type: "range",
    "aria-label": "Timeline",
    "aria-valuetext": `tick ${frame.tick}`,
    min: past.first,
    max: past.last,
    value: frame.tick,
    disabled: past.first === past.last,
    onpointermove({ offsetX, currentTarget }) {
      const tick = past.first + (offsetX / currentTarget.clientWidth) * (past.last - past.first);
      const labels = spans
        .flat()
        .filter(({ from, to }) => from <= tick && tick < to)
        .map(({ label }) => label);
      currentTarget.title = labels.join(", ");
    },
    oninput: (event) => seek(Number(event.currentTarget.value)),
  });
  const choices = !isReplay &&
    isInThePast(frame) && [
      h("button.small", { onclick: () => seek(past.last) }, "Back to now"),
      h("button.small.primary", { onclick: togglePause }, "Go on from here"),
    ];
  return h(
    "section.timeline",
    { "aria-label": "Time travel" },
    h(
      "header",
      {},
      h("h2.caption", {}, "Timeline"),
      h("span.range", {}, range),
      frame.pausedBecause && h("span.because", { role: "status" }, sentence(frame.pausedBecause)),
      h("span.spacer"),
      frame.stops.map(stopChip),
      choices,
    ),
    h(
      "div.tracks",
      {},
      spans.map((row) =>
        h(
          "div.row",
          {},
          row.map((span) => spanView(span, past, names)),
        ),
      ),
      h("span.ahead", { style: `left: ${percent(now)}` }),
      slider,
    ),
  );
}
