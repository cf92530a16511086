// The viewer for an organizer's own game, which gives shapes and text, and never a script.

import { badge, fill, h, keepSharp, pen, table, words } from "./dom.js";
import { isDark } from "./masthead.js";
import { ordered, seatPanel } from "./panels.js";
import { colourOf, who } from "./seats.js";

/** @param {Shape["colour"]} colour */
function paint(colour) {
  if (colour === "ink") return isDark() ? "#eeebe2" : "#22201b";
  if (colour === "faint") return isDark() ? "#2c2a25" : "#e6e2d7";
  return "seat" in colour ? colourOf(colour.seat) : `#${colour.rgb.toString(16).padStart(6, "0")}`;
}

/** @param {CanvasRenderingContext2D} ink @param {Shape} shape */
function trace(ink, shape) {
  ink.fillStyle = ink.strokeStyle = paint(shape.colour);
  ink.beginPath();
  if (shape.kind === "label") {
    // Browsers round tiny fonts, so the text is set large and scaled.
    ink.save();
    ink.transform(shape.height / 100, 0, 0, shape.height / 100, shape.centre.x, shape.centre.y);
    ink.fillText(shape.text, 0, 0);
    return ink.restore();
  }
  if (shape.kind === "rectangle") ink.rect(shape.corner.x, shape.corner.y, shape.width, shape.height);
  else if (shape.kind === "circle") ink.arc(shape.centre.x, shape.centre.y, shape.radius, 0, 2 * Math.PI);
  else shape.points.forEach(({ x, y }) => ink.lineTo(x, y));
  if (shape.kind !== "line") return ink.fill();
  ink.lineWidth = shape.width;
  if (shape.width > 0) ink.stroke();
}

/** @param {HTMLCanvasElement} canvas @param {Sketch} sketch */
function draw(canvas, { width, height, shapes }) {
  const [ink, scale] = [pen(canvas), Math.min(canvas.width / width, canvas.height / height)];
  ink.reset();
  ink.setTransform(scale, 0, 0, scale, (canvas.width - scale * width) / 2, (canvas.height - scale * height) / 2);
  const style = { lineCap: "round", lineJoin: "round", textAlign: "center", textBaseline: "middle" };
  Object.assign(ink, style, { font: "100px system-ui, sans-serif" });
  ink.rect(0, 0, width, height);
  ink.clip();
  shapes.forEach((shape) => trace(ink, shape));
}

/** @param {Heading} heading @returns {Panel<SketchFrame>} */
function scorePanel(heading) {
  const node = h("div");
  const update = (/** @type {Moment<SketchFrame>} */ { frame: { seats }, position }) => {
    const ranks = position === heading.last ? heading.result?.seats.map(({ rank }) => rank) : undefined;
    const rows = ordered(heading, (seat) => (ranks ? -ranks[seat] : seats[seat].score)).map((seat) => {
      const { score, is_out, orders, fallback } = seats[seat];
      const did = fallback ? badge(fallback[0], "bad") : orders !== null && h("code", {}, orders);
      return [ranks?.[seat], [who(heading.names, seat), " ", is_out && badge("out")], score, did];
    });
    fill(node, table([ranks ? "#Rank" : "", "Seat", "#Score", "Last orders"], rows));
  };
  return { name: "Scores", node, update };
}

/** @param {Heading} heading @returns {Show<SketchFrame>} */
export function sketchShow(heading) {
  const [canvas, caption] = [h("canvas", { class: "sketch", role: "img" }), h("div", { class: "caption" })];
  const stage = h("div", { class: "field", "--aspect": "1" }, canvas, caption);
  /** @type {Sketch | undefined} */
  let shown;
  keepSharp(canvas, () => shown && draw(canvas, shown));
  return {
    title: heading.game,
    stage,
    panels: [scorePanel(heading), seatPanel(heading)],
    lanes: ["Fallbacks"],
    marks: ({ seats }) =>
      seats.flatMap(({ fallback }, seat) =>
        fallback ? { lane: 0, seat, text: `${heading.names[seat]} fell back: ${words(fallback.join(", "))}` } : [],
      ),
    rate: 8,
    draw({ frame, sketch }) {
      /** @type {Sketch} */
      const now = sketch === null ? frame.sketch : JSON.parse(sketch);
      if (now === shown) return;
      shown = now;
      caption.textContent = now.caption;
      canvas.ariaLabel = now.caption || "The position";
      stage.style.setProperty("--aspect", `${now.width} / ${now.height}`);
      draw(canvas, now);
    },
  };
}
