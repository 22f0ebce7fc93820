// Each curve's formula, for drawing, and the handles that shape it. Scores always come from the game.

import { clamp } from "../format.js";

/** @import { Curve } from "../protocol.js" */
/** @typedef {Record<string, number>} Values */
/** @typedef {{ name: string, x: number, y: number, moveTo: (x: number, y: number) => Curve }} Handle */

/**
 * @typedef {object} Shape
 * @property {Values} start The parameters of a curve that was just chosen.
 * @property {(p: Values, x: number) => number} y
 * @property {(p: Values) => [name: string, x: number, move: (x: number, y: number) => Values][]} handles
 *   Each lies on the curve.
 */

/** Enough digits to shape a curve, and few enough to read in the file. */
const tidy = (/** @type {number} */ value) => Number(value.toFixed(Math.abs(value) >= 10 ? 1 : 2)) + 0;

/**
 * The parabola through three heights at 0, ½ and 1.
 * @param {number[]} heights
 */
const parabola = ([left, middle, right]) => ({
  a: 2 * (left - 2 * middle + right),
  b: 4 * middle - 3 * left - right,
  c: left,
});

/** @type {Record<string, Shape>} */
const SHAPES = {
  linear: {
    start: { slope: 1, offset: 0 },
    y: (p, x) => p.slope * x + p.offset,
    handles({ slope, offset }) {
      // The ends of the part that is not clamped.
      const ends = slope === 0 ? [] : [0, 1].map((y) => clamp((y - offset) / slope)).sort((a, b) => a - b);
      const [left, right] = ends[1] - ends[0] > 0.01 ? ends : [0, 1];
      /** @type {(fixed: number, x: number, y: number) => Values} */
      const through = (fixed, x, y) => {
        const rise = (y - (slope * fixed + offset)) / (x - fixed);
        return { slope: rise, offset: y - rise * x };
      };
      return [
        ["start", left, (x, y) => through(right, Math.min(x, right - 0.02), y)],
        ["end", right, (x, y) => through(left, Math.max(x, left + 0.02), y)],
      ];
    },
  },
  quadratic: {
    start: { a: 1, b: 0, c: 0 },
    y: (p, x) => p.a * x * x + p.b * x + p.c,
    handles(p) {
      const heights = [0, 0.5, 1].map((x) => this.y(p, x));
      return ["start", "middle", "end"].map((name, index) => [
        name,
        index / 2,
        (_, y) => parabola(heights.with(index, y)),
      ]);
    },
  },
  exponential: {
    start: { rate: 3 },
    y: (p, x) => (p.rate === 0 ? x : Math.expm1(p.rate * x) / Math.expm1(p.rate)),
    handles: () => [["bend", 0.5, (_, y) => ({ rate: tidy(2 * Math.log(1 / clamp(y, 0.01, 0.99) - 1)) || 0.01 })]],
  },
  log: {
    start: { rate: 9 },
    y: (p, x) => (p.rate === 0 ? x : Math.log1p(p.rate * x) / Math.log1p(p.rate)),
    handles() {
      /** @type {(x: number, y: number) => Values} */
      const solve = (_, y) => {
        let [low, high] = [0.05, 10000];
        for (let round = 0; round < 40; round++) {
          const rate = Math.sqrt(low * high);
          if (this.y({ rate }, 0.5) < y) low = rate;
          else high = rate;
        }
        return { rate: low };
      };
      return [["bend", 0.5, solve]];
    },
  },
  logistic: {
    start: { steepness: 10, midpoint: 0.5 },
    y: (p, x) => 1 / (1 + Math.exp(-p.steepness * (x - p.midpoint))),
    handles({ steepness, midpoint }) {
      /** @type {(x: number, y: number) => Values} */
      const through = (x, y) => {
        const odds = Math.log(1 / clamp(y, 0.02, 0.98) - 1);
        return { steepness: clamp(-odds / (x - midpoint || 0.001), -100, 100) };
      };
      const away = (midpoint > 0.8 ? -1 : 1) * Math.min(0.3, Math.max(0.02, 2 / Math.abs(steepness)));
      return [
        ["midpoint", midpoint, (x) => ({ midpoint: x })],
        ["steepness", midpoint + away, through],
      ];
    },
  },
  bell: {
    start: { center: 0.5, width: 0.15 },
    y: (p, x) => Math.exp(-((x - p.center) ** 2) / (2 * p.width ** 2)),
    handles: ({ center, width }) => [
      ["center", center, (x) => ({ center: x })],
      [
        "width",
        center + (center + width > 1 ? -width : width),
        (x) => ({ width: Math.max(0.01, Math.abs(x - center)) }),
      ],
    ],
  },
  step: {
    start: { at: 0.5 },
    y: (p, x) => (x >= p.at ? 1 : 0),
    handles: ({ at }) => [["at", at, (x) => ({ at: x })]],
  },
};

