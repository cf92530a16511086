// The series: what comes next, who plays, and who has left.

import { every, get } from "./api.js";
import { aside, badge, count, fill, h, notice, table } from "./dom.js";
import { card, entryLink, headline, link, paged, plain, time } from "./parts.js";

/**
 * It ticks for as long as it is on the page.
 * @param {string} until
 */
export function countdown(until) {
  const node = h("span", { role: "timer" });
  const tick = () => {
    const left = Math.max(0, Math.round((Date.parse(until) - Date.now()) / 1000));
    const parts = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60];
    node.textContent = left ? parts.map((part) => String(part).padStart(2, "0")).join(":") : "any moment";
    setTimeout(() => node.isConnected && tick(), 1000);
  };
  tick();
  return node;
}

/** @param {Series} series */
function hero({ game, next_opens, stopped }) {
  const live = game?.match === null;
  const [what, when] = live
    ? [`Round ${game.rounds + 1} is called in`, game.next_round]
    : [`Game ${(game?.game ?? 0) + 1} opens in`, next_opens];
  const untimed = live
    ? `Round ${game.rounds + 1} is being played`
    : stopped
      ? "The series has stopped"
      : "The next game opens once its models are ready";
  const next = when
    ? [h("p", { class: "muted" }, what), h("div", { class: "countdown" }, countdown(when)), aside(time(when))]
    : h("h2", {}, untimed);
  const watch =
    game &&
    h(
      "a",
      { class: "button primary", href: live ? "/live" : `/matches/${game.match}` },
      live ? `Watch game ${game.game} live` : `Watch game ${game.game}`,
    );
  return h(
    "div",
    { class: "hero" },
    h("div", {}, live && badge("live", "bad"), next, stopped && aside("Its organizer's page says why.")),
    watch,
  );
}

/** @param {Model[]} models @param {(model: Model) => Child} note */
const cards = (models, note) =>
  h(
    "ul",
    { class: "roster" },
    models.map((model) => h("li", {}, entryLink(model), note(model))),
  );

/** @param {Model} model */
const health = ({ verified, available }) =>
  verified ? !available && badge("not answering", "bad") : badge("not verified", "warn");

/** @param {Substitution} change */
const substitution = (change) => [plain(change.in), " for ", plain(change.out), ": ", plain(change.reason)];

/** @param {SeriesGame} game */
function row({ game, match, opened, ranking, immune, eliminated, joined, paused, drawn_from, substitutions }) {
  const none = h("span", { class: "muted" }, paused ? "Nobody: rotation paused" : "Nobody");
  const spared =
    immune !== null && ranking?.at(-1) === immune && h("small", {}, plain(immune), " came last, but was immune");
  return [
    [
      link(`/matches/${match}`, `Game ${game}`),
      h("small", {}, time(opened)),
      substitutions.map((change) => h("small", {}, "Substituted before it: ", substitution(change))),
    ],
    ranking ? h("b", {}, plain(ranking[0])) : badge("failed the gate", "warn"),
    [eliminated === null ? none : plain(eliminated), spared],
    joined !== null && [
      plain(joined),
      h("small", { title: drawn_from.join(", ") }, `drawn from ${count(drawn_from.length, "candidate")}`),
    ],
  ];
}

/** @param {Series} series */
async function overview(series) {
  const { roster, immune, pool, eliminated, pending_substitutions, game } = series;
  const games = (/** @type {SeriesGame[]} */ games) =>
    games.length
      ? table(["Game", "Winner", "Eliminated", "Joined"], games.map(row))
      : notice("empty", "No game has ended yet.", "Come back after the first one.");
  return [
    headline(
      "The series",
      "Six models play each game. The winner gains immunity, and the last without it gives way to a candidate.",
    ),
    card(
      null,
      hero(series),
      game && aside(`The hash of game ${game.game}'s seed, published as it opened: `, h("code", {}, game.seed_hash)),
    ),
    card(
      "Roster",
      roster.length
        ? cards(roster, (model) => [model.name === immune && badge("immune", "good"), health(model)])
        : aside("It is made of the first six models that are verified."),
      pending_substitutions.map((change) => aside("After this game, the organizer substitutes ", substitution(change))),
    ),
    h(
      "div",
      { class: "columns" },
      card(
        "Candidates",
        cards(pool, health),
        pool.length < 2 && aside("With fewer than two, rotation pauses and nobody leaves."),
      ),
      card("Eliminated", eliminated.length ? cards(eliminated, () => null) : aside("Nobody is out.")),
    ),
    card("Games", await paged((before) => get("/api/v1/series/games", { before }), games)),
  ];
}

export async function page() {
  const node = h("div", { class: "stack" });
  let shown = "";
  const refresh = async () => {
    const series = await get("/api/v1/series");
    if (JSON.stringify(series) !== shown) fill(node, await overview(series));
    shown = JSON.stringify(series);
  };
  await refresh();
  every(3, refresh);
  return node;
}
