// The panels of Ants: the table with its charts, and the list of events.

import { Chart } from "./chart.js";
import { aside, badge, brief, count, fill, h, notice, range, sum, table, whole, words } from "./dom.js";
import { ordered } from "./panels.js";
import { colourOf, who } from "./seats.js";

export const LANES = ["Battles", "Razes", "Fallbacks"];
/** So many deaths fill a battle's bar. */
const GREAT_BATTLE = 16;
const MAX_EVENTS = 500;

/** @typedef {AntsFrame["seats"][0]} Colony */
/** @type {[string, (colony: Colony) => number | null][]} */
const MEASURES = [
  ["Ants", (colony) => colony.ants.length],
  ["Score", (colony) => colony.score],
  ["Fuel", (colony) => colony.fuel],
];

/**
 * A seat that has forfeited is marked by the strikes that led there.
 * @param {string[]} names
 * @param {AntsFrame} frame
 */
export function marksOf(names, { seats, razed }) {
  /** @type {(Mark & {cell?: number})[]} */
  const marks = [];
  if (seats.some((colony) => colony.kills > 0)) {
    const losses = seats.flatMap(({ fallen }, seat) => (fallen.length ? [`${names[seat]} ${fallen.length}`] : []));
    const weight = Math.min(1, Math.sqrt(sum(seats.map(({ fallen }) => fallen.length)) / GREAT_BATTLE));
    marks.push({ lane: 0, seat: null, weight, text: `Battle. Ants lost: ${losses.join(", ")}` });
  }
  for (const [cell, owner, by] of razed) {
    marks.push({ lane: 1, seat: by ?? owner, cell, text: `${names[by ?? owner]} razed a hill of ${names[owner]}` });
  }
  seats.forEach(({ fallback }, seat) => {
    const [label, stage] = fallback ?? [];
    if (label && label !== "forfeited")
      marks.push({ lane: 2, seat, text: `${names[seat]} fell back: ${label} (${words(stage ?? "")})` });
  });
  return marks;
}

/** @param {Heading<AntsScenery>} heading @param {Controls} controls @returns {Panel<AntsFrame>} */
export function matchPanel(heading, controls) {
  const charts = MEASURES.map(([name]) => new Chart(name, (position) => controls.seek(position)));
  const columns = ["Seat", "#Score", "#Ants", "#Hive", "#Fuel"];
  const standings = table(
    columns,
    heading.names.map(() => columns.map(() => "")),
  );
  const rows = [...standings.querySelectorAll("tbody tr")];
  /**
   * What each row's first cell says, which seldom changes.
   * @type {string[]}
   */
  const labels = [];
  let plotted = 0;

  const update = (/** @type {Moment<AntsFrame>} */ { frame, frames, position, arrived }) => {
    if (arrived !== plotted)
      charts.forEach((chart, index) =>
        chart.plot(seriesOf(frames.slice(0, arrived), MEASURES[index][1]), [0, heading.last]),
      );
    plotted = arrived;
    charts.forEach((chart) => chart.point(position));
    const final = position === heading.last ? heading.result?.seats : undefined;
    ordered(heading, (seat) => (final ? -final[seat].rank : frame.seats[seat].score)).forEach((seat, place) => {
      const { score, ants, hive, fuel, fallback } = frame.seats[seat];
      const [first, ...cells] = rows[place].children;
      const [rank, state] = [final && `#${final[seat].rank}`, fallback?.[0] ?? (ants.length === 0 && "out")];
      const label = [seat, rank, state].join();
      if (label !== labels[place])
        fill(
          first,
          who(heading.names, seat),
          rank && badge(rank, rank === "#1" ? "good" : ""),
          state && badge(state, fallback ? "bad" : ""),
        );
      labels[place] = label;
      [whole(score), whole(ants.length), whole(hive), fuel === null ? "–" : brief(fuel)].forEach(
        (text, column) => (cells[column].textContent = text),
      );
    });
  };
  const key = aside(
    "Rings are hills, dashed once razed. Green dots are food. A cross is where an ant started the turn that it died in.",
  );
  return {
    name: "Match",
    node: h(
      "div",
      {},
      standings,
      charts.map((chart) => chart.node),
      key,
    ),
    update,
  };
}

/** @param {AntsFrame[]} frames @param {(colony: Colony) => number | null} measure */
function seriesOf(frames, measure) {
  return range(frames[0]?.seats.length ?? 0).map((seat) => {
    /** @type {[number, number][]} */
    const points = [];
    frames.forEach((frame, position) => {
      const value = measure(frame.seats[seat]);
      if (value !== null) points.push([position, value]);
    });
    return { colour: colourOf(seat), points };
  });
}

/**
 * @param {Heading<AntsScenery>} heading
 * @param {(position: number, cell?: number) => void} visit
 * @returns {Panel<AntsFrame>}
 */
export function eventsPanel(heading, visit) {
  const node = h("div");
  let listed = 0;
  const update = (/** @type {Moment<AntsFrame>} */ { frames, arrived }) => {
    if (arrived === listed) return;
    listed = arrived;
    const events = frames.flatMap((frame, position) =>
      marksOf(heading.names, frame).map((mark) => ({ ...mark, position })),
    );
    const notable = events.filter((event) => event.weight === undefined || event.weight >= 0.6);
    const item = (/** @type {typeof events[0]} */ { position, cell, text }) =>
      h(
        "li",
        {},
        h("button", { onclick: () => visit(position, cell) }, h("b", {}, whole(position)), h("bdi", {}, text)),
      );
    const rest = events.length - Math.min(notable.length, MAX_EVENTS);
    fill(
      node,
      notable.length === 0 &&
        notice("empty", "No hill was razed, and no seat fell back.", "Press Space to watch the match."),
      h("ol", { class: "events" }, notable.slice(0, MAX_EVENTS).map(item)),
      rest > 0 && aside(`The timeline has ${count(rest, "smaller or later event")}.`),
    );
  };
  return { name: "Events", node, update };
}
