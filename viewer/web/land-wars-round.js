// One round of Land Wars: the table, and what was done and said. Those two are never mixed.

import { aside, badge, capital, count, fill, h, notice, section, sum, table, words } from "./dom.js";
import { cellName } from "./land-wars-board.js";
import { who } from "./seats.js";

/** @typedef {Heading<WarScenery>} War */

export const opening = () => notice("empty", "This is the opening position.", "Step forward to see a round.");

/** @param {War} heading @returns {Panel<WarFrame>} */
export function tablePanel({ names, scenery: { rounds, immune, needed } }) {
  const node = h("div");
  const update = (/** @type {Moment<WarFrame>} */ { frame }) => {
    const over = frame.round === rounds;
    const name = (/** @type {number} */ seat) => [who(names, seat), seat === immune && badge("immune")];
    const columns = ["#Rank", "Model", "#Cells", "#Res.", ...(over ? ["#Won"] : []), "#Troops"];
    const rows = frame.standings.map(({ rank, seat, cells, resources, captures, troops }) => [
      rank,
      name(seat),
      cells,
      resources ?? "–",
      ...(over ? [captures] : []),
      troops,
    ]);
    const rule = over
      ? "By cells, resource cells, attacks won, troops, and then a recorded draw."
      : "Until the end, successful attacks are left out.";
    const meter = (/** @type {number} */ value, /** @type {number} */ mark, /** @type {number} */ all) =>
      h("div", {
        class: "gauge",
        "--value": value / all,
        "--mark": mark / all,
        role: "img",
        "aria-label": `${value} of ${all}; ${mark} are needed`,
      });
    const coverage = frame.record.map(({ n, halves, enough }, seat) => [
      who(names, seat),
      meter(n, needed.rounds, rounds),
      `${n}/${rounds}`,
      halves.join(" + "),
      enough ? badge("met", "good") : badge(over ? "short" : "not yet", over ? "bad" : ""),
    ]);
    const [generated, slots] = [sum(frame.record.map(({ n }) => n)), rounds * names.length];
    const verdict = frame.gate
      ? badge("passed", "good")
      : badge(over ? "failed: no result" : "not yet passed", over ? "bad" : "");
    fill(
      node,
      section(
        ["Standings ", badge(frame.provisional ? "provisional" : "final", frame.provisional ? "warn" : "good")],
        rows.length ? [table(columns, rows), aside(rule)] : opening(),
      ),
      section(
        ["Coverage gate ", verdict],
        table(
          ["Model", "Generated", "#", "#Halves", ""],
          [...coverage, [h("b", {}, "All"), meter(generated, needed.turns, slots), `${generated}/${slots}`, "", ""]],
        ),
        aside(
          `A result needs ${needed.turns} model-generated turns in all, and from each model ${needed.rounds}, with one in each half.`,
        ),
      ),
    );
  };
  return { name: "Table", node, update };
}

/**
 * @param {War} heading
 * @param {(attack: number | null) => void} single
 * @returns {Panel<WarFrame>}
 */
export function donePanel({ names }, single) {
  const node = h("div");
  const side = (/** @type {number | null} */ troops, /** @type {number} */ roll) => [
    `${troops} + `,
    h("span", { class: "die", title: "The roll" }, roll),
  ];
  /** @type {(battle: Battle, index: number) => HTMLElement} */
  const attack = ({ seat, from, to, outcome, committed, rolls, defenders, defender }, index) => {
    const [on, off] = [() => single(index), () => single(null)];
    const target = rolls && [" attacks ", defender === null ? "the centre" : who(names, defender)];
    return h(
      "li",
      { tabindex: 0, onpointerenter: on, onfocus: on, onpointerleave: off, onblur: off },
      h(
        "div",
        {},
        who(names, seat),
        target,
        badge(rolls ? outcome : `cancelled: ${words(outcome)}`, outcome === "captured" ? "solid" : ""),
      ),
      h(
        "div",
        { class: "muted" },
        `${cellName(from)} → ${cellName(to)}`,
        rolls && h("span", {}, side(committed, rolls[0]), " against ", side(defenders, rolls[1])),
      ),
    );
  };
  const update = (/** @type {Moment<WarFrame>} */ { frame: { round, battles, slots, fortifies } }) => {
    if (round === 0) return void fill(node, opening());
    const placed = slots.map(({ seat, sheet, label }) => [
      [who(names, seat), label && badge("fallback", "bad")],
      sheet.reinforce.map(({ cell, troops }) => `${troops} on ${cellName(cell)}`).join(", ") || "none",
    ]);
    const moved = fortifies.map(({ seat, from, to, troops, cancelled }) => [
      who(names, seat),
      [`${count(troops, "troop")}, ${cellName(from)} → ${cellName(to)}`, cancelled && badge("cancelled")],
    ]);
    fill(
      node,
      section(
        "Attacks, in the order fought",
        battles.length ? h("ol", { class: "attacks" }, battles.map(attack)) : aside("Nobody attacked."),
      ),
      section("Reinforcements", table(["Model", "Placed"], placed)),
      moved.length > 0 && section("Fortifies", table(["Model", "Moved"], moved)),
    );
  };
  return { name: "Done", node, update };
}

/** @type {(text: string | undefined, hidden: boolean | undefined) => Child} */
const quoted = (text, hidden) =>
  hidden ? h("em", { class: "muted" }, "This text was hidden.") : h("bdi", { class: "quote" }, text);

/** @param {War} heading @returns {Panel<WarFrame>} */
export function saidPanel({ names }) {
  const node = h("div");
  const update = (/** @type {Moment<WarFrame>} */ { frame: { round, slots } }) => {
    if (round === 0) return void fill(node, opening());
    const tones = new Map([
      ["friendly", "good"],
      ["hostile", "bad"],
    ]);
    const messages = slots.flatMap(({ seat, sheet }) =>
      (sheet.messages ?? []).map(({ to, tone, text, hidden }) =>
        h(
          "li",
          {},
          h("div", {}, who(names, seat), " to ", who(names, to), badge(tone, tones.get(tone))),
          quoted(text, hidden),
        ),
      ),
    );
    const strategies = slots.map(({ seat, sheet, label }) =>
      h(
        "li",
        {},
        h("div", {}, who(names, seat), label && badge(label, "bad")),
        label ? h("em", { class: "muted" }, "A fallback says nothing.") : quoted(sheet.strategy, sheet.strategy_hidden),
      ),
    );
    fill(
      node,
      section(
        "Messages",
        messages.length
          ? [h("ul", { class: "speech" }, messages), aside("The sender declares the tone. Nothing binds anyone.")]
          : aside("Nobody sent one."),
      ),
      section("Strategies", h("ul", { class: "speech" }, strategies)),
    );
  };
  return { name: "Said", node, update };
}

/** @param {string[]} names @param {WarSlot} slot */
export function objectiveOf(names, { sheet: { objective } }) {
  if (!objective) return h("em", { class: "muted" }, "none: a fallback");
  return [capital(objective.kind), typeof objective.target === "number" && [" → ", who(names, objective.target)]];
}
