// How seats are told apart: each has a colour and a shape of its own, so colour is never the only sign.

import { h, svg } from "./dom.js";

/** Petroff's ten colours for colour-vision deficiency, the most vivid first. */
export const COLOURS = [
  "#3f90da",
  "#ffa90e",
  "#bd1f01",
  "#92dadd",
  "#832db6",
  "#b9ac70",
  "#e76300",
  "#717581",
  "#a96b59",
  "#94a4a2",
];

/** Outlines within a square from -10 to 10. */
export const SHAPES = [
  "M-8.5 0a8.5 8.5 0 1 0 17 0a8.5 8.5 0 1 0-17 0z",
  "M-7.5-7.5h15v15h-15z",
  "M0-10 10 0 0 10-10 0z",
  "M0-9 9.5 8h-19z",
  "M-3.5-9h7v5.5h5.5v7h-5.5v5.5h-7v-5.5h-5.5v-7h5.5z",
  "M0 9 9.5-8h-19z",
  "M0-10 3.2-3.8 10-2.8 5 2.2 6.2 9 0 5.8-6.2 9-5 2.2-10-2.8-3.2-3.8z",
  "M-9-5-5-9 0-4 5-9 9-5 4 0 9 5 5 9 0 4-5 9-9 5-4 0z",
  "M-9 7v-5a9 9 0 0 1 18 0v5z",
  "M-9-9h18l-6 9 6 9h-18l6-9z",
];

export const colourOf = (/** @type {number} */ seat) => COLOURS[seat % COLOURS.length];
export const shapeOf = (/** @type {number} */ seat) => SHAPES[seat % SHAPES.length];

/** @param {number} seat */
export const symbol = (seat) =>
  svg(
    "svg",
    { class: "symbol", viewBox: "-11 -11 22 22", "aria-hidden": true },
    svg("path", { d: shapeOf(seat), fill: colourOf(seat) }),
  );

/**
 * A name that several seats share gains each one's number.
 * @param {string[]} names
 */
export const distinct = (names) =>
  names.map((name, seat) => (names.indexOf(name) === names.lastIndexOf(name) ? name : `${name} (${seat})`));

/**
 * `bdi` keeps a name from reordering the text around it.
 * @param {string[]} names
 * @param {number} seat
 */
export const who = (names, seat) =>
  h("span", { class: "who", title: `Seat ${seat}: ${names[seat]}` }, symbol(seat), h("bdi", {}, names[seat]));

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} seat
 * @param {number} x
 * @param {number} y
 * @param {number} size
 * @param {string} outline
 */
export function stamp(pen, seat, x, y, size, outline) {
  const path = new Path2D(shapeOf(seat));
  pen.save();
  pen.translate(x, y);
  pen.scale(size / 21, size / 21);
  Object.assign(pen, { fillStyle: colourOf(seat), strokeStyle: outline, lineWidth: 1.6, lineJoin: "round" });
  pen.fill(path);
  pen.stroke(path);
  pen.restore();
}
