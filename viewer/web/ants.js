// The Ants viewer. A seat's view is drawn from its observation.

import { Painter, eachRun } from "./ants-board.js";
import { Camera } from "./ants-camera.js";
import { LANES, eventsPanel, marksOf, matchPanel } from "./ants-panels.js";
import { MOVES, policyOf } from "./ants-policy.js";
import { h, keepSharp, tool, whole } from "./dom.js";
import { seatPanel } from "./panels.js";
import { heatMap } from "./tensors.js";

/** @typedef {import("./ants-board.js").Scene} Scene */

/** From this size in pixels, a cell has room for its ant's id. */
const ROOM_FOR_IDS = 20;
const PAN = 80;

/** @param {number[]} runs */
function covered(runs, cell = -1) {
  let [cells, within] = [0, false];
  eachRun(runs, (start, count) => {
    cells += count;
    within ||= cell >= start && cell < start + count;
  });
  return { cells, within };
}

/** @param {AntsScenery} scenery @param {Moment<AntsFrame>} moment @returns {Scene} */
function refereeScene({ water }, { frame, frames, position }) {
  return {
    water,
    sight: null,
    ants: frame.seats.map((colony) => colony.ants),
    fallen: frame.seats.map((colony) => colony.fallen),
    food: frame.food,
    hills: frame.hills,
    ruins: frames.slice(0, position + 1).flatMap((past) => past.razed.map(([cell, owner]) => [cell, owner])),
    razed: frame.razed.map(([cell]) => cell),
  };
}

/**
 * Only what the observation lists is shown. The frame lends each of those its seat's colour and its last step.
 * @param {AntsScenery} scenery
 * @param {AntsFrame} frame
 * @param {AntsObservation | null} seen
 * @returns {Scene}
 */
function seatScene({ cols }, frame, seen) {
  const cells = (/** @type {number[][]} */ points = []) => points.map(([row, col]) => row * cols + col);
  const [ants, hills] = [new Set([...cells(seen?.mine), ...cells(seen?.foes)]), cells(seen?.hills)];
  return {
    water: seen?.water.rle ?? [],
    sight: seen?.vis.rle ?? [],
    ants: frame.seats.map((colony) => colony.ants.filter((ant) => ants.has(Math.floor(ant / MOVES.length)))),
    food: cells(seen?.food),
    hills: frame.hills.filter(([cell]) => hills.includes(cell)),
    fallen: [],
    ruins: [],
    razed: [],
  };
}

/**
 * @param {Heading<AntsScenery>} heading
 * @param {Controls} controls
 * @returns {import("./watch.js").GameShow}
 */
