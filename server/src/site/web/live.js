// Following the series' game as its rounds are published.

import { every, get } from "./api.js";
import { badge, fill, h, notice } from "./dom.js";
import { headline, link } from "./parts.js";
import { served } from "./reel.js";
import { countdown } from "./series.js";
import { watch } from "./watch.js";

const POLL_S = 2;

/** @returns {Promise<SeriesGame | null>} */
const latest = async () => (await get("/api/v1/series")).game;

export async function page() {
  const game = await latest();
  if (!game) {
    every(POLL_S, async () => (await latest()) && location.reload());
    return [
      headline("Watch"),
      notice("empty", "No game has opened yet.", "It will appear here. ", link("/", "The series"), " says when."),
    ];
  }
  if (game.match !== null) {
    location.replace(`/matches/${game.match}${location.hash || `#round=${game.rounds}`}`);
    return null;
  }
  const [base, next] = [`/site/live/${game.game}`, h("span", { role: "status" })];
  const player = watch(await get(`${base}/heading`), (seat) => served(base)(seat, 0));
  const tell = (/** @type {SeriesGame} */ { rounds, next_round }) =>
    fill(next, ` Round ${rounds + 1} `, next_round ? ["is called in ", countdown(next_round)] : "is being played");
  tell(game);
  every(POLL_S, async () => {
    const now = await latest();
    // Once it has ended, the replay has what was secret.
    if (now?.game !== game.game || now.match !== null) {
      const ended = await get("/api/v1/series/games", { before: game.game + 1, limit: 1 });
      const [{ match, rounds }] = ended.items;
      const link = new URLSearchParams(location.hash.slice(1));
      if (!link.has("round")) link.set("round", rounds);
      location.replace(`/matches/${match}#${link}`);
    } else if (now.rounds > player.heading.last) {
      player.grow(now.rounds);
      tell(now);
    }
  });
  return h("div", { class: "wide" }, headline(`Game ${game.game}`, badge("live", "bad"), next), player.node);
}
