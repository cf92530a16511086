// One seat's private log.

import { get } from "./api.js";
import { badge, h, notice, whole, words } from "./dom.js";
import { card, entryLink, headline, link } from "./parts.js";
import { request } from "./reel.js";

/** @param {Visit} visit */
export async function page({ ids: [id, seat] }) {
  const file = `/api/v1/matches/${id}/seats/${seat}/log`;
  const [text, match, { unit }] = await Promise.all([
    (await request(file)).text(),
    get(`/api/v1/matches/${id}`),
    get(`/site/matches/${id}/heading`).catch(() => ({ unit: "turn" })),
  ]);
  const call = (/** @type {string} */ line) => {
    const { round, fuel, label, stage, cause, log } = JSON.parse(line);
    const seen = link(`/matches/${id}#${unit}=${round - 1}&seat=${seat}`, `What it saw in ${unit} ${round}`);
    const outcome = label ? badge(`${label} (${words(stage)})`, "bad") : badge(`${whole(fuel ?? 0)} fuel`);
    return h(
      "li",
      {},
      h("div", {}, seen, outcome),
      cause && h("pre", { class: "text mistake" }, cause),
      log && h("pre", { class: "text" }, log),
    );
  };
  const calls = text.split("\n").filter(Boolean).map(call);
  const rerun = h("code", {}, `agon view match-${id}.replay --agent AGENT --seat ${seat}`);
  const none = notice(
    "empty",
    "Nothing is kept: it printed nothing and never failed, or the log has expired.",
    "To make the log again, download the replay and run ",
    rerun,
  );
  return [
    headline(
      `Log of seat ${seat}`,
      entryLink(match.seats[seat]),
      " in ",
      link(`/matches/${id}`, `match ${id}`),
      ". Only its owner and the organizer can read this.",
    ),
    card(
      null,
      calls.length
        ? [
            h("ol", { class: "calls" }, calls),
            h("a", { class: "button", href: file, download: `seat-${seat}.jsonl` }, "Download"),
          ]
        : none,
    ),
  ];
}
