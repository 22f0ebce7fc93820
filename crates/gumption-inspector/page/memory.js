// An agent's memory, which can be edited and is plotted, with its behaviours' data, its mail and claims.

import { command } from "./api.js";
import { agentLink } from "./console.js";
import { h } from "./dom.js";
import { textField } from "./fields.js";
import { brief, clock, fraction } from "./format.js";
import { iconButton } from "./icons.js";
import { state } from "./state.js";

/** @import { Children } from "./dom.js" */
/** @import { Entry, Frame } from "./protocol.js" */
/** @import { Subject } from "./state.js" */

const PLOT = { width: 160, height: 30, seconds: 60 };

/** Text and tables take the room of the plot that they do not have. */
const isWide = (/** @type {string} */ type) => type === "string" || type === "table";

/**
 * @param {string} title
 * @param {...Children} content
 */
export function section(title, ...content) {
  return h("section.group", { key: title, "aria-label": title }, h("h3.caption", {}, title), ...content);
}

/**
 * A field for a value, which is written as in Lua but for the quotes around a string.
 * @param {Entry} entry
 * @param {(text: string) => unknown} write
 */
export function valueField({ key, type, text }, write) {
  if (type === "boolean") {
    const checked = text === "true";
    const box = h("input", { type: "checkbox", "aria-label": key, checked, onchange: () => write(String(!checked)) });
    return h("label.flag", {}, box, text);
  }
  return textField(text, write, { "aria-label": key, is: { wide: isWide(type) }, title: text });
}

/**
 * @param {string} key
 * @param {number} now
 */
function plot(key, now) {
  const samples = state.samples.filter(
    ({ time, values }) => time > now - PLOT.seconds && time <= now && values.has(key),
  );
  if (samples.length < 2) return null;
  const values = samples.map((sample) => sample.values.get(key) ?? 0);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const points = samples.map(({ time }, index) => {
    const x = fraction(time, samples[0].time, now) * PLOT.width;
    return `${x.toFixed(1)} ${(PLOT.height - 2 - fraction(values[index], low, high) * (PLOT.height - 4)).toFixed(1)}`;
  });
  const line = `M${points.join("L")}`;
  const label = `${key} went between ${brief(low)} and ${brief(high)} since ${clock(samples[0].time)}`;
  return [
    h(
      "svg.plot",
      { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, preserveAspectRatio: "none", role: "img", "aria-label": label },
      h("path.area", { d: `${line}V${PLOT.height}H0z` }),
      h("path.line", { d: line }),
    ),
    h("span.extent", {}, h("span", {}, brief(high)), h("span", {}, brief(low))),
  ];
}

/**
 * @param {Entry} entry
 * @param {string} agent
 * @param {Frame} frame
 */
function memoryRow(entry, agent, frame) {
  const { key } = entry;
  const stops = frame.stops.some((stop) => stop.agent === agent && stop.key === key);
  const toggle = () => command("stop", { stop: { agent, key }, on: !stops });
  const isHandle = entry.type === "agent" && entry.text !== "nil";
  return h(
    "div.entry",
    { key },
    h("span.key", { title: `${key}: ${entry.type}` }, key),
    valueField(entry, (text) => command("write", { agent, key, text })),
    !isWide(entry.type) && h("span.trend", {}, isHandle ? ["go to ", agentLink(entry.text)] : plot(key, frame.time)),
    iconButton("stop", `Pause when ${key} changes`, toggle, { "aria-pressed": stops }),
  );
}

/** @param {string} agent */
function sendForm(agent) {
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const form = new FormData(/** @type {HTMLFormElement} */ (event.target));
    command("send", { agent, name: form.get("message"), text: form.get("data") });
  };
  return h(
    "form.send",
    { onsubmit },
    h("input.value", { name: "message", placeholder: "message", "aria-label": "Message", required: true }),
    h("input.value", { name: "data", placeholder: "data, such as { damage = 3 }", "aria-label": "Data" }),
    h("button", {}, "Send"),
  );
}

/**
 * @param {Subject} shown
 * @param {Frame} frame
 */
export function memoryTab({ agent, brain }, frame) {
  const ofBehaviours = Object.entries(agent.data).map(([id, entries]) => {
    const rows = entries.map(({ key, text }) =>
      h("div.entry", { key }, h("span.key", {}, key), h("code.reading", { title: text }, text)),
    );
    return section(`Data of ${brain.behaviours[Number(id)]?.label}`, rows);
  });
  const shared = frame.shared.map((entry) => {
    const field = valueField(entry, (text) => command("write", { key: entry.key, text }));
    return h("div.entry", { key: entry.key }, h("span.key", {}, entry.key), field);
  });
  const waiting = agent.mail.map(({ name, sender, data, due }) => {
    const from = sender ? [" from ", agentLink(sender)] : [];
    return h("li", {}, h("time", {}, `due ${clock(due)}`), h("b", {}, name), from, data && h("code", {}, data));
  });
  const heard = state.changes
    .filter((change) => change.what === "message" && change.tick <= frame.tick)
    .slice(-6)
    .reverse()
    .map(({ time, label, cause }) => h("li", {}, h("time", {}, clock(time)), h("b", {}, label), cause));
  const claims = agent.claims.map(({ holder, held }) =>
    holder === agent.id ? h("li", {}, "Holds ", agentLink(held)) : h("li", {}, "Held by ", agentLink(holder)),
  );
  const rows = agent.memory.map((entry) => memoryRow(entry, agent.id, frame));
  return [
    section("Memory", rows.length > 0 ? rows : h("p.hint", {}, "This brain declares no memory.")),
    ofBehaviours,
    shared.length > 0 && section("Shared by all", shared),
    section("Mail", h("ul.plain", {}, waiting, heard), sendForm(agent.id)),
    claims.length > 0 && section("Claims", h("ul.plain", {}, claims)),
  ];
}
