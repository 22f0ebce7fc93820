// Everything the page knows. Views read it; handlers change it and call `changed`.

/** @import { Catalog, Change, Diagram, Frame, Grid, Listing, Mesh, Note, Score } from "./protocol.js" */

export const MOMENTS_A_PAGE = 80;

export const state = {
  /** @type {"connecting" | "live" | "lost" | "refused"} */
  connection: "connecting",
  /** @type {Frame | null} */
  frame: null,
  /** @type {Catalog} */
  catalog: { revision: -1, name: "", description: null, brains: [], tools: [], firstTool: null },
  /** @type {Grid | null} */
  grid: null,
  /** @type {Mesh | null} */
  mesh: null,
  /** @type {number | null} The floor of the mesh that is on show, from 0; null for that of the chosen agent. */
  floor: null,
  /** @type {string | null} The one that is drawn as a heat map. */
  influence: null,
  /** @type {Note[]} */
  notes: [],
  /** @type {Map<string, Diagram | string | null>} Null while it is fetched, and a string if it cannot be drawn. */
  diagrams: new Map(),

  search: "",
  listTop: 0,
  /** @type {Listing} */
  listing: { total: 0, offset: 0, rows: [], problem: null, found: null },

  /** @type {string | null} */
  agent: null,
  /** @type {Change[]} */
  changes: [],
  /** @type {{ time: number, values: Map<string, number> }[]} */
  samples: [],
  /** @type {string | null} The path of the behaviour that is being asked about. */
  behaviour: null,
  /** @type {Set<number>} The behaviours whose reasons are on show. */
  explained: new Set(),
  /** @type {string | null} The path of the option in the editor. */
  option: null,
  /** @type {Map<string, string>} */
  supposed: new Map(),
  /** @type {Score[] | string | null} What the supposed values give, or why they cannot be used. */
  whatIf: null,

  view: location.hash === "#edit" ? "Editor" : "World",
  tab: "Brain",
  momentsShown: MOMENTS_A_PAGE,
  /** @type {string | null} */
  tool: null,
  follows: false,
  isPanelWide: false,
  showsConsole: false,
  showsEveryStep: false,
  listsCandidates: false,
  /** @type {{ text: string, isError: boolean } | null} */
  toast: null,
};

export const events = new EventTarget();

/** Draws the page again and asks the game for news. */
export const changed = () => events.dispatchEvent(new Event("change"));

/** @param {Partial<typeof state>} fields */
export function set(fields) {
  Object.assign(state, fields);
  changed();
}

/** @param {string | null} agent */
export function choose(agent) {
  if (agent !== state.agent)
    set({
      agent,
      floor: null,
      momentsShown: MOMENTS_A_PAGE,
      changes: [],
      samples: [],
      supposed: new Map(),
      whatIf: null,
    });
}

/** The chosen agent and its brain, once the game has described them. */
export function subject() {
  const agent = state.frame?.agent;
  const brain = agent?.id === state.agent ? state.catalog.brains[agent.brain] : undefined;
  return agent && brain ? { agent, brain } : null;
}

/** @typedef {NonNullable<ReturnType<typeof subject>>} Subject */

/**
 * @param {string} text
 * @param {boolean} [isError]
 */
export function announce(text, isError = false) {
  const toast = { text, isError };
  set({ toast });
  setTimeout(() => state.toast === toast && set({ toast: null }), isError ? 12000 : 4000);
}
