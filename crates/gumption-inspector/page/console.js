// Errors, log lines and the results of reloads.

import { h } from "./dom.js";
import { clock, count, excerpt, sentence } from "./format.js";
import { icon } from "./icons.js";
import { choose, state } from "./state.js";

/** @import { Frame, Note } from "./protocol.js" */

/** @param {string} id */
export const agentLink = (id) => h("button.link", { onclick: () => choose(id) }, id);

/** The errors of the code that runs now. One that a reload has not mended comes again. */
export function standingErrors() {
  const reload = state.notes.findLastIndex((note) => note.level === "reload");
  return state.notes.slice(reload + 1).filter((note) => note.level === "error" && !note.isOutdated);
}

/** @param {Note} note */
export function noteView(note) {
  return h(
    `li.note.${note.level}`,
    { key: note.serial },
    icon(note.level === "error" ? "warning" : note.level),
    h("time", {}, clock(note.time)),
    h(
      "div.said",
      {},
      h(
        "p",
        {},
        note.agent && agentLink(note.agent),
        note.level === "log" ? note.text : sentence(note.text),
        note.count > 1 && h("span.badge", {}, `${count(note.count)} times`),
      ),
      note.place && excerpt(note.place),
    ),
  );
}

export function consolePanel() {
  return h(
    "section.console",
    { "aria-label": "Console", tabindex: 0 },
    state.notes.length === 0 && h("p.hint", {}, "Errors, log lines and reloads appear here."),
    h("ol.notes", {}, state.notes.map(noteView)),
  );
}

/** @param {Frame} frame */
export function problemBanner({ broken, edits: { unsaved } }) {
  if (state.connection === "lost" && unsaved.length > 0) {
    const title = h("h2", {}, icon("warning"), "The game has stopped, and these values were not saved");
    return h(
      "section.banner",
      { role: "alert" },
      title,
      h(
        "div.problem",
        {},
        unsaved.map((value) => h("code", {}, value)),
      ),
    );
  }
  if (broken.length === 0) return null;
  return h(
    "section.banner",
    { role: "alert" },
    h("h2", {}, icon("warning"), "The files did not load, so the old code is still running"),
    broken.map(({ text, place }) => h("div.problem", {}, h("p", {}, sentence(text)), place && excerpt(place))),
  );
}
