// Zoom and pan over a board that wraps. Each cell is shown once, wherever the centre is.

import { clamp, sum } from "./dom.js";

/** The fewest cells that a side may show. */
const CLOSEST = 8;

const wrap = (/** @type {number} */ value, /** @type {number} */ length) => value - length * Math.floor(value / length);

export class Camera {
  zoom = 1;
  /**
   * Where each pointer that is down was last.
   * @type {Map<number, [number, number]>}
   */
  #pointers = new Map();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} rows
   * @param {number} cols
   * @param {() => void} moved
   */
  constructor(canvas, rows, cols, moved) {
    this.canvas = canvas;
    this.rows = rows;
    this.cols = cols;
    this.moved = moved;
    this.row = rows / 2;
    this.col = cols / 2;
    const onwheel = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -120, 120) / 400), ...this.place(event));
    };
    canvas.addEventListener("wheel", onwheel, { passive: false });
    canvas.addEventListener("dblclick", (event) => this.zoomBy(2, ...this.place(event)));
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, this.place(event));
    });
    canvas.addEventListener("pointermove", (event) => this.#drag(event));
    canvas.addEventListener("lostpointercapture", (event) => this.#pointers.delete(event.pointerId));
  }

  /** A cell's side, in the canvas's pixels. */
  get scale() {
    return this.zoom * Math.min(this.canvas.width / this.cols, this.canvas.height / this.rows);
  }

  /**
   * Where the board starts and how far it reaches: left, top, width and height.
   * @returns {[number, number, number, number]}
   */
  get bounds() {
    const [width, height] = [this.cols * this.scale, this.rows * this.scale];
    return [(this.canvas.width - width) / 2, (this.canvas.height - height) / 2, width, height];
  }

  /**
   * The middle of a cell.
   * @param {number} row
   * @param {number} col
   * @returns {[number, number]}
   */
  project(row, col) {
    const { scale, rows, cols, canvas } = this;
    const x = wrap(col + 0.5 - this.col + cols / 2, cols) - cols / 2;
    const y = wrap(row + 0.5 - this.row + rows / 2, rows) - rows / 2;
    return [canvas.width / 2 + x * scale, canvas.height / 2 + y * scale];
  }

  /** @param {MouseEvent} event @returns {[number, number]} */
  place(event) {
    return [event.offsetX * devicePixelRatio, event.offsetY * devicePixelRatio];
  }

  /**
   * The row-major cell under the pointer, if it is on the board.
   * @param {MouseEvent} event
   */
  cellAt(event) {
    const [x, y] = this.place(event);
    const [right, down] = [(x - this.canvas.width / 2) / this.scale, (y - this.canvas.height / 2) / this.scale];
    if (Math.abs(right) > this.cols / 2 || Math.abs(down) > this.rows / 2) return null;
    return Math.floor(wrap(this.row + down, this.rows)) * this.cols + Math.floor(wrap(this.col + right, this.cols));
  }

  /**
   * Moves the view by so many pixels.
   * @param {number} x
   * @param {number} y
   */
  pan(x, y) {
    this.centre(this.row + y / this.scale, this.col + x / this.scale);
  }

  /** @param {number} row @param {number} col */
  centre(row, col, zoom = this.zoom) {
    [this.row, this.col] = [wrap(row, this.rows), wrap(col, this.cols)];
    this.zoom = clamp(zoom, 1, Math.max(this.rows, this.cols) / CLOSEST);
    this.moved();
  }

  /**
   * The point stays where it is.
   * @param {number} factor
   */
  zoomBy(factor, x = this.canvas.width / 2, y = this.canvas.height / 2) {
    const [right, down] = [x - this.canvas.width / 2, y - this.canvas.height / 2];
    this.pan(right, down);
    this.centre(this.row, this.col, this.zoom * factor);
    this.pan(-right, -down);
  }

  /**
   * Centres on the middle of some points, which may lie across the wrap.
   * @param {number[][]} points
   */
  gather(points) {
    const middle = (/** @type {number} */ axis, /** @type {number} */ length) => {
      const [y, x] = [Math.sin, Math.cos].map((along) =>
        sum(points.map((point) => along((2 * Math.PI * point[axis]) / length))),
      );
      return (Math.atan2(y, x) * length) / (2 * Math.PI) + 0.5;
    };
    if (points.length) this.centre(middle(0, this.rows), middle(1, this.cols));
  }

  fit() {
    this.centre(this.rows / 2, this.cols / 2, 1);
  }

  /**
   * One pointer pans, and two pinch.
   * @param {PointerEvent} event
   */
  #drag(event) {
    const [before, now] = [this.#pointers.get(event.pointerId), this.place(event)];
    if (!before) return;
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.#pointers.set(event.pointerId, now);
    if (!other) return this.pan(before[0] - now[0], before[1] - now[1]);
    const gap = (/** @type {number[]} */ [x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
    this.zoomBy(gap(now) / gap(before), ...other);
  }
}
