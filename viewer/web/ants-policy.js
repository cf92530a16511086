// A network's policy at each of its ants.

import { range, sum } from "./dom.js";
import { valuesOf } from "./tensors.js";

/** In the order of a policy's channels and of a frame's steps: the letter, and the change of row and column. */
export const MOVES = /** @type {const} */ ([
  ["N", -1, 0],
  ["E", 0, 1],
  ["S", 1, 0],
  ["W", 0, -1],
  ["-", 0, 0],
]);

/**
 * Each ant's share for each move, from an output shaped `[5, H, W]` or `[N, 5]`, less axes of length 1.
 * One named `policy` comes first. An agent with none has only its orders.
 * @param {Call} call
 * @param {number[][]} mine
 * @param {AntsScenery} size
 */
export function policyOf(call, mine, { rows, cols }) {
  const outputs = call.outputs.filter(({ name }) => !name.endsWith("memory"));
  const squeezed = (/** @type {number[]} */ axes) => axes.filter((length) => length !== 1).join();
  const has = (/** @type {Port} */ { shape }, /** @type {number[]} */ axes) => squeezed(shape ?? []) === squeezed(axes);
  const fitting = outputs.filter(
    (port) => has(port, [MOVES.length, rows, cols]) || has(port, [mine.length, MOVES.length]),
  );
  const port = fitting.find(({ name }) => name === "policy") ?? fitting[0];
  if (!port) return certain(call, mine.length);
  const [values, isPlanes] = [valuesOf(port), has(port, [MOVES.length, rows, cols])];
  return mine.map(([row, col], ant) =>
    shares(
      range(MOVES.length).map(
        (move) => values[isPlanes ? (move * rows + row) * cols + col : ant * MOVES.length + move],
      ),
    ),
  );
}

/**
 * Probabilities as they are, and anything else through a softmax.
 * @param {number[]} scores
 */
function shares(scores) {
  if (scores.every((score) => score >= 0) && Math.abs(sum(scores) - 1) < 1e-3) return scores;
  const weights = scores.map((score) => Math.exp(score - Math.max(...scores)) || 0);
  return weights.map((weight) => weight / (sum(weights) || 1));
}

/**
 * Orders as a policy, or null if the referee did not take them.
 * @param {Call} call
 * @param {number} ants
 */
function certain({ orders, fault }, ants) {
  if (fault || orders === null) return null;
  const letters = JSON.parse(orders);
  return range(ants).map((ant) => MOVES.map(([letter]) => Number(letters[ant].toUpperCase() === letter)));
}
