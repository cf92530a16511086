// One match in the viewer.

import { get } from "./api.js";
import { aside, badge, failed, h, section, table, words } from "./dom.js";
import { entryLink, headline, link, plain, time } from "./parts.js";
import { served } from "./reel.js";
import { symbol } from "./seats.js";
import { watch } from "./watch.js";

/** @param {Visit} visit */
export async function page({ ids: [id], owner, organizer }) {
  /** @type {Listed} */
  const match = await get(`/api/v1/matches/${id}`);
  const rows = match.seats.map((seat, number) => [
    seat.rank,
    [symbol(number), " ", entryLink(seat), h("small", {}, plain(seat.owner), ` · ${seat.class}`)],
    Object.entries(seat.fallbacks).map(([label, count]) => badge(`${count} ${label}`, "bad")),
    (organizer || seat.owner === owner?.name) && link(`/matches/${id}/logs/${number}`, "Log"),
  ]);
  const check = aside(
    "Anyone can check it with ",
    h("code", {}, `agon verify match-${id}.replay`),
    ". Its digest is ",
    h("code", {}, match.digest),
    ".",
  );
  const entries = {
    name: "Entries",
    node: h("div", {}, section("The result", table(["#Rank", "Entry", "Fallbacks", ""], rows), check)),
    update() {},
  };
  const base = `/site/matches/${id}`;
  const player = await get(`${base}/heading`).then(
    (heading) => watch(heading, served(base), () => [entries]).node,
    failed,
  );
  const about = [
    time(match.played),
    ` · ${words(match.end)} · `,
    link(`/api/v1/matches/${id}/replay`, "Download the replay"),
  ];
  return h("div", { class: "wide" }, headline(`Match ${id}`, about), player);
}
