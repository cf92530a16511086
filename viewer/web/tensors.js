// An agent's inputs and outputs: tensors as heat maps, and JSON as text.

import { aside, bytesOf, h, pen, range } from "./dom.js";

const MAX_PLANES = 48;
const MAX_SIDE = 4096;
/** Inferno, which is ordered by lightness, and blues for what is below zero. */
const ABOVE = [
  [12, 10, 24],
  [87, 16, 110],
  [188, 55, 84],
  [249, 142, 9],
  [252, 255, 164],
];
const BELOW = [
  [12, 10, 24],
  [18, 58, 110],
  [33, 113, 181],
  [107, 184, 224],
  [210, 240, 255],
];
const NOT_A_NUMBER = [0, 255, 120];

/** @type {WeakMap<Port, Float32Array>} */
const decoded = new WeakMap();

/** @param {Port} port */
export function valuesOf(port) {
  const values = decoded.get(port) ?? new Float32Array(bytesOf(port.data ?? "").buffer);
  decoded.set(port, values);
  return values;
}

/**
 * A plane is the last two axes.
 * @param {Port} port
 * @returns {{planes: Plane[], all: number}}
 */
export function planesOf(port) {
  const [shape, values] = [port.shape ?? [], valuesOf(port)];
  const [rows, cols] = [shape.at(-2) ?? 1, shape.at(-1) ?? 1];
  const outer = shape.slice(0, -2);
  const all = outer.reduce((product, length) => product * length, 1);
  const fits = rows * cols > 0 && Math.max(rows, cols) <= MAX_SIDE;
  const planes = range(fits ? Math.min(MAX_PLANES, Math.floor(values.length / (rows * cols))) : 0).map((number) => {
    const index = outer.map(
      (length, axis) => Math.floor(number / outer.slice(axis + 1).reduce((a, b) => a * b, 1)) % length,
    );
    const name = port.name + (index.length ? `[${index.join(", ")}]` : "");
    return { name, rows, cols, values: values.subarray(number * rows * cols, (number + 1) * rows * cols) };
  });
  return { planes, all };
}

/** @param {Float32Array} values */
function extent(values) {
  let [least, most] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < least && value > -Infinity) least = value;
    if (value > most && value < Infinity) most = value;
  }
  return [least, most];
}

/**
 * One pixel for each value, scaled to the plane's largest. With `veiled`, zero is clear.
 * @param {Plane} plane
 */
export function heatMap({ rows, cols, values }, veiled = false) {
  const largest = Math.max(...extent(values).map(Math.abs)) || 1;
  const image = new ImageData(cols, rows);
  values.forEach((value, index) => {
    const level = Number.isFinite(value) ? (Math.abs(value) / largest) * 4 : 4;
    const [ramp, stop] = [value < 0 ? BELOW : ABOVE, Math.min(3, Math.floor(level))];
    for (let channel = 0; channel < 3; channel++) {
      const shade = ramp[stop][channel] + (ramp[stop + 1][channel] - ramp[stop][channel]) * (level - stop);
      image.data[4 * index + channel] = Number.isFinite(value) ? shade : NOT_A_NUMBER[channel];
    }
    image.data[4 * index + 3] = veiled ? Math.min(200, 260 * Math.sqrt(level / 4)) : 255;
  });
  const canvas = h("canvas", { width: cols, height: rows });
  pen(canvas).putImageData(image, 0, 0);
  return canvas;
}

export const figure = (/** @type {number} */ value) => String(Number(value.toPrecision(3)));

/**
 * @param {Port} port
 * @param {string | null} chosen the plane that is laid over the board
 * @param {(name: string) => void} choose
 */
export function showPort(port, chosen, choose) {
  const type = port.shape ? `${port.dtype}[${port.shape.join(", ")}]` : "JSON";
  const title = h("h4", {}, h("bdi", {}, port.name), " ", h("code", {}, type));
  if (!port.shape) return h("div", { class: "port" }, title, h("pre", { class: "text" }, port.json));
  const { planes, all } = planesOf(port);
  const maps = planes.map((plane) => {
    const [least, most] = extent(plane.values).map(figure);
    const span = least === most ? `all ${most}` : `${least} to ${most}`;
    const attributes = {
      class: "plane",
      "data-key": plane.name,
      "aria-pressed": plane.name === chosen,
      onclick: () => choose(plane.name),
    };
    return h(
      "button",
      attributes,
      heatMap(plane),
      h("bdi", {}, plane.name),
      h("small", {}, plane.values.every(Number.isFinite) ? span : "not all finite"),
    );
  });
  const rest =
    all > planes.length &&
    aside(`${all - planes.length} planes are not drawn. `, h("code", {}, "agon call --npy"), " writes them all.");
  return h("div", { class: "port" }, title, h("div", { class: "planes" }, maps), rest);
}
