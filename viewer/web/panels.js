// The tabs beside the board, and the panel that every game has.

import { aside, facts, fill, h, notice, range, section } from "./dom.js";

export class Tabs {
  /**
   * What the open panel was last given.
   * @type {unknown[]}
   */
  #shown = [];
  #body = h("div", { class: "panel", role: "tabpanel", tabindex: 0 });

  /** @param {Panel[]} panels @param {() => void} changed */
  constructor(panels, changed) {
    this.panels = panels;
    this.open = panels[0];
    const choose = (/** @type {number} */ index) => {
      this.choose(panels[index].name);
      changed();
    };
    /** @type {HTMLButtonElement[]} */
    this.tabs = panels.map(({ name }, index) => {
      const onkeydown = (/** @type {KeyboardEvent} */ press) => {
        const way = { ArrowLeft: -1, ArrowRight: 1 }[press.key];
        if (!way) return;
        const next = (index + way + panels.length) % panels.length;
        press.preventDefault();
        choose(next);
        this.tabs[next].focus();
      };
      return h("button", { role: "tab", onclick: () => choose(index), onkeydown }, name);
    });
    this.node = h("aside", { class: "side card" }, h("div", { class: "tabs", role: "tablist" }, this.tabs), this.#body);
  }

  /** @param {string | null} name */
  choose(name) {
    this.open.leave?.();
    this.open = this.panels.find((panel) => panel.name.toLowerCase() === name?.toLowerCase()) ?? this.panels[0];
    this.tabs.forEach((tab, index) => {
      const open = this.panels[index] === this.open;
      Object.assign(tab, { ariaSelected: String(open), tabIndex: open ? 0 : -1 });
    });
    this.node.dataset.open = this.#body.ariaLabel = this.open.name;
    this.#shown = [];
  }

  /** @param {Moment} moment */
  update(moment) {
    const given = [moment.position, moment.seat, moment.arrived];
    if (given.every((value, index) => value === this.#shown[index])) return;
    this.#shown = given;
    if (this.open.seated && moment.seat === null) {
      fill(
        this.#body,
        notice("empty", "This is the referee's view.", "Choose a seat above the board, or press its number."),
      );
      return;
    }
    if (this.#body.firstChild !== this.open.node) fill(this.#body, this.open.node);
    this.open.update(moment);
  }
}

/**
 * JSON with a line for each key of the outer object, and otherwise as it was sent.
 * @param {string} json
 */
export function laidOut(json) {
  const fields = Object.entries(JSON.parse(json)).map(
    ([key, value]) => `  ${JSON.stringify(key)}: ${JSON.stringify(value)}`,
  );
  return h(
    "pre",
    { class: "json" },
    "{\n",
    fields.map((field, index) => h("span", {}, field, index + 1 < fields.length ? ",\n" : "\n")),
    "}",
  );
}

/** @type {(name: string, text: () => string, label: string) => HTMLElement} */
export const download = (name, text, label) => {
  const onclick = () => {
    const href = URL.createObjectURL(new Blob([text()]));
    h("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
  };
  return h("button", { onclick, "data-key": name }, label);
};

/**
 * What a seat was sent.
 * @param {Heading} heading
 * @param {(observation: any, moment: Moment) => [Child, Child][]} summarise
 * @returns {Panel}
 */
export function seatPanel(heading, summarise = () => []) {
  const node = h("div");
  const update = (/** @type {Moment} */ moment) => {
    const { seen, position, seat } = moment;
    const next = `${heading.unit} ${position + 1}`;
    if (seen === null) return void fill(node, unsent(heading, position));
    const save = download(`seat-${seat}-${next.replace(" ", "-")}.json`, () => seen, "Save for agon call");
    const about = aside(`Exactly what it was sent for ${next}, less its private memory.`);
    fill(node, facts(summarise(JSON.parse(seen), moment)), section("Observation", about, save, laidOut(seen)));
  };
  return { name: "Seat", node, seated: true, update };
}

/** @param {Heading} heading @param {number} position */
export function unsent(heading, position) {
  const why =
    position === heading.last
      ? "The match is over, so this seat was sent nothing."
      : "This seat is out or not to move, so it was sent nothing.";
  return notice("empty", why, `Step back to an earlier ${heading.unit}.`);
}

/**
 * Seats from best to worst by `key`.
 * @param {Heading} heading
 * @param {(seat: number) => number} key
 */
export const ordered = (heading, key) => range(heading.names.length).sort((a, b) => key(b) - key(a));
