// Painting a position of Ants.

import { MOVES } from "./ants-policy.js";
import { h, pen } from "./dom.js";
import { isDark } from "./masthead.js";
import { colourOf, stamp } from "./seats.js";

const LIGHT = {
  land: "#fdfbf4",
  water: "#b4c7cc",
  fog: "#8d897e",
  known: "#55696f",
  food: "#2f8a3b",
  ink: "#26231c",
  grid: "#0000000f",
};
const DARK = {
  land: "#2d2b25",
  water: "#1b3a47",
  fog: "#0e0e0c",
  known: "#142730",
  food: "#9be58a",
  ink: "#f2eee3",
  grid: "#ffffff0d",
};

/**
 * What there is to paint, for the referee or for a seat.
 * @typedef {object} Scene
 * @property {number[]} water as run lengths
 * @property {number[] | null} sight as run lengths
 * @property {number[][]} ants by seat, as in a frame
 * @property {number[][]} fallen by seat
 * @property {number[]} food
 * @property {number[][]} hills cell and owner
 * @property {number[][]} ruins cell and former owner
 * @property {number[]} razed
 */

/**
 * Calls `visit` for each run of ones.
 * @param {number[]} runs
 * @param {(start: number, count: number) => void} visit
 */
export function eachRun(runs, visit) {
  for (let index = 0, start = 0; index < runs.length; start += runs[index + 1], index += 2) {
    if (runs[index]) visit(start, runs[index + 1]);
  }
}

/**
 * A colour as the four bytes of a pixel.
 * @param {string} hex
 */
function pixel(hex) {
  const channels = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(...channels, 255).buffer)[0];
}

export class Painter {
  /**
   * What the terrain and the sprites were last made for.
   * @type {unknown[]}
   */
  #terrainOf = [];
  #spritesOf = "";
  /** @type {HTMLCanvasElement[]} */
  #sprites = [];
  #theme = LIGHT;

  /** @param {import("./ants-camera.js").Camera} camera */
  constructor(camera) {
    this.camera = camera;
    this.pen = pen(camera.canvas);
    this.terrain = h("canvas", { width: camera.cols, height: camera.rows });
  }

