// The scrubber, under a row for each kind of event.

import { capital, clamp, fill, h, keepSharp, pen } from "./dom.js";
import { isDark } from "./masthead.js";
import { stamp } from "./seats.js";

/** How near the pointer must be to a mark to name it, in pixels. */
const REACH = 6;
/** Half of the slider's thumb, by which its track is inset. */
const INSET = 7;

export class Timeline {
  /** @type {Mark[][]} by position */
  marks = [];
  #canvas = h("canvas", { "aria-hidden": true });
  #tip = h("div", { class: "tip", hidden: true });

  /** @param {Heading} heading @param {Show} show @param {Controls} controls */
  constructor(heading, show, controls) {
    this.heading = heading;
    this.show = show;
    const oninput = () => controls.seek(this.slider.valueAsNumber);
    /** @type {HTMLInputElement} */
    this.slider = h("input", {
      type: "range",
      min: 0,
      max: heading.last,
      value: 0,
      "aria-label": capital(heading.unit),
      oninput,
    });
    const hover = {
      onpointermove: (/** @type {PointerEvent} */ event) => this.#name(event),
      onpointerleave: () => (this.#tip.hidden = true),
    };
    const lanes = h(
      "div",
      { class: "lanes" },
      show.lanes.map((lane) => h("span", {}, lane)),
    );
    const track = h("div", { class: "track", ...hover }, this.#canvas, this.slider, this.#tip);
    this.node = h("div", { class: "timeline", "--lanes": show.lanes.length }, lanes, track);
    keepSharp(this.#canvas, () => this.#draw());
  }

  /**
   * Takes in the frames before `whole`.
   * @param {any[]} frames
   * @param {number} whole
   */
  extend(frames, whole) {
    this.slider.max = String(this.heading.last);
    if (whole === this.marks.length) return;
    while (this.marks.length < whole) this.marks.push(this.show.marks(frames[this.marks.length]));
    this.#draw();
  }

  /**
   * The nearest position that way with a mark that is not a bar.
   * @param {number} from
   * @param {1 | -1} way
   */
  nextEvent(from, way) {
    for (let position = from + way; this.marks[position]; position += way) {
      if (this.marks[position].some((mark) => mark.weight === undefined)) return position;
    }
    return from;
  }

  #draw() {
    const { width, height } = this.#canvas;
    const [ink, lane, inset] = [pen(this.#canvas), height / this.show.lanes.length, INSET * devicePixelRatio];
    const step = (width - 2 * inset) / Math.max(1, this.heading.last);
    const bar = clamp(step, devicePixelRatio, 8 * devicePixelRatio);
    ink.clearRect(0, 0, width, height);
    ink.fillStyle = isDark() ? "#ffffff0d" : "#0000000a";
    this.show.lanes.forEach((_, row) =>
      ink.fillRect(inset, row * lane + 1, step * Math.max(0, this.marks.length - 1), lane - 2),
    );
    ink.fillStyle = isDark() ? "#a8a49a" : "#6b675e";
    this.marks.forEach((marks, position) => {
      const taken = this.show.lanes.map(() => 0);
      for (const { lane: row, seat, weight } of marks) {
        const x = inset + position * step;
        if (weight !== undefined)
          ink.fillRect(x - bar / 2, (row + 1) * lane - 1, bar, -Math.max(2, weight * (lane - 2)));
        else
          stamp(
            ink,
            seat ?? 0,
            x - taken[row]++ * Math.min(lane * 0.6, step / 7),
            (row + 0.5) * lane,
            lane * 0.8,
            isDark() ? "#ffffff80" : "#00000080",
          );
      }
    });
  }

  /** @param {PointerEvent} event */
  #name(event) {
    const { left, width } = this.#canvas.getBoundingClientRect();
    const step = (width - 2 * INSET) / Math.max(1, this.heading.last);
    const [at, reach] = [Math.round((event.clientX - left - INSET) / step), Math.floor(REACH / step)];
    const lines = [];
    for (let position = at - reach; position <= at + reach; position++) {
      const named = (this.marks[position] ?? []).filter((mark) => position === at || mark.weight === undefined);
      lines.push(
        ...named.map((mark) => h("div", {}, h("b", {}, `${capital(this.heading.unit)} ${position} `), mark.text)),
      );
    }
    fill(this.#tip, lines.slice(0, 8)).hidden = lines.length === 0;
    this.#tip.style.setProperty("--at", `${(100 * (event.clientX - left)) / width}%`);
  }
}
