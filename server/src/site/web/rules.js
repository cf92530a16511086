// This league's limits, and its game's rules.

import { get } from "./api.js";
import { aside, brief, h, table, whole } from "./dom.js";
import { blocks, chapters } from "./markdown.js";
import { bytes, card, headline, link } from "./parts.js";
import { request } from "./reel.js";

/**
 * An organizer's own game brings its rules with it.
 * @param {string} game
 */
async function manual(game) {
  const { text, observation_schema, orders_schema } = await get("/api/v1/game/manual");
  const schema = (/** @type {string} */ title, /** @type {unknown} */ json) =>
    h("details", {}, h("summary", {}, title), h("pre", { tabindex: 0 }, JSON.stringify(json, null, 2)));
  return card(
    game,
    h("div", { class: "prose" }, blocks(text)),
    schema("The observation's schema", observation_schema),
    schema("The orders' schema", orders_schema),
    h("p", {}, link("/api/v1/game", "Download the game"), ", to play it at home."),
  );
}

/** @param {Visit} visit */
export async function page({ league: { game, component, options, classes, turns, maps } }) {
  const all = chapters(await (await request("/assets/SPEC.md")).text());
  const wanted = [!component && game.replaceAll("-", " "), "fallbacks"].flatMap((title) =>
    all.filter((chapter) => chapter.title.toLowerCase() === title),
  );
  const rows = Object.entries(classes).map(([name, { size, fuel, deadline_ms, ram, memory }]) => {
    const parts = [
      [memory.base, ""],
      [memory.per_cell, " a cell"],
      [memory.per_ant, " a piece"],
    ].filter(([size]) => size);
    return [
      h("b", {}, name),
      bytes(size),
      brief(fuel),
      `${whole(deadline_ms)} ms`,
      bytes(ram),
      parts.map(([size, each]) => bytes(Number(size)) + each).join(" + ") || "none",
    ];
  });
  const boards = maps.length ? `The boards are ${maps.join(", ")}.` : "Each match's seed makes a new board.";
  return [
    headline(
      "Rules",
      "From ",
      link("/assets/SPEC.md", "the specification"),
      ", which also defines agents, manifests and admission.",
    ),
    card(
      "In this league",
      table(["Class", "#Size", "#Fuel a turn", "#CPU a turn", "#RAM", "Memory between turns"], rows),
      aside(
        `Fuel, CPU time and RAM grow with a board of over 16,384 cells. ${boards}`,
        turns !== null && ` The turn limit is ${whole(turns)}.`,
        Object.entries(options).map(([key, value]) => ` The option ${key} is ${value}.`),
      ),
    ),
    component && (await manual(game)),
    wanted.map(({ title, render }) => card(title, h("div", { class: "prose" }, render()))),
  ];
}
