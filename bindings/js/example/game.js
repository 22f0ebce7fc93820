// Night shift: the game draws, and moves the thief. brains/guard.lua does the rest.

import { createWorld, vector } from "gumption";

/** @import { Point } from "gumption" */

const MAP = [
  "###################",
  "#T..o..#....o.....#",
  "#......#..........#",
  "#..##.....##..G...#",
  "#..##.....##......#",
  "#......#.......##.#",
  "####.###...o...##o#",
  "#......#..........#",
  "#..G.......##..G..#",
  "#o.....#...##....o#",
  "###################",
];
const [CELL, DT, THIEF_SPEED] = [40, 1 / 60, 4];

/** @type {(selector: string) => any} */
const find = (selector) => document.querySelector(selector);
/** @type {CanvasRenderingContext2D} */
const pen = find("canvas").getContext("2d");
const placesOf = (/** @type {string} */ mark) =>
  MAP.flatMap((row, y) => [...row].flatMap((cell, x) => (cell === mark ? [vector(x, y)] : [])));

const world = await createWorld({ files: { "guard.lua": await (await fetch("brains/guard.lua")).text() } });
world.loadScript("guard.lua");
world.setGrid({
  width: MAP[0].length,
  height: MAP.length,
  cells: [...MAP.join("")].map((cell) => (cell === "#" ? 0 : 1)),
});
const thief = world.spawn("thief", { position: placesOf("T")[0] });
const guards = placesOf("G").map((position) => world.spawn("guard", { position }));
const start = world.createSnapshot();
find("a").href = await world.startInspector();

let coins = placesOf("o");
/** @type {string | null} */
let ending = null;
const pressed = new Set();
addEventListener("keyup", ({ key }) => pressed.delete(key));
addEventListener("keydown", (event) => {
  if (event.key.startsWith("Arrow")) event.preventDefault();
  pressed.add(event.key);
  if (event.key !== "Enter" || !ending) return;
  world.restore(start);
  [coins, ending] = [placesOf("o"), null];
});

function step() {
  const place = world.get(thief, "position");
  const dx = Number(pressed.has("ArrowRight")) - Number(pressed.has("ArrowLeft"));
  const dy = Number(pressed.has("ArrowDown")) - Number(pressed.has("ArrowUp"));
  const stride = (THIEF_SPEED * DT) / (Math.hypot(dx, dy) || 1);
  if (world.locate({ x: place.x + dx * 0.35, y: place.y })) place.x += dx * stride;
  if (world.locate({ x: place.x, y: place.y + dy * 0.35 })) place.y += dy * stride;
  world.set(thief, "position", place);

  const taken = coins.find(({ x, y }) => Math.hypot(x - place.x, y - place.y) < 0.5);
  if (taken) world.noise(taken, 10, "clink");
  coins = coins.filter((coin) => coin !== taken);
  if (coins.length === 0) ending = "You got away!";

  world.tick(DT);
  for (const { kind, name } of world.drainCommands()) if (kind === "start" && name === "arrest") ending = "Caught!";
  for (const { text } of world.drainLogs()) console.log(text);
}

/** @type {(color: string, place: Point, radius: number) => void} */
function disc(color, { x, y }, radius) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

/** @type {(color: string, place: Point, heading: number) => void} */
function cone(color, { x, y }, heading) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.moveTo(x, y);
  for (let angle = heading - 0.7; angle < heading + 0.7; angle += 0.02) {
    const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
    let reach = 0;
    while (reach < 4 && MAP[Math.round(y + dy * reach)][Math.round(x + dx * reach)] !== "#") reach += 0.05;
    pen.lineTo(x + dx * reach, y + dy * reach);
  }
  pen.fill();
}

function draw() {
  pen.setTransform(CELL, 0, 0, CELL, CELL / 2, CELL / 2);
  pen.fillStyle = "#1a1d26";
  pen.fillRect(-1, -1, MAP[0].length + 1, MAP.length + 1);
  const [places, headings] = [
    world.readColumn("guard", "position", new Float32Array(3 * guards.length)),
    world.readColumn("guard", "heading", new Float32Array(guards.length)),
  ];
  guards.forEach((guard, row) => {
    const place = { x: places[3 * row], y: places[3 * row + 1] };
    const color = world.active(guard).includes("patrol") ? "#66b3ff" : "#ff7b7f";
    cone(`${color}30`, place, headings[row]);
    disc(color, place, 0.3);
  });
  pen.fillStyle = "#59627a";
  for (const { x, y } of placesOf("#")) pen.fillRect(x - 0.5, y - 0.5, 1, 1);
  for (const coin of coins) disc("#f5d04c", coin, 0.16);
  disc("#62d189", world.get(thief, "position"), 0.3);
  find("[role=status]").textContent = ending ? `${ending} Press Enter to play again.` : `${coins.length} coins to go`;
}

let [owed, before] = [0, performance.now()];
function frame(/** @type {number} */ now) {
  owed += Math.min((now - before) / 1000, 0.1) * world.updateInspector();
  before = now;
  for (; owed >= DT; owed -= DT) if (!ending && world.updateInspector() > 0) step();
  draw();
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
