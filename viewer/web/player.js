// What every game's viewer shares: time, the choice of whose eyes, and the link that records both.

import { clamp, failed, fill, h, notice } from "./dom.js";
import { Tabs, unsent } from "./panels.js";
import { Reel } from "./reel.js";
import { who } from "./seats.js";
import { Timeline } from "./timeline.js";
import { Transport } from "./transport.js";

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {(line: string) => Seen} */
function readSeen(line) {
  const [seen, sketch = null] = line.split("\t");
  return { seen: seen === "null" ? null : seen, sketch };
}

export class Player {
  /** In positions. Between two, the move into the later is being played. */
  #time = 0;
  playing = false;
  /** @type {number | null} */
  seat = null;
  /** @type {Map<number, Reel<Seen>>} */
  #views = new Map();
  #cover = h("div", { class: "cover" });
  #covered = "";
  #due = false;
  /** When the last picture of a playback was drawn. */
  #tick = 0;
  #bookmarking = 0;

  /** @param {Heading} heading @param {Source} source @param {(controls: Controls) => Show} build */
  constructor(heading, source, build) {
    this.heading = heading;
    this.source = source;
    this.frames = new Reel(source, null, JSON.parse, () => this.redraw());
    /** @type {Show} */
    this.show = build(this);
    /** @type {Timeline} */
    this.timeline = new Timeline(heading, this.show, this);
    this.tabs = new Tabs(this.show.panels, () =>
      this.look(this.seat ?? (this.tabs.open.seated && heading.result ? 0 : null)),
    );
    /** @type {Transport} */
    this.transport = new Transport(this);
    // While a game is under way, a seat's view would give away its secrets.
    this.eyes = [null, ...heading.names.keys()].map((seat) =>
      h(
        "button",
        { onclick: () => this.look(seat), disabled: seat !== null && !heading.result },
        seat === null ? "Referee" : who(heading.names, seat),
      ),
    );
    const eyes = h(
      "div",
      { class: "eyes", role: "group", "aria-label": "Whose view" },
      h("span", { class: "muted" }, "View as"),
      this.eyes,
    );
    const stage = h("div", { class: "stage" }, this.show.stage, this.#cover);
    const screen = h("div", { class: "screen card" }, eyes, stage, this.timeline.node, this.transport.node);
    // A click leaves the focus alone, so that Space and the arrows still move through the match.
    const onmousedown = (/** @type {any} */ press) => press.target.closest("button") && press.preventDefault();
    this.node = h("div", { class: "player", onmousedown }, screen, this.tabs.node);
    addEventListener("hashchange", () => this.#follow());
    addEventListener("theme", () => this.redraw());
    this.#follow();
  }

  get position() {
    return Math.ceil(this.#time);
  }

  /** @param {number} position */
  seek(position) {
    this.#time = clamp(Math.round(position) || 0, 0, this.heading.last);
    this.play(false);
  }

  /** @param {number | null} seat */
  look(seat) {
    this.seat = seat !== null && this.eyes[seat + 1]?.disabled === false ? seat : null;
    this.eyes.forEach((eye, index) => (eye.ariaPressed = String(index === (this.seat ?? -1) + 1)));
    this.#changed();
  }

  /** @param {boolean} playing */
  play(playing) {
    this.#time = playing && this.position === this.heading.last ? 0 : this.position;
    [this.playing, this.#tick] = [playing, 0];
    this.#changed();
  }

  /**
   * A live game has reached `last`. Whoever was at its edge stays there.
   * @param {number} last
   */
  grow(last) {
    const following = this.position === this.heading.last;
    this.heading.last = last;
    if (following) this.seek(last);
    else this.#changed();
  }

  redraw() {
    if (this.#due) return;
    this.#due = true;
    requestAnimationFrame((now) => {
      this.#due = false;
      this.#advance(now);
      this.#draw();
    });
  }

  bookmark() {
    const tab = this.tabs.open === this.show.panels[0] ? null : this.tabs.open.name.toLowerCase();
    const live = !this.heading.result && this.position === this.heading.last;
    const parts = Object.entries({ [this.heading.unit]: live ? null : this.position, seat: this.seat, tab }).filter(
      ([, value]) => value !== null,
    );
    if (this.node.isConnected) history.replaceState(null, "", `#${parts.map((part) => part.join("=")).join("&")}`);
  }

  #changed() {
    // Browsers limit how often the address may change.
    clearTimeout(this.#bookmarking);
    this.#bookmarking = setTimeout(() => this.bookmark(), 150);
    // Any move tries again what had failed.
    for (const reel of [this.frames, ...this.#views.values()]) reel.error = null;
    this.#reels();
    this.redraw();
  }

  #follow() {
    const link = new URLSearchParams(location.hash.slice(1));
    this.tabs.choose(link.get("tab"));
    this.seek(Number(link.get(this.heading.unit) ?? (this.heading.result ? 0 : this.heading.last)));
    this.look(link.has("seat") ? Number(link.get("seat")) : null);
  }

  /** Those that this view needs, which start to load. */
  #reels() {
    const { seat } = this;
    if (seat !== null && !this.#views.has(seat)) {
      this.#views.set(seat, new Reel(this.source, seat, readSeen, () => this.redraw()));
    }
    const view = seat === null ? undefined : this.#views.get(seat);
    const reels = view ? [this.frames, view] : [this.frames];
    reels.forEach((reel) => reel.want(this.position, this.heading.last));
    return reels;
  }

  /** @param {number} now */
  #advance(now) {
    if (!this.playing) return;
    // A hidden tab draws nothing, and should not leap ahead when it is shown again.
    const seconds = Math.min(0.1, (now - (this.#tick || now)) / 1000);
    const time = Math.min(
      this.heading.last,
      this.#time + seconds * this.show.rate * Number(this.transport.speed.value),
    );
    this.#tick = now;
    const reels = this.#reels();
    if (reels.every((reel) => Math.ceil(time) in reel.items)) this.#time = time;
    if (this.#time === this.heading.last || reels.some((reel) => reel.error)) this.play(false);
    this.redraw();
  }

  #draw() {
    const { position, seat, frames, heading } = this;
    const reels = this.#reels();
    this.timeline.extend(frames.items, frames.whole);
    this.timeline.slider.value = String(position);
    this.transport.update();
    const error = reels.find((reel) => reel.error)?.error;
    if (error) return this.#veil("error", () => failed(error));
    if (!reels.every((reel) => position in reel.items))
      return this.#veil("loading", () => notice("loading", `Rebuilding ${heading.unit} ${position}`));
    const blend = stillness.matches ? 1 : 1 - (position - this.#time);
    const moment = {
      position,
      blend,
      frame: frames.items[position],
      frames: frames.items,
      arrived: frames.whole,
      seat,
      ...(reels[1]?.items[position] ?? { seen: null, sketch: null }),
    };
    const isBlind = seat !== null && moment.seen === null && moment.sketch === null;
    this.#veil(isBlind ? `unsent ${position === heading.last}` : "", () => unsent(heading, position));
    this.show.draw(moment);
    this.tabs.update(moment);
    Object.assign(this.node.dataset, {
      position,
      seat: seat ?? "",
      loaded: reels.every((reel) => reel.whole > heading.last),
    });
  }

  /**
   * Covers the board, or with no reason uncovers it.
   * @param {string} reason
   * @param {() => HTMLElement} say
   */
  #veil(reason, say) {
    if (reason !== this.#covered) fill(this.#cover, reason !== "" && say());
    this.#covered = reason;
  }
}
