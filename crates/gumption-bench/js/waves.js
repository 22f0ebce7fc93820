// The inputs of the native benchmark's kind: four seeded triangle waves an agent.

/**
 * Gives a function that moves them on by one tick.
 * @param {number} agents
 * @param {number} period A wave takes from half to one and a half times so many ticks.
 */
export function waves(agents, period) {
  let state = 7;
  const next = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 8;
  const all = Array.from({ length: 4 }, () => ({
    column: new Float32Array(agents),
    phases: Int16Array.from({ length: agents }, next),
    steps: Uint16Array.from({ length: agents }, () => 65536 / (period / 2 + (next() % period))),
  }));
  return () =>
    all.map(({ column, phases, steps }) => {
      for (let agent = 0; agent < agents; agent++) {
        phases[agent] += steps[agent];
        column[agent] = Math.abs(phases[agent]) / 32768;
      }
      return column;
    });
}
