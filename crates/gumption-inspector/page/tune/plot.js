// A curve with its handles and the agent's live input.

import { h } from "../dom.js";
import { brief, clamp, fraction } from "../format.js";
import { handlesOf, heightAt, withPoint } from "./curves.js";

/** @import { Consideration, Curve, Reading } from "../protocol.js" */
/** @import { Handle } from "./curves.js" */

const AREA = { left: 22, top: 10, width: 250, height: 120 };
const SIZE = { width: 284, height: 150 };
const SAMPLES = 125;

/** @param {number} x */
const across = (x) => AREA.left + x * AREA.width;
/** @param {number} y */
const up = (y) => AREA.top + (1 - y) * AREA.height;

/** @type {Handle | null} As it was when it was grabbed, so that rounding does not add up along a drag. */
let grabbed = null;

/** @param {MouseEvent} event */
function pointOf(event) {
  const box = /** @type {Element} */ (event.currentTarget).closest("svg")?.getBoundingClientRect();
  if (!box) return [0, 0];
  const zoom = SIZE.width / box.width;
  const [x, y] = [(event.clientX - box.left) * zoom - AREA.left, (event.clientY - box.top) * zoom - AREA.top];
  return [clamp(x / AREA.width), clamp(1 - y / AREA.height)];
}

/**
 * @param {Curve} curve
 * @param {Handle} handle
 * @param {number} index
 * @param {(curve: Curve) => void} change
 */
function handleView(curve, handle, index, change) {
  const remove = () => curve.points.length > 2 && change({ ...curve, points: curve.points.toSpliced(index, 1) });
  return h("circle.grip", {
    key: handle.name,
    cx: across(handle.x),
    cy: up(handle.y),
    r: 5.5,
    tabindex: 0,
    role: "slider",
    "aria-label": handle.name,
    "aria-valuenow": handle.x,
    "aria-valuetext": `${brief(handle.x)}, ${brief(handle.y)}`,
    onpointerdown(event) {
      event.currentTarget.setPointerCapture(event.pointerId);
      grabbed = handle;
    },
    onpointermove(event) {
      const [x, y] = pointOf(event);
      if (grabbed) change(grabbed.moveTo(x, y));
    },
    onlostpointercapture: () => (grabbed = null),
    ondblclick(event) {
      event.stopPropagation();
      remove();
    },
    onkeydown(event) {
      const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
      const [x, y] = (move ?? [0, 0]).map((each) => each * (event.shiftKey ? 0.1 : 0.01));
      if (move) change(handle.moveTo(clamp(handle.x + x), clamp(handle.y + y)));
      else if (event.key === "Delete") remove();
      else if (event.key === "Enter" && index + 1 < curve.points.length) {
        const between = (handle.x + curve.points[index + 1][0]) / 2;
        change(withPoint(curve, between, heightAt(curve, between)));
      } else return;
      event.preventDefault();
    },
  });
}

/**
 * @param {Consideration} consideration
 * @param {Reading | undefined} reading
 * @param {(curve: Curve) => void} change
 */
export function curvePlot({ curve, range }, reading, change) {
  const inputs = Array.from({ length: SAMPLES + 1 }, (_, index) => index / SAMPLES);
  const line = `M${inputs.map((x) => `${across(x).toFixed(1)} ${up(heightAt(curve, x)).toFixed(1)}`).join("L")}`;
  const rules = [0, 0.25, 0.5, 0.75, 1].map(
    (at) => `M${across(at)} ${up(0)}V${up(1)}M${across(0)} ${up(at)}H${across(1)}`,
  );
  const input = typeof reading?.input === "number" ? fraction(reading.input, range[0], range[1]) : null;
  /** @param {MouseEvent} event */
  const ondblclick = (event) => {
    const [x, y] = pointOf(event);
    if (curve.kind === "points") change(withPoint(curve, x, y));
  };
  return h(
    "svg.curve",
    { viewBox: `0 0 ${SIZE.width} ${SIZE.height}`, ondblclick },
    h("path.rules", { d: rules.join("") }),
    [0, 1].map((y) => h("text.y", { x: AREA.left - 10, y: up(y) + 3 }, y)),
    [0, 0.5, 1].map((x) => h("text.x", { x: across(x), y: up(0) + 17 }, brief(range[0] + x * (range[1] - range[0])))),
    h("path.area", { d: `${line}V${up(0)}H${across(0)}z` }),
    h("path.line", { d: line }),
    input !== null && h("path.needle", { d: `M${across(input)} ${up(0)}V${up(heightAt(curve, input))}H${across(0)}` }),
    input !== null && h("circle.reading", { cx: across(input), cy: up(heightAt(curve, input)), r: 4 }),
    handlesOf(curve).map((handle, index) => handleView(curve, handle, index, change)),
  );
}
