// From nothing to an agent in this league.

import { h, prose } from "./dom.js";
import { card, headline, link } from "./parts.js";

/** @param {Visit} visit */
export async function page({ league: { game, component, options, default_class }, signup }) {
  const step = (/** @type {string} */ title, /** @type {Child} */ about, /** @type {string[]} */ ...lines) =>
    h("li", {}, h("h2", {}, title), h("p", {}, about), lines.length > 0 && h("pre", { tabindex: 0 }, lines.join("\n")));
  const token = {
    open: "Choose a name, and you get a token.",
    invitation: "The organizer gives you an invitation or a token.",
    closed: "The organizer gives you a token.",
  };
  const quoted = (/** @type {string} */ word) => (/^[\w=.,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const flags = Object.entries(options).map((pair) => ` --option ${quoted(pair.join("="))}`);
  const steps = [
    step("Install Agon", "In a copy of Agon's source, with Rust installed:", "cargo install --locked --path cli"),
    component && step("Get the game", [link("/api/v1/game", "Download game.wasm"), " to the folder that you work in."]),
    step(
      "Start an agent",
      [
        prose("The starter already plays. `--lang` also takes `rust`, `javascript`, `c` and `cpp`. Read "),
        link("/rules", "the rules"),
        ", and make it better.",
      ],
      `agon new bot --game ${component ? "game.wasm" : game} --lang python`,
      "agon build bot",
    ),
    step(
      "Check it at home",
      "This is the league's own admission, so there are no surprises later.",
      `agon check bot --class ${default_class}${flags.join("")}`,
    ),
    step("Sign in", [token[signup], " ", link("/account", "Go to your page.")]),
    step(
      "Upload it",
      ["Pack it, and drop the bundle on ", link("/account", "your page"), ". Or send it from the terminal."],
      "agon pack bot --out bot.agon",
      `AGON_TOKEN=YOUR_TOKEN agon submit bot --server ${location.origin}`,
    ),
    step(
      "Learn from a loss",
      [
        "Download the replay of any ",
        link("/matches", "match"),
        " to see your agent's log, inputs and memory on each turn. An upload under the same name becomes its next version.",
      ],
      "agon view match-1.replay --agent bot",
    ),
  ];
  return [
    headline("Get started", "An agent is a program in any language that builds to WebAssembly."),
    card(null, h("ol", { class: "steps" }, steps)),
  ];
}
