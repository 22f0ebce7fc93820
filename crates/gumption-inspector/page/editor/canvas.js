// The canvas: panning, zooming, dragging, and its keys.

import { h } from "../dom.js";
import { clamp } from "../format.js";
import { iconButton } from "../icons.js";
import { changed, set } from "../state.js";
import * as actions from "./actions.js";
import { cardsView } from "./cards.js";
import { CARD, layout } from "./layout.js";
import { containersOf, editor, selectedCard } from "./model.js";

/** @import { CardBox } from "./layout.js" */
/** @import { Address, Card } from "./model.js" */

const MARGIN = 36;
const EDGE = 28;
const CLICK_SLACK = 5;
/** A brain opens no smaller than this, though it may then not fit. */
const SMALLEST_FIRST_ZOOM = 0.7;
const SMALLEST_LEGIBLE_ZOOM = 0.25;
const SMALLEST_ZOOM = 0.01;

const view = { x: MARGIN, y: MARGIN, zoom: 1 };

/** @typedef {{ from: number[], point: number[], card: Card | undefined, isPort: boolean, hasMoved: boolean }} Drag */

/** @type {Drag | null} */
let drag = null;

const element = () => /** @type {HTMLElement | null} */ (document.querySelector(".canvas"));

/** `patch` leaves these styles alone, since no view gives any. */
function placeSheet() {
  const [canvas, sheet] = [element(), /** @type {HTMLElement | null} */ (document.querySelector(".sheet"))];
  if (!canvas || !sheet) return;
  canvas.style.backgroundPosition = `${view.x}px ${view.y}px`;
  Object.assign(sheet.style, { translate: `${view.x}px ${view.y}px`, scale: view.zoom });
  sheet.toggleAttribute("data-far", view.zoom < SMALLEST_LEGIBLE_ZOOM);
}

/**
 * Only the sheet moves, so nothing else is drawn again and the game is not asked.
 * @param {Partial<typeof view>} to
 */
function moveView(to) {
  Object.assign(view, to);
  placeSheet();
}

