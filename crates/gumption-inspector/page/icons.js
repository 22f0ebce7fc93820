// Line drawings on a 24 × 24 square, shared by the page and the world's canvas.

import { h } from "./dom.js";

/**
 * @param {number} x
 * @param {number} y
 * @param {number} r
 */
const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const shoulders = "M5 20.5q0-6 7-6t7 6";

/**
 * What a `look` or a tool may name, each with the colour it has by default.
 * @type {Record<string, [path: string, color?: string]>}
 */
export const pictures = {
  person: [ring(12, 8, 3.6) + shoulders],
  guard: ["M6 20v-9a6 6 0 0 1 12 0v9l-4-2v-5h2M6 20l4-2v-5H8M12 5V2.5M12 10v3", "blue"],
  raider: ["M6.5 14a5.5 6 0 0 1 11 0zM7 11Q3 10 3.5 5M17 11q4-1 3.5-6M8 14v3l4 4 4-4v-3M12 14v2.5", "red"],
  archer: ["M6 4q15-1 14 14zM4 20L19 5M4 16.5V20h3.5", "green"],
  thief: ["M3 9q9-3 18 0 0 7-5 7-2.5 0-4-2-1.5 2-4 2-5 0-5-7zM7 11.5l2.5.5M17 11.5l-2.5.5", "purple"],
  librarian: [`${ring(7, 14, 3.5)}${ring(17, 14, 3.5)}M10.5 13.5q1.5-1 3 0M3.5 13L6 6h2M20.5 13L18 6h-2`],
  settler: [`M5 8h14M8 8q0-4.5 4-4.5T16 8M8.5 8.5a3.5 3.8 0 0 0 7 0${shoulders}`],
  dog: ["M3 7l3 4h8l2-6 2 2 3 1.5V11l-3 1-1 3v5M6 11v9M6 16h11", "brown"],
  food: ["M12 8C7 5 4 9 4.5 13S8 22 12 20c4 2 7-3 7.5-7S17 5 12 8zM12 8q0-4 3-5", "red"],
  water: ["M12 3c3 4 6.5 7.5 6.5 11.5a6.5 6.5 0 0 1-13 0C5.5 10.5 9 7 12 3zM9 15q.4 2.3 2.5 2.7", "blue"],
  coffee: ["M4.5 10h12v6q0 4-4 4h-4q-4 0-4-4zM16.5 11.5H18a2.5 2.5 0 0 1 0 5h-1.5M8.5 4v3M12.5 4v3", "brown"],
  fridge: ["M8 2.5h8q2 0 2 2v15q0 2-2 2H8q-2 0-2-2v-15q0-2 2-2zM6 10h12M9 5.5V7M9 13v3", "orange"],
  sink: ["M3 13h18q0 7-7 7h-4q-7 0-7-7zM9 13V7a3.25 3.25 0 0 1 6.5 0v1.5M6 10.5V13", "blue"],
  bed: [`M3 6v13M3 16h18v3M21 16v-3q0-3-3-3h-7v6${ring(7, 12, 1.5)}`, "purple"],
  wall: ["M3 5h18v14H3zM3 9.7h18M3 14.3h18M12 5v4.7M7.5 9.7v4.6M16.5 9.7v4.6M12 14.3V19", "gray"],
  door: ["M6 21V9a6 6 0 0 1 12 0v12M4 21h16M14.5 13v1.5", "brown"],
  door_open: ["M3 20h3V4h12v16h3M6 4l7 2.5v15L6 20M10.5 13v1", "brown"],
  ladder: ["M7.5 3v18M16.5 3v18M7.5 7h9M7.5 12h9M7.5 17h9", "orange"],
  gold: ["M2.5 19l1.5-6h6l1.5 6zM12.5 19l1.5-6h6l1.5 6zM7.5 12.5L9 7h6l1.5 5.5M12 2.5v1.5", "yellow"],
  book: ["M12 7Q8 4 3 5.5v13Q8 17 12 20q4-3 9-1.5v-13Q16 4 12 7zM12 7v13", "green"],
  shelf: ["M4 3h16v18H4zM4 12h16M8 6.5V12M11 6.5V12M14 7l2 5M8 21l2-5M13 15.5V21M16 15.5V21", "brown"],
  lamp: ["M9 3h6l3.5 9h-13zM12 12v9M8 21h8", "yellow"],
  key: [`${ring(7.5, 16, 4)}M10.5 13L20 3.5M17 6.5l3 3M14 9.5l2 2`, "yellow"],
  chest: ["M3.5 19v-9q0-4 4-4h9q4 0 4 4v9zM3.5 12H10M14 12h6.5M10 10.5h4v4h-4z", "orange"],
  desk: ["M2.5 7h19M4.5 7v12M19.5 7v12M13 7v9h6.5M13 11.5h6.5", "brown"],
  chair: ["M7 3v18M7 14h10.5v7M7 10.5h7V14", "pink"],
  workbench: ["M3 13h18M5.5 13v8M18.5 13v8M5.5 17.5h13M6 7.5h8M14 4.5h3.5V10H14z", "orange"],
  tree: ["M12 2.5L17 9h-2l4.5 8h-15L9 9H7zM12 17v4.5", "green"],
  rock: ["M3 19l2-8 6-5 7 3 3 10zM11 6l1 7 6-4M12 13l-3 6", "gray"],
  bush: ["M6 19a4 4 0 0 1-.5-7.5 6.5 6.5 0 0 1 13 0A4 4 0 0 1 18 19zM9 13v.1M14 10.5v.1M15 15v.1", "green"],
  fire: ["M12 2.5c1 5 6.5 7 6.5 12a6.5 6.5 0 0 1-13 0q0-3 2.5-5 .5 2.5 2 3-1-6 2-10z", "orange"],
  house: ["M3 11.5L12 4l9 7.5M5.5 10v10h13V10M10 20v-6h4v6", "brown"],
  well: ["M4 8l8-5 8 5M6.5 7v7M17.5 7v7M4.5 14h15v7h-15zM12 7v4", "blue"],
  sword: ["M20 4v4L10 17l-3-3 9-10zM5 12l7 7M8.5 15.5L4 20", "gray"],
  shield: ["M12 3l7.5 2.5v6q0 6.5-7.5 9.5-7.5-3-7.5-9.5v-6z", "blue"],
  flag: ["M6 21V4h13l-3 4.5 3 4.5H6", "red"],
  target: [`${ring(12, 12, 6.5)}M12 2.5v5M12 16.5v5M2.5 12h5M16.5 12h5`, "red"],
  star: ["M12 3l2.8 6 6.2.7-4.6 4.4 1.2 6.4-5.6-3.2-5.6 3.2 1.2-6.4L3 9.7 9.2 9z", "yellow"],
  heart: ["M12 20C5 15 3 12 3.5 8.5 4.5 4 10 4 12 8c2-4 7.5-4 8.5.5C21 12 19 15 12 20z", "pink"],
  noise: ["M3.5 9.5H7L12 5v14l-5-4.5H3.5zM15.5 9q2 3 0 6M18.5 6q4 6 0 12", "orange"],
  eye: [`M2.5 12Q12 0 21.5 12 12 24 2.5 12z${ring(12, 12, 2.5)}`, "teal"],
  clue: [`${ring(10.5, 10.5, 6.5)}M15.5 15.5L20.5 20.5`, "purple"],
  chat: ["M6 4.5h12q2.5 0 2.5 2.5v7q0 2.5-2.5 2.5h-7L6.5 20.5v-4q-3 0-3-2.5V7q0-2.5 2.5-2.5z", "teal"],
  sleep: ["M19.5 14.5A8 8 0 1 1 9.5 4.5a7 7 0 0 0 10 10z", "purple"],
  erase: ["M3.5 15L14 4.5l6.5 6.5-9 9h-3zM8.5 10l6.5 6.5M11.5 20H20", "pink"],
  circle: [ring(12, 12, 6.5)],
  square: ["M6 6h12v12H6z"],
  diamond: ["M12 4l8 8-8 8-8-8z"],
  triangle: ["M12 5l8 13.5H4z"],
};

