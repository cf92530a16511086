// The Land Wars viewer. A seat's view is drawn from its observation.

import { count, h, words } from "./dom.js";
import { HexBoard } from "./land-wars-board.js";
import { declaredPanel, slotsPanel } from "./land-wars-record.js";
import { donePanel, saidPanel, tablePanel } from "./land-wars-round.js";
import { seatPanel } from "./panels.js";

/** So many captures fill a round's bar. */
const MOST_CAPTURES = 12;

/** @param {string[]} names @param {WarFrame} frame @returns {Mark[]} */
function marksOf(names, { battles, slots }) {
  const captures = battles.filter((battle) => battle.outcome === "captured").length;
  const fought = {
    lane: 0,
    seat: null,
    weight: Math.min(1, captures / MOST_CAPTURES),
    text: `${count(battles.length, "attack")}, ${count(captures, "capture")}`,
  };
  const fallbacks = slots.filter((slot) => slot.label);
  return [
    ...(battles.length ? [fought] : []),
    ...fallbacks.map(({ seat, label, stage }) => ({
      lane: 1,
      seat,
      text: `${names[seat]} fell back: ${label} (${words(stage ?? "")})`,
    })),
  ];
}

/** @type {(seen: any) => [Child, Child][]} */
const summarise = ({ allowance, options, messages }) => [
  ["Allowance", allowance],
  ["Attack options", options.attack.length],
  ["Messages so far", messages.length],
];

/** @param {Heading<WarScenery>} heading @param {Controls} controls @returns {Show<WarFrame>} */
export function landWarsShow(heading, controls) {
  const { names } = heading;
  const [board, caption] = [new HexBoard(names), h("div", { class: "caption" })];
  /** @type {Moment<WarFrame> | undefined} */
  let shown;

  /** @param {Moment<WarFrame>} moment */
  function draw(moment) {
    const { frame, seat, seen } = moment;
    if (frame === shown?.frame && seat === shown.seat) return;
    shown = moment;
    const view = seat === null ? frame : JSON.parse(seen ?? "{}");
    board.draw(view.board ?? [], view.battles ?? [], view.fortifies ?? []);
    const rings = heading.result ? "Rings are resources." : "Resources and seats' views open at the end.";
    caption.textContent =
      seat === null
        ? `${rings} Solid arrows captured.`
        : `What ${names[seat]} knew going into round ${frame.round + 1}`;
  }

  const record = [
    donePanel(heading, (attack) => board.single(attack)),
    saidPanel(heading),
    declaredPanel(heading),
    slotsPanel(heading, controls),
  ];
  return {
    title: "Land Wars",
    stage: h("div", { class: "field", "--aspect": "690 / 660" }, board.node, caption),
    panels: [tablePanel(heading), ...record, ...(heading.result ? [seatPanel(heading, summarise)] : [])],
    lanes: ["Captures", "Fallbacks"],
    marks: (frame) => marksOf(names, frame),
    rate: 0.5,
    draw,
  };
}