/** @param {boolean} [isFirst] The brain has just opened: it stays legible, and has room to grow to the right. */
function fitAll(isFirst) {
  const least = isFirst ? SMALLEST_FIRST_ZOOM : SMALLEST_ZOOM;
  const [{ clientWidth = 0, clientHeight = 0 }, { width, height, boxes }] = [element() ?? {}, layout()];
  view.zoom = clamp(Math.min((clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height), least, 1);
  const middle = isFirst && height * view.zoom > clientHeight ? ([...boxes.values()][0]?.y ?? 0) : height / 2;
  moveView({ x: isFirst ? MARGIN : (clientWidth - width * view.zoom) / 2, y: clientHeight / 2 - middle * view.zoom });
}

/** @type {{ brain: unknown, key: unknown }} What was last brought into view. */
let revealed = { brain: null, key: null };

export function keepSelectedInView() {
  const [canvas, card] = [element(), selectedCard()];
  const box = card && layout().boxes.get(card);
  if (!canvas || !card || !box) return;
  const now = { brain: editor.outline?.brain, key: `${card.key} ${box.x} ${box.y} ${canvas.clientHeight}` };
  if (now.brain !== revealed.brain) fitAll(true);
  else if (now.key !== revealed.key && !drag) {
    const [left, top] = [view.x + box.x * view.zoom, view.y + box.y * view.zoom];
    view.x += clamp(left, MARGIN, canvas.clientWidth - MARGIN - CARD.width * view.zoom) - left;
    const lowest = canvas.clientHeight - MARGIN - box.height * view.zoom;
    const isFar = top < -CARD.head * 2 || top > canvas.clientHeight + CARD.head;
    view.y += (isFar ? (MARGIN + lowest) / 2 : clamp(top, MARGIN, lowest)) - top;
  }
  placeSheet();
  revealed = now;
}

/**
 * @param {number} factor
 * @param {number[]} [about] A point of the canvas.
 */
function zoomBy(factor, [x, y] = [(element()?.clientWidth ?? 0) / 2, (element()?.clientHeight ?? 0) / 2]) {
  const change = clamp(view.zoom * factor, SMALLEST_ZOOM, 2) / view.zoom;
  moveView({ zoom: view.zoom * change, x: x - (x - view.x) * change, y: y - (y - view.y) * change });
}

/** @param {MouseEvent} event */
function pointOf({ clientX, clientY }) {
  const { left = 0, top = 0 } = element()?.getBoundingClientRect() ?? {};
  return [clientX - left, clientY - top];
}

/** @param {number[]} point */
const inLayout = ([x, y]) => [(x - view.x) / view.zoom, (y - view.y) / view.zoom];

/** @type {(inner: Address, outer: Address) => boolean} */
const isWithin = (inner, outer) => outer.every((step, index) => inner[index] === step);

/**
 * What letting go now would do.
 * @returns {{ box: CardBox, side: string, to?: ReturnType<typeof actions.placeIn> } | undefined}
 */
function dropTarget() {
  if (!drag?.card || !drag.hasMoved) return;
  const { card, isPort, point } = drag;
  const [x, y] = inLayout(point);
  const box = [...layout().boxes.values()].find(
    (one) => x >= one.x - 8 && x <= one.x + CARD.width && y >= one.y - 6 && y <= one.y + one.height + 6,
  );
  if (!box) return;
  if (isPort) return box.card.parent === card.parent ? { box, side: "inside" } : undefined;
  const { address, parent } = box.card;
  if (isWithin(address, card.address)) return;
  const [index, down] = [address.at(-1), (y - box.y) / box.height];
  const isListed = parent && typeof index === "number" && containersOf(parent).some(({ form }) => form === "list");
  const place =
    isListed && containersOf(box.card).length === 0 ? undefined : actions.placeIn(box.card, card.name ?? "state");
  // A sequence cannot be made around what the card is leaving.
  const inside = place?.joins && isWithin(card.address, place.at) ? undefined : place;
  const edge = inside ? 0.25 : 0.5;
  if (isListed && down < edge) return { box, side: "before", to: { at: address } };
  if (isListed && down >= 1 - edge) return { box, side: "after", to: { at: address.with(-1, index + 1) } };
  return inside && { box, side: "inside", to: inside };
}

/**
 * Pans for as long as a card is dragged near an edge, so that it can reach what is out of view.
 * @param {Drag} own
 */
function panAtEdges(own) {
  const canvas = element();
  if (drag !== own || !canvas) return;
  const [x, y] = [canvas.clientWidth, canvas.clientHeight].map(
    (size, axis) => clamp(clamp(own.point[axis], EDGE, size - EDGE) - own.point[axis], -EDGE, EDGE) / 2,
  );
  if (own.hasMoved && (x !== 0 || y !== 0)) {
    moveView({ x: view.x + x, y: view.y + y });
    changed();
  }
  requestAnimationFrame(() => panAtEdges(own));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const card = selectedCard();
  if (!card || !(/** @type {Element} */ (event.target).matches(".behaviour"))) return;
  const column = [...layout().boxes.values()]
    .filter(({ x }) => x === layout().boxes.get(card)?.x)
    .map((box) => box.card);
  const siblings = card.parent && card.parent.children.length > 1 ? card.parent.children : column;
  const go = (/** @type {Card | null | undefined} */ next) => () => next && actions.select(next.address);
  const next = (/** @type {number} */ way) =>
    siblings[siblings.indexOf(card) + way] ?? column[column.indexOf(card) + way];
  /** @type {Record<string, () => unknown>} */
  const keys = {
    arrowup: go(next(-1)),
    arrowdown: go(next(1)),
    arrowleft: go(card.parent),
    arrowright: go(card.children[0]),
    "alt arrowup": () => actions.shift(-1),
    "alt arrowdown": () => actions.shift(1),
    enter: () => /** @type {HTMLElement | null} */ (document.querySelector(".form .scroll input"))?.focus(),
    escape: () => ((drag = null), set({ toast: null })),
    a: actions.offerAdding,
    w: actions.offerWrapping,
    u: actions.unwrap,
    t: actions.offerTransition,
    f: () => actions.toggleFold(),
    f2: actions.focusName,
    delete: actions.remove,
    backspace: actions.remove,
    "ctrl c": actions.copy,
    "ctrl x": () => (actions.copy(), actions.remove()),
    "ctrl d": actions.duplicate,
    "+": () => zoomBy(1.25),
    "=": () => zoomBy(1.25),
    "-": () => zoomBy(0.8),
    0: () => fitAll(),
  };
  const act =
    keys[`${event.ctrlKey || event.metaKey ? "ctrl " : ""}${event.altKey ? "alt " : ""}${event.key.toLowerCase()}`];
  if (!act) return;
  event.preventDefault();
  act();
}

/** @type {import("../dom.js").Handlers} */
const handlers = {
  onpointerdown(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    if (target.closest(".floating, .fold")) return;
    const key = event.button === 0 && target.closest(".behaviour")?.getAttribute("data-key");
    const [card, point] = [editor.cards.get(key || ""), pointOf(event)];
    drag = { from: point, point, card, isPort: target.matches(".port"), hasMoved: false };
    event.currentTarget.setPointerCapture(event.pointerId);
    if (!card) return;
    actions.select(card.address);
    panAtEdges(drag);
  },
  onpointermove(event) {
    if (!drag) return;
    const [before, point] = [drag.point, pointOf(event)];
    drag.hasMoved ||= Math.hypot(point[0] - drag.from[0], point[1] - drag.from[1]) > CLICK_SLACK;
    drag.point = point;
    if (drag.card) changed();
    else moveView({ x: view.x + point[0] - before[0], y: view.y + point[1] - before[1] });
  },
  onpointerup() {
    const target = dropTarget();
    drag = null;
    if (target) target.to ? actions.moveTo(target.to) : actions.connectTo(target.box.card);
    else actions.select(editor.selected);
  },
  onpointercancel: () => (drag = null),
  onwheel(event) {
    event.preventDefault();
    zoomBy(Math.exp(-clamp(event.deltaY, -100, 100) / 500), pointOf(event));
  },
  onkeydown: onKey,
};

addEventListener("paste", (event) => {
  if (document.activeElement?.matches(".behaviour"))
    actions.paste(event.clipboardData?.getData("text/plain") || undefined);
});

function dragView() {
  const [target, box] = [dropTarget(), drag?.card && drag.hasMoved ? layout().boxes.get(drag.card) : undefined];
  if (!drag || !box) return null;
  const [x, y] = inLayout(drag.point);
  const style = (/** @type {CardBox} */ at) =>
    `translate: ${at.x}px ${at.y}px; width: ${CARD.width}px; height: ${at.height}px`;
  return [
    target && h(`div.drop.${target.side}`, { key: "drop", style: style(target.box) }),
    h(
      "svg.wires",
      { key: "drag" },
      h("path.way.selected", {
        d: `M${box.x + (drag.isPort ? 0 : CARD.width / 2)} ${box.y + box.height / 2}L${x} ${y}`,
      }),
    ),
  ];
}

export function canvasView() {
  return h(
    "div.canvas",
    handlers,
    h("div.sheet", {}, cardsView(), dragView()),
    editor.cards.size === 1 &&
      !editor.outline?.readOnly &&
      h("p.hint", {}, "This brain does nothing yet. Press Add, or A, to give it a behaviour."),
    h(
      "div.zoom.floating",
      {},
      iconButton("plus", "Larger", () => zoomBy(1.25)),
      iconButton("minus", "Smaller", () => zoomBy(0.8)),
      iconButton("fit", "Show the whole brain", () => fitAll()),
    ),
  );
}
