// Tuning: options ranked live, the editor, what-if, `config`, and saving it all to the files.

import { command, steer } from "../api.js";
import { ranking } from "../brain/lists.js";
import { childrenOf, isPursued, isTunable, lineage } from "../brain/parts.js";
import { h, pressable } from "../dom.js";
import { brief, sentence } from "../format.js";
import { section, valueField } from "../memory.js";
import { changed, set, state } from "../state.js";
import { optionEditor } from "./option.js";

/** @import { Behaviour, Brain, Entry, Frame } from "../protocol.js" */
/** @import { Subject } from "../state.js" */

/** @type {Map<string, number>} A slider keeps the reach that it first had, or it would run from under the pointer. */
const reaches = new Map();

/**
 * @param {Subject} shown
 * @param {Behaviour[]} options
 * @param {Behaviour} edited
 */
function liveRanking(shown, options, edited) {
  return ranking(options, shown.agent.scores, (option, props, score) => {
    const running = isPursued(shown, option);
    const own = {
      key: option.path,
      "aria-pressed": option === edited,
      "aria-label": `${option.label}${running ? ", running" : ""}`,
    };
    const press = pressable(() => set({ option: option.path }));
    return h("div.item", { ...press, ...props, ...own, is: { running } }, h("span.name", {}, option.label), score);
  });
}

/**
 * @param {Subject} shown
 * @param {Behaviour[]} options
 */
function whatIf({ agent }, options) {
  const inputs = options.flatMap(({ considerations, details }) => [
    ...considerations.map(({ input }) => input),
    details.start,
    details.when,
  ]);
  const words = new Set(inputs.join(" ").match(/\w+/g));
  // What a function reads cannot be seen, so then any key may matter.
  const keys = agent.memory.filter(({ key, type }) => words.has(key) || (words.has("function") && type !== "table"));
  if (keys.length === 0) return null;
  const fields = keys.map(({ key, text }) => {
    const input = h("input.value", {
      placeholder: text,
      value: state.supposed.get(key) ?? "",
      oninput({ currentTarget: { value } }) {
        if (value.trim() === "") state.supposed.delete(key);
        else state.supposed.set(key, value);
        changed();
      },
    });
    return h("label.field", { key }, h("span", { title: key }, key), input);
  });
  const outcome =
    typeof state.whatIf === "string"
      ? h("p.hint.wrong", {}, sentence(state.whatIf))
      : state.whatIf
        ? ranking(options, state.whatIf, (option, props, score) =>
            h("div.item", { key: option.path, ...props }, h("span.name", {}, option.label), score),
          )
        : h("p.hint", {}, "Type a value to see how the options would rank. The game is not touched.");
  return section("What if", h("div.what-if.compact", {}, h("div.fields", {}, fields), outcome));
}

/**
 * @param {Brain} brain
 * @param {Entry} entry
 */
function configRow(brain, entry) {
  const { key, type, number } = entry;
  const target = JSON.stringify([brain.name, key]);
  const write = (/** @type {string} */ text) => steer(target, "config", { brain: brain.name, key, text });
  const row = (/** @type {import("../dom.js").Child} */ slider) =>
    h("div.entry", { key: target }, h("span.key", { title: key }, key), valueField(entry, write), slider);
  if (type !== "number" || number === null) return row(null);
  if (Math.abs(number) > (reaches.get(target) ?? -1)) reaches.set(target, Number(brief(3 * Math.abs(number))) || 1);
  const reach = reaches.get(target) ?? 1;
  const bounds = { min: number < 0 ? -reach : 0, max: reach, step: 10 ** Math.floor(Math.log10(reach / 30)) };
  return row(
    h("input", {
      type: "range",
      "aria-label": `${key} slider`,
      ...bounds,
      value: number,
      oninput: (event) => write(event.currentTarget.value),
    }),
  );
}

/** @param {Subject} shown */
export function tuneTab(shown) {
  const { brain } = shown;
  const config =
    brain.config.length > 0 &&
    section(
      "Config",
      brain.config.map((entry) => configRow(brain, entry)),
    );
  const scored = brain.behaviours.filter(isTunable);
  if (scored.length === 0) return config || h("p.hint", {}, "This brain has no scored options and no config to tune.");

  const edited =
    scored.find(({ path }) => path === state.option) ??
    scored.findLast((option) => option.considerations.length > 0 && isPursued(shown, option)) ??
    scored.find((option) => option.considerations.length > 0) ??
    scored[0];
  // The editor must not switch under the user's hands when the agent changes its mind.
  state.option = edited.path;
  // A pick has its own candidates, where options are ranked by their chooser.
  const chooserOf = (/** @type {Behaviour} */ each) =>
    each.weight === null ? each : brain.behaviours[each.parent ?? 0];
  const choosers = [...new Set(scored.map(chooserOf))];
  const options = childrenOf(brain, chooserOf(edited)).filter((child) => child.weight !== null);
  const switches = choosers.map((chooser) => {
    const name = lineage(brain, chooser).find((behaviour) => behaviour.name !== null)?.label;
    const props = {
      "aria-pressed": chooser === chooserOf(edited),
      onclick: () => set({ option: scored.find((each) => chooserOf(each) === chooser)?.path }),
    };
    return h("button.chip", props, `${name} (${chooser.kind})`);
  });
  return [
    choosers.length > 1 && h("div.chips", {}, switches),
    options.length > 0 && section("Options", h("div.compact", {}, liveRanking(shown, options, edited))),
    optionEditor(shown, edited),
    whatIf(shown, options),
    config,
  ];
}

/** @param {Frame} frame */
export function saveBar({ edits: { unsaved, wasSaved } }) {
  if (unsaved.length === 0 && !wasSaved) return null;
  const [about, disabled] = unsaved.length > 0 ? [`Not saved: ${unsaved.join(", ")}`, false] : ["Saved", true];
  return h(
    "footer.save",
    { is: { unsaved: !disabled } },
    h("p", { title: about }, about),
    h("button.small", { disabled, onclick: () => command("discard") }, "Discard"),
    h("button.small.primary", { disabled, onclick: () => command("save") }, "Save to file"),
  );
}
