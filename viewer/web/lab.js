// The author's agent on the turn that is shown: its log, fuel, planes and memory.

import {
  aside,
  badge,
  brief,
  capital,
  facts,
  failed,
  fill,
  h,
  notice,
  prose,
  section,
  sum,
  whole,
  words,
} from "./dom.js";
import { unsent } from "./panels.js";
import { request } from "./reel.js";
import { planesOf, showPort } from "./tensors.js";

const STAGES = ["Input adapters", "Agent", "Orders adapter"];
const MEMORIES = ["memory", "ant_memory"];

/** @param {Moment} moment @param {string} [manifest] @returns {Promise<LabAnswer>} */
export async function ask({ seat, position }, manifest) {
  const options = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ seat, position, manifest }),
  };
  return (await request("lab", options)).json();
}

/** Shows the answers to questions, one at a time. Those that are overtaken while they wait are never asked. */
export class Readout {
  node = h("div", { class: "readout" });
  /** @type {(() => Promise<void>) | null} */
  #next = null;
  #busy = false;
  /** @type {string | null} */
  #plane = null;

  /** @param {Heading} heading @param {(overlay: Overlay | null) => void} overlay */
  constructor(heading, overlay) {
    this.heading = heading;
    this.overlay = overlay;
  }

  /**
   * @param {Moment} moment
   * @param {() => Promise<LabAnswer[]>} question its own answer, and any to compare with
   */
  async show(moment, question) {
    const job = async () => {
      const [answer, saved] = await question();
      if (!this.node.isConnected) return;
      const reached = answer.reached ?? saved?.reached;
      if (reached === undefined) return this.#present(moment, answer, saved?.call);
      const progress = h("progress", { max: moment.position + 1, value: reached });
      fill(
        this.node,
        notice("loading", `Playing its ${this.heading.unit}s up to here, to rebuild its memory`, progress),
      );
      this.#next ??= job;
    };
    this.#next = job;
    if (this.#busy) return;
    this.node.ariaBusy = String((this.#busy = true));
    while (this.#next) {
      const next = this.#next;
      this.#next = null;
      await next().catch((error) => fill(this.node, failed(error)));
    }
    this.node.ariaBusy = String((this.#busy = false));
  }

  /** The board must not keep showing a call that is no longer followed. */
  leave() {
    this.#next = null;
    this.overlay(null);
  }

  /** @param {Moment} moment @param {LabAnswer} answer @param {Call | null | undefined} saved */
  #present(moment, { call, mistake }, saved) {
    const { position, seat, seen } = moment;
    this.node.dataset.position = String(position);
    if (!call) {
      this.overlay(null);
      const uncalled = notice(
        "empty",
        "The agent was not called here.",
        "The record has a fallback that would not repeat. Step on.",
      );
      const wrong = h("pre", { class: "mistake", role: "alert" }, mistake);
      return void fill(this.node, mistake ? wrong : seen === null ? unsent(this.heading, position) : uncalled);
    }
    const choose = (/** @type {string} */ name) => {
      this.#plane = name === this.#plane ? null : name;
      this.#present(moment, { call }, saved);
    };
    const planes = [...call.inputs, ...call.outputs].flatMap((port) => planesOf(port).planes);
    this.overlay({
      position,
      seat: seat ?? 0,
      call,
      plane: planes.find((plane) => plane.name === this.#plane) ?? null,
    });
    const ports = (/** @type {string} */ title, /** @type {Port[]} */ ports) =>
      ports.length > 0 &&
      section(
        title,
        ports.map((port) => showPort(port, this.#plane, choose)),
      );
    fill(
      this.node,
      verdict(call),
      fuel(call, saved),
      call.log !== "" && section("Log", h("pre", { class: "text log" }, call.log)),
      ports("Inputs", call.inputs),
      ports(
        "Memory that it wrote",
        call.outputs.filter((port) => MEMORIES.includes(port.name)),
      ),
      ports(
        "Outputs",
        call.outputs.filter((port) => !MEMORIES.includes(port.name)),
      ),
      call.orders !== null && section("Orders", h("pre", { class: "text" }, call.orders)),
      planes.length > 0 &&
        aside(
          "Brighter is larger, and blue is below zero. Choose a plane of the board's size to lay it over the board.",
        ),
    );
  }
}

/** @param {Call} call */
function verdict({ fault, difference, log }) {
  if (fault) return notice("error", [badge(fault.label, "bad"), ` in the ${words(fault.stage)}`], fault.cause);
  const kind = difference ? badge("Differs from the record", "warn") : badge("Follows the record", "good");
  return h(
    "p",
    { class: "verdict" },
    kind,
    log === "" && badge("Empty log"),
    difference && aside(prose(capital(difference))),
  );
}

/** @param {Call} call @param {Call | null | undefined} saved */
function fuel(call, saved) {
  const figures = (/** @type {Call} */ { fuel }) => [
    ...STAGES.map((_, stage) => fuel[stage]),
    fuel.length === STAGES.length ? sum(fuel) : undefined,
  ];
  const [now, before] = [figures(call), saved && figures(saved)];
  const tiles = facts(
    [...STAGES, "Fuel in all"].map((stage, row) => {
      const [figure, change] = [now[row], (now[row] ?? NaN) - (before?.[row] ?? NaN)];
      const changed =
        Boolean(change) && badge(`${change > 0 ? "+" : "−"}${whole(Math.abs(change))}`, change > 0 ? "warn" : "good");
      return [stage, [figure === undefined ? "–" : whole(figure), " ", changed]];
    }),
  );
  const recorded = call.recorded_fuel !== null && ` The match recorded ${whole(call.recorded_fuel)}.`;
  return [
    tiles,
    aside(`It may use ${brief(call.allowance)}.`, recorded, saved && " Changes are from the saved manifest."),
  ];
}

/** @param {Heading} heading @param {(overlay: Overlay | null) => void} overlay @returns {Panel} */
export function labPanel(heading, overlay = () => {}) {
  if (!heading.lab?.given) {
    const next = prose("For its log, planes, memory and policy, run `agon view REPLAY --agent AGENT`.");
    return { name: "Agent", node: notice("empty", "No agent was given.", next), update() {} };
  }
  const [{ name, played }, readout, about] = [heading.lab, new Readout(heading, overlay), aside()];
  const update = (/** @type {Moment} */ moment) => {
    const relation = played[moment.seat ?? 0]
      ? "which played this seat"
      : "which is not the agent that played this seat";
    fill(about, h("code", {}, name), `, ${relation}, on ${heading.unit} ${moment.position + 1}.`);
    readout.show(moment, async () => [await ask(moment)]);
  };
  return { name: "Agent", node: h("div", {}, about, readout.node), seated: true, update, leave: () => readout.leave() };
}
