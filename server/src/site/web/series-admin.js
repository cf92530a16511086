// What the organizer of a series can do: hide a text, and substitute a model.

import { get, send } from "./api.js";
import { aside, badge, h, notice, table } from "./dom.js";
import { card, drastic, field, form, plain, select } from "./parts.js";

/**
 * A round's strategies and messages.
 * @param {number} game
 * @param {number} round
 * @param {HTMLElement} node
 */
async function texts(game, round, node) {
  const path = `/api/v1/series/games/${game}`;
  /** @type {[WarFrame[], Series, Page<SeriesGame>]} */
  const [rounds, series, ended] = await Promise.all([
    get(`${path}/rounds`),
    get("/api/v1/series"),
    get("/api/v1/series/games", { before: game + 1, limit: 1 }),
  ]);
  const { roster } = series.game?.game === game ? series.game : ended.items[0];
  const rows = (rounds[round]?.slots ?? []).flatMap(({ seat, sheet: { strategy, strategy_hidden, messages = [] } }) => {
    const row = (
      /** @type {Child} */ kind,
      /** @type {string} */ text,
      /** @type {boolean | undefined} */ hidden,
      /** @type {object} */ which,
    ) => {
      const hide = () => send("POST", `${path}/hidden`, { round, seat, ...which });
      const question = "It is removed from the replay for good. The game and its numbers stay as they are.";
      return [
        [plain(roster[seat]), h("small", {}, kind)],
        h("bdi", { class: "quote" }, text),
        hidden ? badge("hidden") : drastic("Hide", question, hide, () => texts(game, round, node)),
      ];
    };
    const said = messages.map(({ to, text, hidden }, message) =>
      row(["to ", plain(roster[to])], text, hidden, { message }),
    );
    return strategy === undefined ? [] : [row("strategy", strategy, strategy_hidden, {}), ...said];
  });
  node.replaceChildren(
    rows.length
      ? table(["From", "Text", "#"], rows)
      : notice("empty", "That round has no published text.", "Choose another."),
  );
  return node;
}

export async function seriesCards() {
  /** @type {Series} */
  const { game, roster, pool } = await get("/api/v1/series");
  const number = (/** @type {string} */ name, /** @type {number} */ value, /** @type {number | null} */ max) =>
    h("input", { name, value, max, type: "number", min: 1, required: true });
  const hiding =
    game &&
    form(
      "Show its texts",
      (at) => texts(Number(at.game), Number(at.round), h("div")),
      field("Game", number("game", game.game, game.game)),
      field("Round", number("round", game.rounds || 1, null)),
    );
  const choice = (/** @type {string} */ name, /** @type {Model[]} */ models) =>
    select(
      name,
      models.map((model) => [model.name, model.name]),
    );
  const substitute = (/** @type {object} */ change) =>
    send("POST", "/api/v1/series/substitutions", change).then(() => location.assign("/"));
  const fields = [
    field("Leaves", choice("out", roster)),
    field("Joins", choice("in", pool)),
    field("Reason, which is public", h("input", { name: "reason", required: true })),
  ];
  return [
    card("Hide a text", hiding ?? aside("No game has opened yet.")),
    card(
      "Substitute a model",
      pool.length
        ? form("Substitute", substitute, fields)
        : aside("There is no candidate. List one in league.yaml, or upload one."),
      aside("It is recorded, and never shown as an elimination."),
    ),
  ];
}
