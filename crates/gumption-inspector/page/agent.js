// The panel about the chosen agent.

import { brainTab } from "./brain/tab.js";
import { whyPanel } from "./brain/why.js";
import { noteView, standingErrors } from "./console.js";
import { h } from "./dom.js";
import { fraction, percent } from "./format.js";
import { historyTab } from "./history.js";
import { iconButton } from "./icons.js";
import { avatar } from "./looks.js";
import { memoryTab } from "./memory.js";
import { set, state, subject } from "./state.js";
import { cssColor, seriesColor } from "./theme.js";
import { saveBar, tuneTab } from "./tune/tab.js";

/** @import { Frame } from "./protocol.js" */
/** @import { Subject } from "./state.js" */

/** @type {Record<string, (shown: Subject, frame: Frame) => import("./dom.js").Children>} */
const TABS = { Brain: brainTab, Memory: memoryTab, Tune: tuneTab, History: historyTab };

/** @param {Subject} shown */
function heading({ agent, brain }) {
  const widen = () => set({ isPanelWide: !state.isPanelWide });
  const follow = () => set({ follows: !state.follows });
  return h(
    "header.agent-heading",
    {},
    avatar(brain, agent.style),
    h(
      "div.who",
      {},
      h(
        "h2",
        {},
        agent.label ?? brain.name,
        h("span.handle", {}, agent.label ? `${brain.name} ${agent.id}` : agent.id),
      ),
      h("p.doing", {}, agent.doing || h("span.idle", {}, "nothing named is running")),
    ),
    agent.position && iconButton("target", "Follow in the world", follow, { "aria-pressed": state.follows }),
    agent.position && iconButton("widen", "Widen this panel", widen, { "aria-pressed": state.isPanelWide }),
  );
}

/** @param {Subject} shown */
function bars({ agent, brain }) {
  const meters = brain.look.bars.map(({ key, min, max, color, mark }, index) => {
    const value = agent.memory.find((entry) => entry.key === key)?.number ?? min;
    const digits = max - min > 10 ? 0 : 2;
    const range = { "aria-valuemin": min, "aria-valuemax": max, "aria-valuenow": value };
    return h(
      "div.meter",
      { role: "meter", "aria-label": key, ...range, style: `--tint: ${cssColor(color ?? seriesColor(index))}` },
      h("span.name", {}, key),
      h("b", {}, value.toFixed(digits)),
      h(
        "span.track",
        {},
        h("span.fill", { style: `width: ${percent(fraction(value, min, max))}` }),
        mark !== null && h("span.mark", { style: `left: ${percent(fraction(mark, min, max))}` }),
      ),
    );
  });
  return meters.length > 0 && h("div.meters", {}, meters);
}

function tabs() {
  const names = Object.keys(TABS);
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const move = { ArrowRight: 1, ArrowLeft: names.length - 1 }[event.key];
    if (!move) return;
    set({ tab: names[(names.indexOf(state.tab) + move) % names.length] });
    document.getElementById(`tab-${state.tab}`)?.focus();
  };
  const buttons = names.map((tab) => {
    const isOpen = tab === state.tab;
    const props = { id: `tab-${tab}`, role: "tab", "aria-selected": isOpen, tabindex: isOpen ? 0 : -1 };
    return h("button", { ...props, onclick: () => set({ tab }) }, tab);
  });
  return h("div.tabs", { role: "tablist", onkeydown }, buttons);
}

/** @param {Frame} frame */
export function agentPanel(frame) {
  const shown = subject();
  if (!shown) {
    const isGone = state.agent !== null && frame.agent === null;
    const title = isGone ? `Agent ${state.agent} is not in the world now` : "No agent is chosen";
    const advice = h("p", {}, "Choose one in the world or in the list.");
    const history = isGone && state.changes.length > 0 && h("div.tab", {}, historyTab(null, frame));
    return h(
      "main.agent",
      {},
      h("div.empty", { is: { short: history } }, h("h2", {}, title), advice),
      history,
      saveBar(frame),
    );
  }
  const error = standingErrors().findLast((note) => note.agent === state.agent);
  const panel = { key: state.tab, role: "tabpanel", "aria-labelledby": `tab-${state.tab}` };
  return h(
    "main.agent",
    {},
    heading(shown),
    bars(shown),
    tabs(),
    h(
      "div.tab",
      panel,
      error && state.tab === "Brain" && h("ul.notes.card", { "aria-label": "Its last error" }, noteView(error)),
      TABS[state.tab](shown, frame),
    ),
    state.tab === "Brain" && whyPanel(shown, frame),
    saveBar(frame),
  );
}