/** @type {Record<string, string>} */
const controls = {
  play: "M7.5 4.5l12 7.5-12 7.5z",
  pause: "M8.5 5v14M15.5 5v14",
  forward: "M6 5.5l9 6.5-9 6.5zM18.5 5.5v13",
  back: "M18 5.5L9 12l9 6.5zM5.5 5.5v13",
  restart: "M4.5 12a7.5 7.5 0 1 0 2.5-5.6L4.5 9M4.5 4v5h5",
  random: "M7 4h10q3 0 3 3v10q0 3-3 3H7q-3 0-3-3V7q0-3 3-3zM8.5 8.5v.1M12 12v.1M15.5 15.5v.1",
  invert: "M8 19V5M4.5 8.5L8 5l3.5 3.5M16 5v14M12.5 15.5L16 19l3.5-3.5",
  optional: `${ring(12, 12, 8.5)}M8.5 12.5l2.5 2.5 4.5-5.5`,
  undo: "M8.5 5L4 9.5 8.5 14M4 9.5h10a5 5 0 0 1 0 10h-3",
  redo: "M15.5 5L20 9.5 15.5 14M20 9.5H10a5 5 0 0 0 0 10h3",
  up: "M6 14.5l6-6 6 6",
  down: "M6 9.5l6 6 6-6",
  bin: "M4.5 7h15M9.5 7V4h5v3M6.5 7l1 13h9l1-13",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  paste: "M9 5H5.5v16h13V5H15M9 3h6v4H9z",
  duplicate: "M9 9h11v11H9zM5 15H4V4h11v1M14.5 12v5M12 14.5h5",
  wrap: "M8 4H4v16h4M16 4h4v16h-4M9.5 9.5h5v5h-5z",
  unwrap: "M6 4H3v4M3 16v4h3M18 4h3v4M21 16v4h-3M8.5 8.5h7v7h-7z",
  code: "M8.5 7L3.5 12l5 5M15.5 7l5 5-5 5",
  shared: "M10 14l4-4M8.5 11L6 13.5a3.2 3.2 0 0 0 4.5 4.5l2.5-2.5M15.5 13l2.5-2.5A3.2 3.2 0 0 0 13.5 6L11 8.5",
  behaviour: "M6.5 6h11q2.5 0 2.5 2.5v7q0 2.5-2.5 2.5h-11Q4 18 4 15.5v-7Q4 6 6.5 6z",
  pointer: "M5.5 3.5l14 8-6.5 2-3 6.5z",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  widen: "M3 12h18M7 8l-4 4 4 4M17 8l4 4-4 4",
  close: "M6 6l12 12M18 6L6 18",
  theme: `${ring(12, 12, 8)}M12 4v16M12 8.5l4.5-3M12 13l7.3-4.5M12 17.5l8-5`,
  help: `${ring(12, 12, 9)}M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2q-1.2.6-1.2 1.8M12 16.8v.1`,
  stop: `${ring(12, 12, 8.5)}M10 9v6M14 9v6`,
  warning: "M12 4l9.5 16h-19zM12 10v4.5M12 17.2v.1",
  reload: "M19.5 12a7.5 7.5 0 1 1-2.5-5.6L19.5 9M19.5 4v5h-5",
  log: "M5 7l5 5-5 5M12.5 17H19",
  chevron: "M9.5 6l6 6-6 6",
  machine: `${ring(6, 8, 3)}${ring(18, 16, 3)}M11 6q6 0 7 4.5M13 18q-6 0-7-4.5`,
  layers: "M12 4l9 4.5-9 4.5-9-4.5zM3 12.5l9 4.5 9-4.5M3 16.5l9 4.5 9-4.5",
  actions: "M4 6h9M9 12h11M4 18h13",
  utility: "M4 4v16M8 7h12M8 12h8M8 17h4",
  planner: `${ring(5.5, 18, 2)}M7.5 18h8a3 3 0 0 0 0-6h-7a3 3 0 0 1 0-6H20M17 3l3 3-3 3`,
  branches: "M4 5h9M7 5v13h4M7 11.5h4M14 11.5h6M14 18h6",
  sequence: "M4 12h15M14 6.5l5.5 5.5-5.5 5.5",
  selector: "M8 8.5a4 4 0 1 1 6 3.5q-2 1-2 3M12 19v.1",
  parallel: "M4 8h15M16 5l3 3-3 3M4 16h15M16 13l3 3-3 3",
  check: "M5 12.5l4.5 4.5L19 7",
  wait: `${ring(12, 12, 8.5)}M12 7v5l3.5 2`,
  act: "M13.5 3L5 13.5h6L10.5 21 19 10.5h-6z",
  set: "M6 9h12M6 15h12",
  step: "M17 4.5q-4-1-4.5 3l-1 9q-.5 4-4.5 3M8 10.5h8",
  dot: ring(12, 12, 3),
};

/** @type {Record<string, string>} */
const aliases = {
  loop: "reload",
  retry: "reload",
  round_robin: "reload",
  move_to: "flag",
  follow: "flag",
  flee: "flag",
  wander: "flag",
  flock: "flag",
  seek: "clue",
  pick: "target",
  script: "code",
  use_up: "erase",
  send: "chat",
  wait_for: "wait",
  wait_until: "wait",
  queue: "actions",
  look_at: "eye",
};

/** @param {string} name */
export function iconPath(name) {
  const known = Object.hasOwn(aliases, name) ? aliases[name] : name;
  if (Object.hasOwn(pictures, known)) return pictures[known][0];
  return Object.hasOwn(controls, known) ? controls[known] : controls.dot;
}

/** @param {string} name */
export const iconColor = (name) => (Object.hasOwn(pictures, name) ? pictures[name][1] : undefined);

/** @param {string} name */
export function icon(name) {
  return h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: iconPath(name) }));
}

/**
 * A button that shows only an icon.
 * @param {string} name
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {import("./dom.js").Props} [props]
 */
export function iconButton(name, label, onclick, props = {}) {
  return h("button.bare", { "aria-label": label, title: label, onclick, ...props }, icon(name));
}
