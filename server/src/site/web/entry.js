// An entry: its rating over time, its results against each opponent, and how often it falls back.

import { address, get } from "./api.js";
import { Chart } from "./chart.js";
import { aside, badge, count, facts, h, notice, sum, table, whole } from "./dom.js";
import { matchList } from "./matches.js";
import { card, entryLink, headline, link, percent, plain } from "./parts.js";
import { colourOf } from "./seats.js";
import { versionTable } from "./versions.js";

/** @param {Past["ratings"]} ratings */
function ratingChart(ratings) {
  if (ratings.length < 2) return notice("empty", "It has not played two matches yet.", "Come back in a few minutes.");
  const [chart, first, last] = [
    new Chart("Rating history: its skill, and the uncertainty each way"),
    ratings[0][0],
    ratings[ratings.length - 1][0],
  ];
  /** @type {import("./chart.js").Series} */
  const skill = {
    colour: colourOf(0),
    points: ratings.map(([match, mean]) => [match, mean]),
    band: ratings.map(([match, mean, by]) => [match, mean - by, mean + by]),
  };
  chart.plot([skill], [first, last], false);
  return [
    chart.node,
    h(
      "p",
      { class: "axis muted" },
      [first, last].map((match) => h("span", {}, `match ${whole(match)}`)),
    ),
  ];
}

/** @param {string} entry @param {Past["opponents"]} opponents */
function headToHead(entry, opponents) {
  if (opponents.length === 0) return aside("It has met nobody yet.");
  const rows = opponents
    .toSorted((a, b) => sum(b.results) - sum(a.results))
    .map((opponent) => [
      [entryLink(opponent), h("small", {}, plain(opponent.owner))],
      h(
        "div",
        { class: "split", "aria-hidden": true },
        opponent.results.map((share) => h("span", { "--share": share })),
      ),
      link(address("/matches", { entry, opponent: opponent.entry }), opponent.results.join(" – ")),
    ]);
  return table(["Opponent", "", "#Ahead – level – behind"], rows);
}

/** @param {Visit} visit */
export async function page({ ids: [id] }) {
  /** @type {[{name: string, owner: string, versions: Version[]}, Past, Standings]} */
  const [entry, past, ladder] = await Promise.all([
    get(`/api/v1/entries/${id}`),
    get(`/site/entries/${id}/history`),
    get("/api/v1/standings"),
  ]);
  const standing = ladder.standings.find((standing) => String(standing.entry) === id);
  const fallen = sum(Object.values(past.fallbacks));
  const [turns, window] = [past.generated + fallen, `In its latest ${count(past.matches, "match", "matches")}.`];
  const labels = Object.entries(past.fallbacks).map(([label, times]) => [
    badge(label, "bad"),
    whole(times),
    percent(times / turns),
  ]);
  const which = link(address("/matches", { entry: id, fallbacks: true }), "See those with a fallback.");
  return [
    headline(entry.name, "By ", plain(entry.owner), standing ? ` · ${standing.class} class` : " · not on the ladder"),
    card(
      null,
      facts([
        ["Rank", standing ? `${standing.rank} of ${ladder.standings.length}` : "–"],
        ["Rating", standing?.rating.toFixed(1) ?? "–"],
        ["Skill", standing ? `${standing.mean.toFixed(1)} ± ${standing.uncertainty.toFixed(1)}` : "–"],
        ["Games", whole(standing?.games ?? past.matches)],
        ["Fallback rate", turns ? percent(fallen / turns) : "–"],
      ]),
      ratingChart(past.ratings),
    ),
    h(
      "div",
      { class: "columns" },
      card("Head to head", headToHead(id, past.opponents), aside(window)),
      card(
        "Fallbacks",
        fallen
          ? [table(["Label", "#Turns", "#Rate"], labels), aside(window, " ", which)]
          : [aside(`All ${count(turns, "turn")} stood.`), aside(window)],
      ),
    ),
    card("Versions", versionTable(entry.versions, past.privy)),
    card("Matches", await matchList({ entry: id }, past.privy)),
  ];
}
