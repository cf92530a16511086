// The buttons and keys that move through a match.

import { capital, clamp, fill, h, icon, table, tool, whole } from "./dom.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];

export class Transport {
  #place = h("output", { class: "place", "aria-live": "off" });
  #said = h("span", { class: "muted said", role: "status" });

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    const { heading, show } = (this.player = player);
    const step = (/** @type {number} */ by) => () => player.seek(player.position + by);
    const event = (/** @type {1 | -1} */ way) => () => player.seek(player.timeline.nextEvent(player.position, way));
    const pace = (/** @type {number} */ by) => () =>
      (this.speed.selectedIndex = clamp(this.speed.selectedIndex + by, 0, SPEEDS.length - 1));
    const [first, last, toggle] = [
      () => player.seek(0),
      () => player.seek(heading.last),
      () => player.play(!player.playing),
    ];
    const help = h("dialog", { "aria-label": "Keys" });
    /** @type {NonNullable<Show["keys"]>} */
    const keys = {
      " ": ["Play or pause", toggle],
      ArrowLeft: [`Back one ${heading.unit}`, step(-1)],
      ArrowRight: [`Forward one ${heading.unit}`, step(1)],
      PageUp: ["Back ten", step(-10)],
      PageDown: ["Forward ten", step(10)],
      Home: ["The opening", first],
      End: ["The end", last],
      p: ["The previous event", event(-1)],
      n: ["The next event", event(1)],
      "[": ["Slower", pace(-1)],
      "]": ["Faster", pace(1)],
      r: ["The referee's view", () => player.look(null)],
      ...show.keys,
      l: [`Copy a link to this ${heading.unit}`, () => this.#copyLink()],
      "?": ["These keys", () => help.showModal()],
    };
    const named = (/** @type {string} */ key) => h("kbd", {}, key === " " ? "Space" : key.replace("Arrow", ""));
    const rows = [
      [named("0 to 9"), "That seat's view"],
      ...Object.entries(keys).map(([key, [what]]) => [named(key), what]),
    ];
    fill(
      help,
      h("h2", {}, "Keys"),
      table(["Key", "Does"], rows),
      h("button", { onclick: () => help.close() }, "Close"),
    );
    addEventListener("keydown", (press) => {
      const seat = /^\d$/.test(press.key) && Number(press.key) < heading.names.length;
      const action = seat ? () => player.look(Number(press.key)) : keys[press.key]?.[1];
      if (!action || !this.node.isConnected || help.open || belongsToTarget(press)) return;
      press.preventDefault();
      action();
    });

    this.button = tool("play", "Play", toggle);
    this.button.classList.add("primary");
    this.speed = h(
      "select",
      { "aria-label": "Speed" },
      SPEEDS.map((speed) => h("option", { value: speed, selected: speed === 1 }, `${speed}×`)),
    );
    this.node = h(
      "div",
      { class: "transport" },
      [tool("first", "To the opening", first), tool("back", "Step back", step(-1)), this.button],
      [tool("forward", "Step forward", step(1)), tool("last", "To the end", last), this.#place, this.#said, this.speed],
      tool("link", `Copy a link to this ${heading.unit}`, () => this.#copyLink()),
      [tool("keys", "Keys", () => help.showModal()), help],
    );
  }

  update() {
    const { heading, position, playing } = this.player;
    fill(this.#place, `${capital(heading.unit)} `, h("b", {}, whole(position)), ` of ${whole(heading.last)}`);
    const label = playing ? "Pause" : "Play";
    if (this.button.title !== label)
      Object.assign(fill(this.button, icon(playing ? "pause" : "play")), { title: label, ariaLabel: label });
  }

  async #copyLink() {
    this.player.bookmark();
    // A page that is not served securely has no clipboard.
    const copied = await navigator.clipboard?.writeText(location.href).then(
      () => true,
      () => false,
    );
    this.#said.textContent = copied ? "Link copied" : "Copy the address bar";
    setTimeout(() => (this.#said.textContent = ""), 2500);
  }
}

/**
 * Whether the focused control has its own use for the key.
 * @param {KeyboardEvent} press
 */
function belongsToTarget({ target, key, ctrlKey, metaKey, altKey, defaultPrevented }) {
  const within = (/** @type {string} */ selector) => target instanceof Element && target.closest(selector) !== null;
  if (ctrlKey || metaKey || altKey || defaultPrevented) return true;
  return within("textarea, select, input:not([type=range])") || (key === " " && within("button, summary"));
}
