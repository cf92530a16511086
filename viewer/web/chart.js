// A line chart, with a cursor that moves without drawing the lines again.

import { brief, clamp, fill, h, svg } from "./dom.js";

const [WIDTH, HEIGHT] = [1000, 100];
const MAX_POINTS = 500;
/** So that lines differ by more than their colour. */
const DASHES = ["", "7 3", "2 3", "9 3 2 3"];

/** @typedef {{colour: string, points: [number, number][], band?: [number, number, number][]}} Series */

export class Chart {
  #lines = svg("g");
  #cursor = h("div", { class: "cursor", hidden: true });
  #scale = h("div", { class: "scale", "aria-hidden": true });
  #span = [0, 1];

  /** @param {string} title @param {(x: number) => void} [pick] */
  constructor(title, pick) {
    const grid = [0, 0.5, 1].map((level) =>
      svg("line", { class: "grid", x2: WIDTH, y1: level * HEIGHT, y2: level * HEIGHT }),
    );
    const onclick = (/** @type {MouseEvent} */ event) => {
      const [{ left, width }, [first, last]] = [plot.getBoundingClientRect(), this.#span];
      pick?.(Math.round(first + clamp((event.clientX - left) / width, 0, 1) * (last - first)));
    };
    const attributes = {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": title,
      onclick,
    };
    const plot = svg("svg", attributes, grid, this.#lines);
    this.node = h(
      "figure",
      { class: "chart" },
      h("figcaption", {}, title),
      this.#scale,
      h("div", { class: "plot" }, plot, this.#cursor),
    );
  }

  #x = (/** @type {number} */ x) => (((x - this.#span[0]) / (this.#span[1] - this.#span[0] || 1)) * WIDTH).toFixed(1);

  /** @param {Series[]} series @param {[number, number]} span */
  plot(series, span, fromZero = true) {
    this.#span = span;
    const values = series.flatMap(({ points, band = [] }) => [
      ...points.map(([, y]) => y),
      ...band.flatMap(([, ...ys]) => ys),
    ]);
    const low = Math.floor(values.reduce((a, b) => Math.min(a, b), fromZero ? 0 : Infinity));
    const high = low + 2 * Math.ceil((values.reduce((a, b) => Math.max(a, b), low + 1) - low) / 2);
    const path = (/** @type {number[][]} */ points) =>
      points.map(([x, y]) => `${this.#x(x)},${(((high - y) / (high - low)) * HEIGHT).toFixed(1)}`).join(" ");
    const drawn = series.map(({ colour, points, band }, index) => [
      band &&
        svg("polygon", {
          class: "band",
          fill: colour,
          points: path([...band, ...band.map(([x, , y]) => [x, y]).reverse()]),
        }),
      svg("polyline", {
        stroke: colour,
        "stroke-dasharray": DASHES[index % DASHES.length],
        points: path(peaks(points)),
      }),
    ]);
    fill(this.#lines, drawn);
    fill(
      this.#scale,
      [high, (high + low) / 2, low].map((value) => h("span", {}, brief(value))),
    );
  }

  /** @param {number} x */
  point(x) {
    this.#cursor.style.setProperty("--at", `${(99.7 * Number(this.#x(x))) / WIDTH}%`);
    this.#cursor.hidden = false;
  }
}

/**
 * Thins a long line to the highest point of each stretch, so that no spike is lost.
 * @param {[number, number][]} points
 */
function peaks(points) {
  const stride = Math.ceil(points.length / MAX_POINTS);
  const starts = points.map((_, index) => index).filter((index) => index % stride === 0);
  return starts.map((start) => points.slice(start, start + stride).reduce((a, b) => (b[1] > a[1] ? b : a)));
}