export function antsShow(heading, controls) {
  const { scenery, names } = heading;
  const { rows, cols } = scenery;
  const canvas = h("canvas", { class: "board", role: "img", "aria-label": `A board of ${rows} by ${cols} cells` });
  const camera = new Camera(canvas, rows, cols, () => controls.redraw());
  const [painter, caption] = [new Painter(camera), h("div", { class: "caption" })];
  /** @type {{moment: Moment<AntsFrame>, scene: Scene, seen: AntsObservation | null} | undefined} */
  let shown;
  /** @type {(Overlay & {heat: HTMLCanvasElement | null}) | null} */
  let overlay = null;
  /** @type {number | null} */
  let hovered = null;

  /** @param {Moment<AntsFrame>} moment */
  function draw(moment) {
    const { frame, seat, position, blend } = moment;
    if (shown?.moment.frame !== frame || shown.moment.seat !== seat || shown.moment.arrived !== moment.arrived) {
      const seen = JSON.parse(moment.seen ?? "null");
      if (!shown) camera.gather(seen?.mine ?? []);
      shown = { moment, seen, scene: seat === null ? refereeScene(scenery, moment) : seatScene(scenery, frame, seen) };
    }
    if (canvas.width === 0 || canvas.height === 0) return;
    const { scene, seen } = Object.assign(shown, { moment });
    const mine = seen?.mine.map(([row, col]) => row * cols + col) ?? [];
    const lab = overlay?.seat === seat ? overlay : null;
    const policy = lab?.position === position && seen && blend === 1 ? policyOf(lab.call, seen.mine, scenery) : null;
    painter.paint(scene, blend, {
      heat: lab?.heat,
      policy: policy?.map((shares, ant) => [mine[ant], shares]),
      ring: hovered,
    });
    if (seen && blend === 1 && camera.scale >= ROOM_FOR_IDS * devicePixelRatio) painter.label(mine, seen.ids);
    const ant = mine.indexOf(hovered ?? -1);
    const odds = policy?.[ant]?.map((share, move) => `${MOVES[move][0]} ${Math.round(100 * share)}%`).join("  ");
    const whose = seat === null ? "" : `What ${names[seat]} knew going into turn ${position + 1}`;
    caption.textContent =
      hovered === null ? whose : [...describe(hovered, scene, seen), ...(odds ? [odds] : [])].join(" · ");
    canvas.dataset.policy = String(policy?.length ?? "");
  }

  /** @param {number} cell @param {Scene} scene @param {AntsObservation | null} seen */
  function describe(cell, scene, seen) {
    const [row, col] = [Math.floor(cell / cols), cell % cols];
    const here = (/** @type {number[]} */ point) => point[0] === row && point[1] === col;
    const owner = scene.ants.findIndex((ants) => ants.some((ant) => Math.floor(ant / MOVES.length) === cell));
    const [id, foe, hill] = [
      seen?.ids[seen.mine.findIndex(here)],
      seen?.foes.find(here),
      scene.hills.find(([at]) => at === cell),
    ];
    return [
      `[${row}, ${col}]`,
      scene.sight && !covered(scene.sight, cell).within && "out of sight",
      covered(scene.water, cell).within && "water",
      scene.food.includes(cell) && "food",
      hill && `hill of ${names[hill[1]]}`,
      owner >= 0 && `ant of ${names[owner]}`,
      id !== undefined && `id ${id}`,
      foe && `known to it as foe ${foe[2]}`,
    ].filter(Boolean);
  }

  const hover = (/** @type {PointerEvent} */ event) => {
    hovered = event.type === "pointerleave" && event.pointerType === "mouse" ? null : camera.cellAt(event);
    controls.redraw();
  };
  for (const type of /** @type {const} */ (["pointermove", "pointerdown", "pointerleave"]))
    canvas.addEventListener(type, hover);
  keepSharp(canvas, () => shown && draw(shown.moment));

  const visit = (/** @type {number} */ position, /** @type {number=} */ cell) => {
    controls.seek(position);
    if (cell !== undefined) camera.centre(Math.floor(cell / cols) + 0.5, (cell % cols) + 0.5, Math.max(camera.zoom, 2));
  };
  /** @type {(seen: AntsObservation) => [Child, Child][]} */
  const summarise = (seen) => [
    ["Own ants", whole(seen.mine.length)],
    ["Foes in sight", whole(seen.foes.length)],
    ["Food in sight", whole(seen.food.length)],
    ["Hills in sight", whole(seen.hills.length)],
    ["Cells in sight", whole(covered(seen.vis.rle).cells)],
    ["Water known", whole(covered(seen.water.rle).cells)],
  ];
  const [closer, further, fit] = [() => camera.zoomBy(1.5), () => camera.zoomBy(1 / 1.5), () => camera.fit()];
  const pan = (/** @type {number} */ x, /** @type {number} */ y) => () =>
    camera.pan(x * PAN * devicePixelRatio, y * PAN * devicePixelRatio);
  const tools = h(
    "div",
    { class: "zoom" },
    tool("plus", "Zoom in", closer),
    tool("minus", "Zoom out", further),
    tool("fit", "Show the whole board", fit),
  );
  return {
    title: "Ants",
    stage: h("div", { class: "field", "--aspect": `${cols} / ${rows}` }, canvas, tools, caption),
    panels: [matchPanel(heading, controls), eventsPanel(heading, visit), seatPanel(heading, summarise)],
    lanes: LANES,
    marks: (frame) => marksOf(names, frame),
    rate: 10,
    draw,
    keys: {
      "+": ["Zoom in", closer],
      "-": ["Zoom out", further],
      f: ["Show the whole board", fit],
      c: ["Centre on the seat's ants", () => camera.gather(shown?.seen?.mine ?? [])],
      w: ["Pan north", pan(0, -1)],
      a: ["Pan west", pan(-1, 0)],
      s: ["Pan south", pan(0, 1)],
      d: ["Pan east", pan(1, 0)],
    },
    overlay(given) {
      const plane = given?.plane;
      overlay = given && { ...given, heat: plane?.rows === rows && plane.cols === cols ? heatMap(plane, true) : null };
      controls.redraw();
    },
  };
}
