// The hex board, with a round's attacks numbered in the order fought.

import { fill, range, svg } from "./dom.js";
import { colourOf, shapeOf } from "./seats.js";

/** From a hexagon's middle to a corner. */
const SIZE = 30;
const CORNERS = range(6).map((corner) =>
  [Math.sin, Math.cos].map((along) => (SIZE - 1.2) * along((corner * Math.PI) / 3)).join(","),
);

const middle = (/** @type {Hex} */ [q, r]) => [SIZE * Math.sqrt(3) * (q + r / 2), SIZE * 1.5 * r];
export const cellName = (/** @type {Hex} */ cell) => `[${cell.join(", ")}]`;

export class HexBoard {
  node = svg("svg", { class: "hexes", viewBox: "-345 -306 690 612", role: "img", "aria-label": "The board" });

  /** @param {string[]} names */
  constructor(names) {
    this.names = names;
  }

  /** @param {Land[]} board @param {Battle[]} battles @param {WarFrame["fortifies"]} fortifies */
  draw(board, battles, fortifies) {
    const moved = fortifies
      .filter((order) => !order.cancelled)
      .map((order) => arrow(order, "fortify", `+${order.troops}`));
    const fought = battles.map((battle, index) =>
      arrow(battle, `attack ${battle.rolls ? battle.outcome : "cancelled"}`, String(index + 1)),
    );
    fill(
      this.node,
      board.map((land) => this.#land(land)),
      moved,
      fought,
    );
  }

  /**
   * Brings one attack forward, or with null none.
   * @param {number | null} chosen
   */
  single(chosen) {
    this.node
      .querySelectorAll(".attack")
      .forEach((attack, index) => attack.classList.toggle("faint", chosen !== null && index !== chosen));
  }

  /** @param {Land} land */
  #land({ cell, owner, troops, resource }) {
    const title = `${cellName(cell)}: ${owner === null ? "neutral" : this.names[owner]}, ${troops} troops${resource ? ", a resource" : ""}`;
    return svg(
      "g",
      {
        class: resource ? "land resource" : "land",
        transform: `translate(${middle(cell)})`,
        "--seat": owner === null ? null : colourOf(owner),
      },
      svg("title", {}, title),
      svg("polygon", { points: CORNERS.join(" ") }),
      resource && svg("circle", { r: 20 }),
      owner !== null && svg("path", { d: shapeOf(owner), transform: "translate(0 -13) scale(.42)" }),
      svg("text", { y: owner === null ? 6 : 11 }, troops),
    );
  }
}

/**
 * It keeps to its own right, so that two cells can attack each other.
 * @param {{from: Hex, to: Hex}} order
 * @param {string} kind
 * @param {string} label
 */
function arrow({ from, to }, kind, label) {
  const [[x, y], [toX, toY]] = [middle(from), middle(to)];
  const angle = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
  return svg(
    "g",
    {
      class: `order ${kind}`,
      transform: `translate(${(x + toX) / 2} ${(y + toY) / 2}) rotate(${angle}) translate(-2 8)`,
    },
    svg("path", { d: "M-10-7.5h14l12 7.5-12 7.5h-14z" }),
    svg("text", { transform: `rotate(${-angle})`, y: 3.6 }, label),
  );
}
