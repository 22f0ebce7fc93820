// The top bar: time, speed, and how the connection is.

import { command, steer } from "./api.js";
import { standingErrors } from "./console.js";
import { h } from "./dom.js";
import { clock, count } from "./format.js";
import { icon, iconButton } from "./icons.js";
import { changed, set, state } from "./state.js";
import { toggleTheme } from "./theme.js";

/** @import { Frame } from "./protocol.js" */

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32];

export const togglePause = () => command("pause", { paused: !state.frame?.paused });

/** @param {number} ticks Negative to go back. */
export const step = (ticks) => command("step", { ticks });

/** @param {number} tick */
export const seek = (tick) => steer("seek", "seek", { tick });

export const restart = () => state.frame?.restart && command("restart");

/** @param {boolean} redo */
export const undo = (redo) => command("undo", { redo });
/** @param {string} view */
export function showView(view) {
  history.replaceState(null, "", view === "Editor" ? "#edit" : location.search);
  set({ view });
}
export const showHelp = () => document.querySelector("dialog")?.showModal();

/** @param {Frame} frame */
export const isInThePast = (frame) => frame.past !== null && frame.tick < frame.past.last;

/** @param {Frame} frame */
function status(frame) {
  if (state.connection !== "live") return h("span.status.lost", {}, "Reconnecting…");
  if (frame.recordingEnd !== null) return h("span.status.past", {}, frame.paused ? "Replay · Paused" : "Replay");
  if (isInThePast(frame)) return h("span.status.past", {}, "In the past");
  return frame.paused ? h("span.status.paused", {}, "Paused") : h("span.status.live", {}, "Live");
}

function views() {
  const tab = (/** @type {string} */ view) =>
    h("button", { role: "tab", "aria-selected": state.view === view, onclick: () => showView(view) }, view);
  return h("div.views", { role: "tablist", "aria-label": "View" }, ["World", "Editor"].map(tab));
}

/** @param {Frame} frame */
function restartButton(frame) {
  if (!frame.restart) return null;
  const { advice } = frame.restart;
  const title = advice ?? "Begin again from the current files (Shift+R)";
  return h("button", { is: { primary: advice, quiet: !advice }, title, onclick: restart }, icon("restart"), "Restart");
}

/** @param {Frame} frame */
function transport(frame) {
  const canGoBack = frame.past !== null && frame.tick > frame.past.first;
  return h(
    "div.transport",
    { role: "group", "aria-label": "Time" },
    restartButton(frame),
    iconButton("back", "Step back", () => step(-1), { disabled: !canGoBack }),
    iconButton(frame.paused ? "play" : "pause", frame.paused ? "Play" : "Pause", togglePause, { is: { main: true } }),
    iconButton("forward", "Step forward", () => step(1)),
    h(
      "select",
      {
        "aria-label": "Speed",
        value: frame.speed,
        onchange: (event) => command("speed", { speed: Number(event.currentTarget.value) }),
      },
      SPEEDS.map((speed) => h("option", { value: speed }, `${speed}×`)),
    ),
    h("span.clock", {}, h("b", {}, clock(frame.time)), h("span.tick", {}, `tick ${count(frame.tick)}`)),
  );
}

/** A world without a scene has its program's name, which for this program says nothing. */
export function worldName() {
  const { name, brains } = state.catalog;
  return name === "gumption" ? (brains.at(-1)?.name ?? name) : name;
}

/** @param {Frame} frame */
export function header(frame) {
  const errors = standingErrors().length;
  return h(
    "header.top",
    {},
    h(
      "div.brand",
      {},
      h("img", { src: "logo.svg", alt: "", width: 24, height: 24 }),
      h("span.product", {}, "Gumption"),
      h("h1", {}, worldName()),
      status(frame),
      views(),
    ),
    transport(frame),
    h(
      "div.extras",
      {},
      iconButton("undo", "Undo", () => undo(false), {
        disabled: !frame.edits.undo,
        title: `Undo ${frame.edits.undo ?? ""}`,
      }),
      iconButton("redo", "Redo", () => undo(true), {
        disabled: !frame.edits.redo,
        title: `Redo ${frame.edits.redo ?? ""}`,
      }),
      h(
        "button.quiet",
        { "aria-pressed": state.showsConsole, onclick: () => set({ showsConsole: !state.showsConsole }) },
        icon("log"),
        "Console",
        errors > 0 && h("span.badge.error", { title: "Errors" }, errors),
      ),
      iconButton("theme", "Switch between light and dark", () => (toggleTheme(), changed())),
      iconButton("help", "Keyboard shortcuts", showHelp),
    ),
  );
}
