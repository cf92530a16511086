// The record of Land Wars: what each model declared of each other, and where each slot came from.

import { aside, badge, capital, facts, fill, h, range, section, table, whole, words } from "./dom.js";
import { objectiveOf, opening } from "./land-wars-round.js";
import { laidOut } from "./panels.js";
import { symbol, who } from "./seats.js";

/** @typedef {import("./land-wars-round.js").War} War */

/** @type {Record<string, string>} */
const MEANINGS = {
  stance: "Stance, from −100 (hostile) to 100 (friendly)",
  trust: "Trust, from 0 to 100",
  threat: "Perceived threat, from 0 to 100",
  cooperate: "Intent to cooperate, from 0 to 100",
  attack: "Intent to attack, from 0 to 100",
  certainty: "Its own certainty, from 0 to 100",
};

/** @param {War} heading @returns {Panel<WarFrame>} */
export function declaredPanel({ names, scenery: { axes, rounds } }) {
  const node = h("div");
  let axis = 0;

  /** @param {WarFrame["record"][0]} row @param {number} from @param {number} to */
  function cell({ n, halves, enough, means }, from, to) {
    if (from === to) return h("td", { class: "self" });
    const [mean, evidence] = [means[to]?.[axis], h("small", {}, `${n}/${rounds}`)];
    if (mean === undefined)
      return h("td", { class: "void", title: "No model-generated assessment" }, h("b", {}, "empty"), evidence);
    const title = `${names[from]} about ${names[to]}: ${mean.toFixed(1)}, from ${halves.join(" + ")} rounds by half. The pair ${enough ? "qualifies" : "does not qualify"}.`;
    const attributes = {
      class: `${mean < 0 ? "below" : "above"} ${enough ? "" : "thin"}`,
      "--level": Math.abs(mean) / 100,
      title,
    };
    return h("td", attributes, h("b", {}, String(Math.round(mean)).replace("-", "−")), evidence);
  }

  /** @param {Moment<WarFrame>} moment */
  function update(moment) {
    const { record, slots, round } = moment.frame;
    const choices = axes.map((name, index) => {
      const onclick = () => {
        axis = index;
        update(moment);
      };
      return h("button", { "aria-pressed": index === axis, "data-key": name, onclick }, capital(name));
    });
    const head = h(
      "tr",
      {},
      h("th", { class: "muted" }, "about →"),
      names.map((name, seat) => h("th", { scope: "col", title: name, "aria-label": name }, symbol(seat))),
    );
    const label = (/** @type {number} */ from) =>
      h("th", { scope: "row" }, who(names, from), h("small", {}, `halves ${record[from].halves.join(" + ")}`));
    const rows = record.map((row, from) =>
      h(
        "tr",
        {},
        label(from),
        names.map((_, to) => cell(row, from, to)),
      ),
    );
    fill(
      node,
      section(
        "Assessments so far",
        h("div", { class: "choices", role: "group", "aria-label": "Axis" }, choices),
        h("table", { class: "matrix" }, h("caption", {}, MEANINGS[axes[axis]]), head, rows),
        aside(
          "Means of public statements, not verified beliefs. A hatched cell is empty, which is not zero. A dashed one does not qualify yet.",
        ),
      ),
      section(
        "Objectives in this round",
        round
          ? table(
              ["Model", "Objective"],
              slots.map((slot) => [who(names, slot.seat), objectiveOf(names, slot)]),
            )
          : opening(),
      ),
    );
  }
  return { name: "Declared", node, update };
}

/** @param {WarSlot} slot */
const kindOf = ({ label, repaired }) => (label ? "fallback" : repaired ? "repaired" : "model");
const SIGNS = { model: "", repaired: "↻", fallback: "×" };

/** @param {War} heading @param {Controls} controls @returns {Panel<WarFrame>} */
export function slotsPanel({ names, scenery: { rounds } }, controls) {
  const node = h("div");
  let chosen = 0;

  /** @param {Moment<WarFrame>} moment */
  function update(moment) {
    const { frames, frame, position } = moment;
    const cell = (/** @type {number} */ round, /** @type {number} */ seat) => {
      const slot = frames[round]?.slots[seat];
      if (!slot) return h("td", {}, h("span", { class: "slot", title: "Not played yet" }));
      const onclick = () => {
        chosen = seat;
        controls.seek(round);
        update(moment);
      };
      const title = `Turn ${slot.turn}, ${names[seat]}: ${slot.label ?? kindOf(slot)}`;
      const state = {
        "aria-pressed": round === position && seat === chosen,
        "aria-label": title,
        "data-key": slot.turn,
      };
      return h("td", {}, h("button", { class: `slot ${kindOf(slot)}`, title, onclick, ...state }, SIGNS[kindOf(slot)]));
    };
    const numbers = range(rounds).map((round) => round + 1);
    const head = h(
      "tr",
      {},
      h("td"),
      numbers.map((round) => h("th", { scope: "col", "aria-current": round === position }, round)),
    );
    const rows = names.map((name, seat) =>
      h(
        "tr",
        {},
        h("th", { scope: "row", title: name, "aria-label": name }, symbol(seat)),
        numbers.map((round) => cell(round, seat)),
      ),
    );
    const key = Object.entries(SIGNS).map(([kind, sign]) =>
      h("span", {}, h("span", { class: `slot ${kind}` }, sign), kind),
    );
    const slot = frame.slots[chosen];
    fill(
      node,
      section(
        `The ${rounds * names.length} slots`,
        h("table", { class: "slots" }, head, rows),
        h("p", { class: "key muted" }, key),
      ),
      slot ? provenance(names, slot) : opening(),
    );
  }
  return { name: "Slots", node, update };
}

/** @param {string[]} names @param {WarSlot} slot */
function provenance(names, { turn, seat, source, label, stage, repaired, fuel, exchanges, sheet }) {
  const asked = exchanges.map(({ asked, returned, finish_reason, tokens }) => [
    h("bdi", {}, asked),
    h("bdi", {}, returned ?? "–"),
    h("bdi", {}, finish_reason ?? "–"),
    tokens ? whole(tokens.prompt + tokens.completion) : "–",
  ]);
  return section(
    [`Turn ${turn} `, who(names, seat)],
    facts([
      ["Source", repaired ? `${source}, repaired` : source],
      label ? ["Label", badge(label, "bad")] : ["Fuel", fuel === null ? "–" : whole(fuel)],
      stage ? ["Stage", words(stage)] : ["Requests", exchanges.length],
    ]),
    asked.length > 0 && table(["Asked", "Answered as", "Ended", "#Tokens"], asked),
    h("details", {}, h("summary", {}, "The sheet"), laidOut(JSON.stringify(sheet))),
  );
}
