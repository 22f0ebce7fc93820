// The chosen agent's behaviours over the time that can be gone back to, and the scrubber.

import { command } from "./api.js";
import { h } from "./dom.js";
import { clock, fraction, percent, sentence } from "./format.js";
import { isInThePast, seek, togglePause } from "./header.js";
import { icon } from "./icons.js";
import { state } from "./state.js";
import { colorFor, cssColor } from "./theme.js";

/** @import { Change, Frame, Past, Stop } from "./protocol.js" */

const ROWS = 3;
/** Of the timeline's width. Repeats of one behaviour that are closer than this are drawn as one. */
const FINEST = 0.002;

/** @typedef {{ path: string, label: string, depth: number, from: number, to: number }} Span */

/**
 * Each run of a named behaviour, in rows: inner ones lower, and those that overlap apart.
 * @param {Change[]} changes
 * @param {Past} past
 */
function rowsOf(changes, past) {
  /** @type {Span[]} */
  const spans = [];
  /** @type {Map<string, Span>} */
  const latest = new Map();
  for (const { what, path, label, depth, tick, named } of changes) {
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
  const rows = Array.from({ length: ROWS }, () => []);
  for (const span of spans.filter(({ from, to }) => to > past.first && to > from)) {
    rows.find((row, index) => index >= span.depth - 1 && (row.at(-1)?.to ?? 0) <= span.from)?.push(span);
  }
  return rows;
}

/**
 * @param {Span} span
 * @param {Past} past
 */
function spanView({ path, label, from, to }, past) {
  const [left, right] = [from, to].map((tick) => fraction(tick, past.first, past.last));
  const style = `left: ${percent(left)}; width: ${percent(right - left)}; --tint: ${cssColor(colorFor(label))}`;
  return h("span.span", { key: `${path} ${from}`, style }, right - left > 0.02 && label);
}

/** @param {Stop} stop */
function stopChip(stop) {
  const text = stop.key ? `${stop.key} changes` : `${stop.path?.split("/").at(-1)} is entered`;
  const props = { title: "Do not pause for this", onclick: () => command("stop", { stop, on: false }) };
  return h("button.chip", props, icon("stop"), `${stop.agent} ${text}`, icon("close"));
}

/** @param {Frame} frame */
export function timeline(frame) {
  const past = frame.past ?? { first: frame.tick, last: frame.tick, firstTime: frame.time, lastTime: frame.time };
  const now = past.last > past.first ? fraction(frame.tick, past.first, past.last) : 1;
  const slider = h("input", {
    type: "range",
    "aria-label": "Timeline",
    "aria-valuetext": `tick ${frame.tick}`,
    min: past.first,
    max: past.last,
    value: frame.tick,
    disabled: past.first === past.last,
    oninput: (event) => seek(Number(event.currentTarget.value)),
  });
  const choices = isInThePast(frame) && [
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
      h("span.range", {}, `${clock(past.firstTime)} to ${clock(past.lastTime)}`),
      frame.pausedBecause && h("span.because", { role: "status" }, sentence(frame.pausedBecause)),
      h("span.spacer"),
      frame.stops.map(stopChip),
      choices,
    ),
    h(
      "div.tracks",
      {},
      rowsOf(state.changes, past).map((row) =>
        h(
          "div.row",
          {},
          row.map((span) => spanView(span, past)),
        ),
      ),
      h("span.ahead", { style: `left: ${percent(now)}` }),
      slider,
    ),
  );
}