  /**
   * @param {Scene} scene
   * @param {number} blend
   * @param {{heat?: HTMLCanvasElement | null, policy?: [number, number[]][], ring?: number | null}} extras
   */
  paint(scene, blend, { heat, policy = [], ring = null }) {
    const { pen, camera } = this;
    const { scale } = camera;
    this.#theme = isDark() ? DARK : LIGHT;
    pen.reset();
    pen.beginPath();
    pen.rect(...camera.bounds);
    pen.clip();
    this.#tile(this.#terrain(scene));
    if (heat) this.#tile(heat);
    if (scale >= 14 * devicePixelRatio) this.#grid();
    pen.beginPath();
    const crumb = Math.round(Math.max(scale * 0.42, 3 * devicePixelRatio));
    for (const [x, y] of scene.food.map((cell) => this.#at(cell)))
      pen.rect(Math.round(x - crumb / 2), Math.round(y - crumb / 2), crumb, crumb);
    pen.fillStyle = this.#theme.food;
    pen.fill();
    for (const [cell, owner] of scene.ruins) this.#hill(cell, owner, false);
    for (const [cell, owner] of scene.hills) this.#hill(cell, owner, true);
    scene.fallen.forEach((cells, seat) => this.#crosses(cells, seat));
    for (const [cell, shares] of policy) this.#arrows(cell, shares);
    scene.ants.forEach((ants, seat) => this.#ants(ants, seat, blend));
    for (const cell of scene.razed) this.#ring(cell, Math.max(scale * 2.5, 18 * devicePixelRatio) * (0.5 + blend / 2));
    if (ring !== null) this.#ring(ring, scale * 0.8);
  }

  /**
   * Writes each ant's id on it.
   * @param {number[]} cells
   * @param {number[]} ids
   */
  label(cells, ids) {
    const { pen, camera } = this;
    const font = `600 ${camera.scale * 0.42}px system-ui, sans-serif`;
    Object.assign(pen, {
      font,
      textAlign: "center",
      textBaseline: "middle",
      fillStyle: "#fff",
      strokeStyle: "#000",
      lineWidth: camera.scale / 10,
      lineJoin: "round",
    });
    cells.forEach((cell, ant) => {
      pen.strokeText(String(ids[ant]), ...this.#at(cell));
      pen.fillText(String(ids[ant]), ...this.#at(cell));
    });
  }

  #at(/** @type {number} */ cell, rows = 0, cols = 0) {
    return this.camera.project(Math.floor(cell / this.camera.cols) + rows, (cell % this.camera.cols) + cols);
  }

  /** @param {Scene} scene */
  #terrain({ water, sight }) {
    const [theme, wanted] = [this.#theme, [water, sight, this.#theme]];
    if (wanted.every((part, index) => part === this.#terrainOf[index])) return this.terrain;
    this.#terrainOf = wanted;
    const image = new ImageData(this.camera.cols, this.camera.rows);
    const [land, wet, known] = [theme.land, theme.water, theme.known].map(pixel);
    const pixels = new Uint32Array(image.data.buffer).fill(sight ? pixel(theme.fog) : land);
    eachRun(sight ?? [], (start, count) => pixels.fill(land, start, start + count));
    eachRun(water, (start, count) => {
      for (let cell = start; cell < start + count; cell++) pixels[cell] = pixels[cell] === land ? wet : known;
    });
    pen(this.terrain).putImageData(image, 0, 0);
    return this.terrain;
  }

  /**
   * Lays a picture of the whole board over the wrap.
   * @param {HTMLCanvasElement} picture
   */
  #tile(picture) {
    const [, , width, height] = this.camera.bounds;
    const [x, y] = this.camera.project(-0.5, -0.5);
    const edges = (/** @type {number} */ at, /** @type {number} */ length) =>
      [at - length, at, at + length].map(Math.round);
    const [xs, ys] = [edges(x, width), edges(y, height)];
    this.pen.imageSmoothingEnabled = false;
    for (const [across, down] of [
      [0, 0],
      [0, 1],
      [1, 0],
      [1, 1],
    ]) {
      this.pen.drawImage(picture, xs[across], ys[down], xs[across + 1] - xs[across], ys[down + 1] - ys[down]);
    }
  }

  #grid() {
    const { pen, camera } = this;
    pen.fillStyle = this.#theme.grid;
    for (let row = 0; row < camera.rows; row++)
      pen.fillRect(0, Math.round(camera.project(row - 0.5, 0)[1]), camera.canvas.width, 1);
    for (let col = 0; col < camera.cols; col++)
      pen.fillRect(Math.round(camera.project(0, col - 0.5)[0]), 0, 1, camera.canvas.height);
  }

  /** @param {number} cell @param {number} owner @param {boolean} stands */
  #hill(cell, owner, stands) {
    const { pen } = this;
    const radius = Math.max(this.camera.scale * 1.1, 7 * devicePixelRatio);
    pen.beginPath();
    pen.arc(...this.#at(cell), radius, 0, 2 * Math.PI);
    Object.assign(pen, {
      strokeStyle: colourOf(owner),
      fillStyle: `${colourOf(owner)}55`,
      lineWidth: radius / (stands ? 3.5 : 6),
    });
    pen.setLineDash(stands ? [] : [radius / 3]);
    if (stands) pen.fill();
    pen.stroke();
    pen.setLineDash([]);
  }

  /** @param {number[]} cells @param {number} seat */
  #crosses(cells, seat) {
    const { pen } = this;
    const arm = Math.max(this.camera.scale * 0.45, 3 * devicePixelRatio);
    pen.beginPath();
    for (const [x, y] of cells.map((cell) => this.#at(cell))) {
      for (const side of [-arm, arm]) {
        pen.moveTo(x - side, y - arm);
        pen.lineTo(x + side, y + arm);
      }
    }
    Object.assign(pen, { strokeStyle: colourOf(seat), lineWidth: arm / 3 }).stroke();
  }

  /** @param {number} cell @param {number[]} shares */
  #arrows(cell, shares) {
    const [{ pen }, [x, y], size] = [this, this.#at(cell), Math.max(this.camera.scale, 7 * devicePixelRatio)];
    Object.assign(pen, { fillStyle: this.#theme.ink, strokeStyle: this.#theme.land, lineWidth: devicePixelRatio });
    MOVES.forEach(([, down, right], move) => {
      const [base, tip, half] = [
        size * 0.5,
        size * (0.5 + Math.sqrt(shares[move])),
        size * 0.45 * Math.sqrt(shares[move]),
      ];
      pen.globalAlpha = shares[move] === Math.max(...shares) ? 1 : 0.45;
      pen.beginPath();
      if (down || right) {
        pen.moveTo(x + right * tip, y + down * tip);
        for (const side of [-half, half]) pen.lineTo(x + right * base + down * side, y + down * base + right * side);
      } else pen.arc(x, y, size * (0.45 + 0.25 * shares[move]), 0, 2 * Math.PI * shares[move]);
      pen.closePath();
      pen.stroke();
      pen.fill();
    });
    pen.globalAlpha = 1;
  }

  /** @param {number[]} ants @param {number} seat @param {number} blend */
  #ants(ants, seat, blend) {
    const side = Math.ceil(Math.max(this.camera.scale * 1.08, 7 * devicePixelRatio));
    if (this.#spritesOf !== side + this.#theme.ink) [this.#spritesOf, this.#sprites] = [side + this.#theme.ink, []];
    const sprite = (this.#sprites[seat] ??= this.#sprite(seat, side));
    const { width, height } = this.camera.canvas;
    for (const ant of ants) {
      const [, down, right] = MOVES[ant % MOVES.length];
      const [x, y] = this.#at(Math.floor(ant / MOVES.length), down * (blend - 1), right * (blend - 1));
      if (x > -side && y > -side && x < width + side && y < height + side)
        this.pen.drawImage(sprite, Math.round(x - side / 2), Math.round(y - side / 2));
    }
  }

  /** @param {number} seat @param {number} side */
  #sprite(seat, side) {
    const canvas = h("canvas", { width: side, height: side });
    stamp(pen(canvas), seat, side / 2, side / 2, side, this.#theme.ink);
    return canvas;
  }

  /** @param {number} cell @param {number} radius */
  #ring(cell, radius) {
    this.pen.beginPath();
    this.pen.arc(...this.#at(cell), radius, 0, 2 * Math.PI);
    Object.assign(this.pen, { strokeStyle: this.#theme.ink, lineWidth: 1.5 * devicePixelRatio }).stroke();
  }
}
