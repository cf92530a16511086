// Choosing a game's viewer, and making a whole page of it.

import { antsShow } from "./ants.js";
import { failed, fill, h, notice, words } from "./dom.js";
import { landWarsShow } from "./land-wars.js";
import { masthead } from "./masthead.js";
import { Player } from "./player.js";
import { distinct } from "./seats.js";
import { sketchShow } from "./sketch.js";

/** @typedef {Show & {overlay?: (overlay: Overlay | null) => void}} GameShow */

/** @type {Map<string, (heading: Heading, controls: Controls) => GameShow>} */
const SHOWS = new Map(Object.entries({ ants: antsShow, "land-wars": landWarsShow }));

/** @typedef {(heading: Heading, show: GameShow, controls: Controls) => Panel[]} Extras */

/** @param {Heading} given @param {Source} source @param {Extras} extras further panels */
export function watch(given, source, extras = () => []) {
  const heading = { ...given, names: distinct(given.names) };
  return new Player(heading, source, (controls) => {
    const show = (SHOWS.get(heading.component ?? heading.game) ?? sketchShow)(heading, controls);
    return { ...show, panels: [...show.panels, ...extras(heading, show, controls)] };
  });
}

/** @param {() => Promise<Player>} open */
export async function standalone(open) {
  const [title, main] = [
    h("h1", { class: "billing" }),
    h("main", { class: "theatre" }, notice("loading", "Opening the replay")),
  ];
  fill(document.body, masthead("Agon", null, title), main);
  try {
    const { node, show, heading } = await open();
    const billing = heading.names.length === 2 ? heading.names.join(" against ") : `${heading.names.length} seats`;
    document.title = `${show.title}: ${billing}`;
    fill(
      title,
      show.title,
      h("bdi", { class: "muted" }, billing),
      h("span", { class: "badge" }, words(heading.result?.end ?? "")),
    );
    fill(main, node);
  } catch (error) {
    fill(main, failed(error));
  }
}
