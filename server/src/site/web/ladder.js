// The ladder, with each rating's uncertainty.

import { address, asked, every, get } from "./api.js";
import { aside, badge, count, fill, h, notice, table, whole } from "./dom.js";
import { card, entryLink, headline, link, plain, time } from "./parts.js";

/** The bar reaches so many standard deviations each way. */
const REACH = 2;

/** @param {About} league */
function season({ phase, opens, closes }) {
  if (phase === "upcoming") return [badge("upcoming", "warn"), opens && [" Uploads open ", time(opens), "."]];
  if (phase === "open") return [badge("open for uploads", "good"), closes && [" Uploads close ", time(closes), "."]];
  return phase === "final"
    ? [badge("final", "warn"), " The entries are frozen while the final is played."]
    : [badge("closed"), " These are the final results."];
}

/** @param {Standings} ladder @param {string | null} own the visitor's name */
function standingsTable({ standings, phase, matches }, own) {
  if (standings.length === 0)
    return notice("empty", "No agent is playing here yet.", link("/start", "Build one"), " and upload it.");
  const ends = standings.flatMap(({ mean, uncertainty }) => [mean - REACH * uncertainty, mean + REACH * uncertainty]);
  const [low, high] = [ends.reduce((a, b) => Math.min(a, b)), ends.reduce((a, b) => Math.max(a, b))];
  const along = (/** @type {number} */ value) => `${(100 * (value - low)) / (high - low || 1)}%`;
  const rows = standings.map((standing) => {
    const { rank, owner, rating, mean, uncertainty, games } = standing;
    const bar = {
      "--from": along(mean - REACH * uncertainty),
      "--to": along(mean + REACH * uncertainty),
      "--mean": along(mean),
    };
    return [
      h("span", { class: `rank rank-${rank}` }, rank),
      [
        entryLink(standing),
        owner === own && badge("yours", "good"),
        h("small", {}, plain(owner), ` · ${standing.class}`),
      ],
      h("b", {}, rating.toFixed(1)),
      h(
        "div",
        { class: "skill" },
        h("div", { class: "interval", "aria-hidden": true, ...bar }),
        `${mean.toFixed(1)} ± ${uncertainty.toFixed(1)}`,
      ),
      whole(games),
    ];
  });
  const rule =
    phase === "closed"
      ? "The rating is the final's Elo."
      : "The rating is the skill less three times its uncertainty, so it rises as an entry proves itself.";
  return [
    table(["", "Entry", "#Rating", "Skill", "#Games"], rows),
    aside(`${rule} A bar spans twice the uncertainty each way. ${count(matches, "match", "matches")} on record.`),
  ];
}

/** @param {Visit} visit */
export async function page({ league, owner }) {
  const [chosen, body] = [asked().class ?? "", h("div", { class: "ladder" })];
  const refresh = async () =>
    fill(body, standingsTable(await get("/api/v1/standings", { class: chosen }), owner?.name ?? null));
  await refresh();
  every(5, refresh);
  const choice = (/** @type {string} */ name) =>
    h(
      "a",
      { class: "button", href: address(location.pathname, { class: name }), "aria-current": name === chosen },
      name || "All classes",
    );
  const classes = h(
    "nav",
    { class: "choices", "aria-label": "Class" },
    ["", ...Object.keys(league.classes)].map(choice),
  );
  return [headline("Ladder", season(league)), card(null, classes, body)];
}
