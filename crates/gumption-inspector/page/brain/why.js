// Why the behaviour that was pressed runs, or does not.

import { command } from "../api.js";
import { h } from "../dom.js";
import { excerpt, sentence } from "../format.js";
import { icon, iconButton } from "../icons.js";
import { set, state } from "../state.js";
import { verdictOf } from "../world/tactics.js";
import { askedAbout, isTunable } from "./parts.js";

/** @param {import("../protocol.js").Candidate[]} candidates */
function candidateList(candidates) {
  const ranked = state.listsCandidates ? candidates.toSorted((a, b) => (b.score ?? -1) - (a.score ?? -1)) : [];
  const rows = ranked.map((candidate) => h("li", {}, verdictOf(candidate)));
  const props = {
    "aria-expanded": state.listsCandidates,
    onclick: () => set({ listsCandidates: !state.listsCandidates }),
  };
  return h("div.candidates", {}, h("button.link", props, `Candidates (${candidates.length})`), h("ol", {}, rows));
}

/**
 * @param {import("../state.js").Subject} shown
 * @param {import("../protocol.js").Frame} frame
 */
export function whyPanel({ agent, brain }, frame) {
  const behaviour = askedAbout(brain);
  if (!behaviour) return h("p.why.hint", { key: "hint" }, "Press any behaviour to see why it runs, or why not.");
  const { id, path, label } = behaviour;
  const running = agent.running.includes(id);
  const reason = agent.reasons[id];
  const place = reason?.place;
  const stops = frame.stops.some((stop) => stop.agent === agent.id && stop.path === path);
  const toggle = () => command("stop", { stop: { agent: agent.id, path }, on: !stops });
  return h(
    "section.why",
    { "aria-label": "Why", is: { running } },
    h(
      "header",
      {},
      h("h3", {}, running ? "Why " : "Why not ", h("b", {}, label), "?"),
      isTunable(behaviour) &&
        h("button.small", { onclick: () => set({ tab: "Tune", option: path }) }, icon("utility"), "Tune"),
      h("button.small", { "aria-pressed": stops, onclick: toggle }, icon("stop"), "Pause when entered"),
      iconButton("close", "Close the explanation", () => set({ behaviour: null })),
    ),
    h("p.answer", {}, sentence(reason?.text ?? "…")),
    place && excerpt(place),
    agent.survey?.behaviour === id && candidateList(agent.survey.candidates),
  );
}