export const KINDS = [...Object.keys(SHAPES), "points"];

/** @param {Curve} curve */
export const parametersOf = (curve) => ({ ...SHAPES[curve.kind]?.start, ...curve.parameters });

/**
 * @param {Curve} curve
 * @param {number} x
 */
export function heightAt(curve, x) {
  if (curve.kind !== "points") return clamp(SHAPES[curve.kind]?.y(parametersOf(curve), x) || 0);
  const after = curve.points.findIndex((point) => point[0] > x);
  if (after <= 0) return clamp(curve.points.at(after)?.[1] ?? 0);
  const [[x0, y0], [x1, y1]] = curve.points.slice(after - 1);
  return clamp(y0 + ((y1 - y0) * (x - x0)) / (x1 - x0));
}

/**
 * @param {Curve} curve
 * @param {Values} values
 * @returns {Curve}
 */
export const withParameters = (curve, values) => ({ ...curve, parameters: { ...curve.parameters, ...values } });

/**
 * A curve of another kind. Points trace the shape that they replace.
 * @param {Curve} curve
 * @param {string} kind
 * @returns {Curve}
 */
export function asKind(curve, kind) {
  if (kind !== "points") return { kind, parameters: SHAPES[kind].start, points: [] };
  return { kind, parameters: {}, points: [0, 0.25, 0.5, 0.75, 1].map((x) => [x, tidy(heightAt(curve, x))]) };
}

/**
 * @param {Curve} curve
 * @param {number} x
 * @param {number} y
 * @returns {Curve}
 */
export function withPoint(curve, x, y) {
  const others = curve.points.filter((point) => point[0] !== tidy(x));
  return { ...curve, points: [...others, [tidy(x), tidy(y)]].sort((a, b) => a[0] - b[0]) };
}

/**
 * @param {Curve} curve
 * @returns {Handle[]}
 */
export function handlesOf(curve) {
  if (curve.kind === "points") {
    return curve.points.map(([x, y], index) => {
      const [low, high] = [
        (curve.points[index - 1]?.[0] ?? -0.01) + 0.01,
        (curve.points[index + 1]?.[0] ?? 1.01) - 0.01,
      ];
      /** @type {Handle["moveTo"]} */
      const moveTo = (toX, toY) => {
        const point = [low <= high ? tidy(clamp(toX, low, high)) : x, tidy(toY)];
        return { ...curve, points: curve.points.with(index, point) };
      };
      return { name: `point ${index + 1}`, x: clamp(x), y: clamp(y), moveTo };
    });
  }
  const now = parametersOf(curve);
  return (SHAPES[curve.kind]?.handles(now) ?? []).map(([name, x, move]) => {
    /** @type {Handle["moveTo"]} */
    const moveTo = (toX, toY) => {
      const values = Object.entries(move(toX, toY)).filter(
        ([key, value]) => Number.isFinite(value) && tidy(value) !== tidy(now[key]),
      );
      return withParameters(curve, Object.fromEntries(values.map(([key, value]) => [key, tidy(value)])));
    };
    return { name, x: clamp(x), y: heightAt(curve, clamp(x)), moveTo };
  });
}
