// The list of matches, and its filters.

import { address, asked, get } from "./api.js";
import { badge, failed, fill, h, notice, sum, table, whole, words } from "./dom.js";
import { card, entryLink, field, headline, link, paged, select, time } from "./parts.js";

/**
 * @param {Record<string, string>} filter
 * @param {boolean} privy whether to link to the logs of the filter's entry
 */
export function matchList(filter, privy = false) {
  const row = (/** @type {Listed} */ { id, seats, played, rounds, end, stage }) => {
    const place = (/** @type {Listed["seats"][0]} */ seat) => {
      const fallbacks = sum(Object.values(seat.fallbacks));
      const trouble = fallbacks > 0 && badge(seat.forfeited ? "forfeited" : `${whole(fallbacks)} fell back`, "bad");
      return h(
        "li",
        { class: seat.rank === 1 ? "first" : null },
        entryLink(seat),
        trouble,
        h("span", { class: "muted" }, ` ${seat.score}`),
      );
    };
    const own = seats.findIndex((seat) => String(seat.entry) === filter.entry);
    return [
      [
        link(`/matches/${id}`, `Match ${id}`),
        ["final", "provisional"].includes(stage) && badge(stage, "warn"),
        h("small", {}, time(played)),
      ],
      h("ol", { class: "places" }, seats.toSorted((a, b) => a.rank - b.rank).map(place)),
      [
        words(end),
        h("small", {}, `after ${whole(rounds)}`, privy && [" · ", link(`/matches/${id}/logs/${own}`, "log")]),
      ],
    ];
  };
  const show = (/** @type {Listed[]} */ matches, /** @type {boolean} */ more) => {
    if (matches.length) return table(["Match", "Best first, with scores", "Ending"], matches.map(row));
    if (more)
      return notice("empty", "None of the latest matches fits.", "Look through older ones, or loosen a filter.");
    return notice(
      "empty",
      "There is no such match yet.",
      "Loosen any filter. Matches start once enough owners have an agent.",
    );
  };
  return paged((before) => get("/site/matches", { ...filter, before }), show);
}

/** @param {Visit} visit */
export async function page({ series }) {
  const filter = asked();
  /** @type {Standings} */
  const { standings } = await get("/api/v1/standings");
  const entries = (/** @type {string} */ name) => {
    const known = new Map(standings.map(({ entry, name, owner }) => [String(entry), `${name} (${owner})`]));
    if (filter[name] && !known.has(filter[name])) known.set(filter[name], `Entry ${filter[name]}`);
    return select(name, [["", "Any"], ...known], filter[name]);
  };
  const either = (/** @type {string} */ name, /** @type {Record<string, string>} */ options) =>
    select(name, [["", "Any"], ...Object.entries(options)], filter[name]);
  const won = either("won", { true: "It came first", false: "It did not" });
  const list = h("div", {}, await matchList(filter));
  won.disabled = !filter.entry;
  let latest = "";
  const onchange = async () => {
    won.disabled = !new FormData(filters).get("entry");
    const chosen = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(filters)));
    const place = (latest = address("/matches", chosen));
    history.replaceState(null, "", place);
    const found = await matchList(chosen).catch(failed);
    if (place === latest) fill(list, found);
  };
  const filters = h(
    "form",
    { class: "fields", onchange },
    [field("Entry", entries("entry")), field("Against", entries("opponent")), field("Result", won)],
    [
      field("Fallbacks", either("fallbacks", { true: "Some", false: "None" })),
      field(
        "Stage",
        either(
          "stage",
          series ? { series: "Passed the gate", provisional: "Provisional" } : { ladder: "Ladder", final: "Final" },
        ),
      ),
    ],
  );
  return [
    headline("Matches", "Newest first. Each one can be watched through any seat's eyes."),
    card(null, filters, list),
  ];
}
