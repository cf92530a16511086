// The viewer for a game that has none of its own: its states and observations, as JSON.

import { fill, h, table } from "./dom.js";
import { laidOut, seatPanel } from "./panels.js";
import { who } from "./seats.js";

/** @param {Heading} heading @returns {Show} */
export function plainShow(heading) {
  const stage = h("div", { class: "plain" });
  const rows = (heading.result?.seats ?? []).map(({ rank, score }, seat) => [rank, who(heading.names, seat), score]);
  return {
    title: heading.game,
    stage,
    panels: [{ name: "Result", node: table(["#Rank", "Seat", "#Score"], rows), update() {} }, seatPanel(heading)],
    lanes: [],
    marks: () => [],
    rate: 2,
    draw: ({ frame, seat, seen }) => void fill(stage, laidOut(seat === null ? JSON.stringify(frame) : (seen ?? "{}"))),
  };
}
