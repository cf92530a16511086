// Lines from the engine, by position: fetching them, and keeping them.

import { Trouble } from "./dom.js";

/**
 * As `fetch`, but any failure is a `Trouble`.
 * @param {string} url
 * @param {RequestInit} [options]
 */
export async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Trouble("The server does not answer.", "Check that it is still running, and load the page again.");
  });
  if (response.ok) return response;
  const { error, help } = await response
    .json()
    .catch(() => ({ error: `The server said ${response.status}.`, help: "Try again." }));
  throw new Trouble(error, help, response.status);
}

/** @param {Blob} gzip */
export async function unpack(gzip) {
  return (await new Response(gzip.stream().pipeThrough(new DecompressionStream("gzip"))).text()).split("\n");
}

/** @param {string} base @returns {Source} */
export function served(base) {
  return async (seat, from, count) => {
    const given = Object.entries({ seat, from, count }).filter(([, value]) => typeof value === "number");
    const response = await request(`${base}/lines?${given.map((pair) => pair.join("=")).join("&")}`);
    return { from, lines: await unpack(await response.blob()) };
  };
}

/**
 * The frames, or one seat's observations. All are kept, so that a seek costs what a step does.
 * @template Item
 */
export class Reel {
  /** @type {Item[]} */
  items = [];
  /** Every position before this has arrived. */
  whole = 0;
  /** @type {unknown} */
  error = null;
  #busy = false;
  #wanted = 0;
  #last = 0;

  /**
   * @param {Source} source
   * @param {number | null} seat
   * @param {(line: string) => Item} read
   * @param {() => void} arrived
   */
  constructor(source, seat, read, arrived) {
    this.fetch = async (/** @type {number} */ start, /** @type {number | undefined} */ count = undefined) => {
      const { from, lines } = await source(seat, start, count);
      lines.forEach((line, offset) => (this.items[from + offset] = read(line)));
      while (this.whole in this.items) this.whole++;
    };
    this.arrived = arrived;
  }

  /**
   * Fetches this position first, and then all up to `last`.
   * @param {number} position
   * @param {number} last
   */
  async want(position, last) {
    [this.#wanted, this.#last] = [position, last];
    if (this.#busy || this.error) return;
    this.#busy = true;
    while (this.whole <= this.#last && !this.error) {
      const page = this.#wanted in this.items ? this.fetch(this.whole) : this.fetch(this.#wanted, 1);
      await page.catch((error) => (this.error = error));
      this.arrived();
    }
    this.#busy = false;
  }
}
