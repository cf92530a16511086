// Joins bot.js to Agon's `step` interface.

import { play } from "./bot.js";

/** @typedef {{name: string, value: {tag: "json", val: string} | {tag: "tensor", val: object}}} Port */

/**
 * JSON is parsed. A tensor stays as it is, with its `dtype`, `shape` and `data`.
 * @param {Port} port
 */
const decode = ({ name, value }) => [name, value.tag === "json" ? JSON.parse(value.val) : value.val];

/** @param {Port[]} inputs @returns {Port[]} */
export function step(inputs) {
  try {
    return Object.entries(play(Object.fromEntries(inputs.map(decode))))
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => ({ name, value: { tag: "json", val: JSON.stringify(value) } }));
  } catch (error) {
    if (error instanceof Error) console.error(`${error}\n${error.stack}`);
    throw String(error); // a string is the turn's error, and anything else a trap
  }
}
