// The list of agents, of which only the rows in view exist, and the scene's report.

import { ask } from "./api.js";
import { h } from "./dom.js";
import { count, sentence } from "./format.js";
import { icon } from "./icons.js";
import { avatar } from "./looks.js";
import { choose, set, state } from "./state.js";

/** @import { Frame, Row } from "./protocol.js" */

const ROW_HEIGHT = 44;
/** Browsers cap an element's height, so the rest of a longer list is reached by searching. */
const MOST_ROWS = 300_000;
const ROWS_ABOVE = 10;

/**
 * @param {Row} row
 * @param {number} index
 */
function agentRow(row, index) {
  const brain = state.catalog.brains[row.brain];
  if (!brain) return null;
  return h(
    "div.agent-row",
    {
      key: row.id,
      id: `agent-${row.id}`,
      role: "option",
      "aria-selected": row.id === state.agent,
      style: `top: ${(state.listing.offset + index) * ROW_HEIGHT}px`,
      onclick: () => choose(row.id),
    },
    avatar(brain, row.style),
    h("span.who", {}, h("span.name", {}, row.label ?? brain.name), row.doing && h("span.doing", {}, row.doing)),
    h("span.handle", {}, row.id),
  );
}

/** @param {KeyboardEvent} event */
function onListKey(event) {
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!move) return;
  event.preventDefault();
  const { rows } = state.listing;
  const next = rows[rows.findIndex((row) => row.id === state.agent) + move];
  if (!next) return;
  choose(next.id);
  document.getElementById(`agent-${next.id}`)?.scrollIntoView({ block: "nearest" });
}

/** @param {number | null} index */
export function scrollToRow(index) {
  const list = document.querySelector(".agents");
  if (!list || index === null) return;
  const top = index * ROW_HEIGHT;
  if (top < list.scrollTop || top + ROW_HEIGHT > list.scrollTop + list.clientHeight)
    list.scrollTop = top - list.clientHeight / 2;
}

/** The list on show may still be that of an earlier search. */
async function chooseFirst() {
  const { rows } = await ask("agents", { search: state.search, offset: 0, limit: 1 }).catch(() => ({ rows: [] }));
  choose(rows[0]?.id ?? state.agent);
}

function searchField() {
  return h(
    "label.search",
    {},
    icon("clue"),
    h("input", {
      id: "search",
      type: "search",
      placeholder: "Search",
      title: "Words match a brain, a label or a running behaviour. Also: #12, or an expression such as hunger > 50",
      "aria-label": "Search agents",
      autocomplete: "off",
      value: state.search,
      oninput(event) {
        document.querySelector(".agents")?.scrollTo(0, 0);
        set({ search: event.currentTarget.value, listTop: 0 });
      },
      onkeydown(event) {
        if (event.key === "Enter") chooseFirst();
        else if (event.key === "Escape") set({ search: "", listTop: 0 });
        else onListKey(event);
      },
    }),
  );
}

/** @param {Frame} frame */
export function sidebar(frame) {
  const { total, rows, problem } = state.listing;
  const shown = state.search ? `${count(total)} of ${count(frame.population)}` : count(frame.population);
  const list = h(
    "div.agents",
    {
      role: "listbox",
      tabindex: 0,
      "aria-label": "Agents",
      "aria-activedescendant": rows.some((row) => row.id === state.agent) ? `agent-${state.agent}` : null,
      onkeydown: onListKey,
      onscroll(event) {
        set({ listTop: Math.max(0, Math.floor(event.currentTarget.scrollTop / ROW_HEIGHT) - ROWS_ABOVE) });
      },
    },
    h("div.rows", { style: `height: ${Math.min(total, MOST_ROWS) * ROW_HEIGHT}px` }, rows.map(agentRow)),
    problem && h("p.hint.wrong", {}, sentence(`That is not understood: ${problem}`)),
    total === 0 && !problem && h("p.hint", {}, state.search ? "No agent matches." : "There are no agents yet."),
  );
  const figures = frame.report.map(({ key, text }) => [h("dt", { title: key }, key), h("dd", {}, text)]);
  return h(
    "nav.sidebar",
    { "aria-label": "Agents and report" },
    state.catalog.description && h("p.about", {}, state.catalog.description),
    h("h2.caption", {}, "Agents", h("span.total", {}, shown)),
    searchField(),
    list,
    figures.length > 0 && h("section.report", {}, h("h2.caption", {}, "Report"), h("dl", {}, figures)),
  );
}
