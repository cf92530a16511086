// Building pages. A string always becomes a text node, so nobody's text is ever markup.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes `onNAME` is a listener, and `--NAME` a style property
 * @param {Child[]} children
 */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === null || value === undefined) continue;
    else if (name.startsWith("--")) /** @type {any} */ (element).style.setProperty(name, value);
    else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
    else element.setAttribute(name, String(value));
  }
  return fill(element, children);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => SVGElement} */
export function svg(tag, attributes = {}, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replaces an element's children. A control that had the focus hands it to the one with its `data-key`.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  const flat = /** @type {any[]} */ (children).flat(Infinity);
  element.replaceChildren(...flat.filter((child) => child !== null && child !== undefined && child !== false));
  if (key) /** @type {HTMLElement | null} */ (element.querySelector(`[data-key="${CSS.escape(key)}"]`))?.focus();
  return element;
}

/** @type {(kind: "empty" | "loading" | "error", what: Child, ...next: Child[]) => HTMLElement} */
export function notice(kind, what, ...next) {
  const role = kind === "error" ? "alert" : "status";
  return h("div", { class: `notice ${kind}`, role }, h("strong", {}, what), next.length > 0 && h("p", {}, next));
}

/** An error that says what to do. */
export class Trouble extends Error {
  /** @param {string} message @param {string} help */
  constructor(message, help, status = 0) {
    super(message);
    this.help = help;
    this.status = status;
  }
}

/** @param {unknown} error */
export function failed(error) {
  const help = error instanceof Trouble ? error.help : "Load the page again.";
  return notice("error", capital(error instanceof Error ? error.message : String(error)), prose(capital(help)));
}

/**
 * Text in which backticks mark code.
 * @param {string} text
 */
export function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/**
 * A heading that starts with `#` is of a column of numbers.
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const kind = (/** @type {number} */ column) => (headings[column]?.startsWith("#") ? "number" : null);
  const head = headings.map((text, column) => h("th", { class: kind(column), scope: "col" }, text.replace(/^#/, "")));
  const body = rows.map((row) =>
    h(
      "tr",
      {},
      row.map((cell, column) => h("td", { class: kind(column) }, cell)),
    ),
  );
  return h("div", { class: "scroller" }, h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body)));
}

/** @type {(title: Child, ...children: Child[]) => HTMLElement} */
export const section = (title, ...children) => h("section", {}, h("h3", {}, title), children);

/** @type {(...children: Child[]) => HTMLElement} */
export const aside = (...children) => h("p", { class: "muted" }, children);

/** @type {(text: Child, tone?: string) => HTMLElement} */
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

/** @param {[Child, Child][]} pairs */
export const facts = (pairs) =>
  h(
    "dl",
    { class: "facts" },
    pairs.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );

const ICONS = {
  play: "M7 4.5v15l12-7.5z",
  pause: "M8 5v14M16 5v14",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  first: "M6 5v14M18 5l-7 7 7 7",
  last: "M18 5v14M6 5l7 7-7 7",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  link: "M10 14l4-4M11 7l1-1a4.2 4.2 0 0 1 6 6l-1 1M13 17l-1 1a4.2 4.2 0 0 1-6-6l1-1",
  theme: "M20 14A8 8 0 1 1 10 4a6.5 6.5 0 0 0 10 10z",
  keys: "M3 7h18v11H3zM7 11h.01M12 11h.01M17 11h.01M8 15h8",
};

/** @param {keyof typeof ICONS} name */
export const icon = (name) =>
  svg("svg", { class: `icon ${name}`, viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

/** @type {(name: keyof typeof ICONS, label: string, onclick: () => unknown) => HTMLButtonElement} */
export const tool = (name, label, onclick) =>
  h("button", { class: "tool", title: label, "aria-label": label, onclick }, icon(name));

/**
 * Calls `draw` whenever the canvas is resized or the theme changes.
 * @param {HTMLCanvasElement} canvas
 * @param {() => void} draw
 */
export function keepSharp(canvas, draw) {
  const observer = new ResizeObserver(() => {
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width > 0 && canvas.height > 0) draw();
  });
  observer.observe(canvas);
  addEventListener("theme", draw);
}

/** @param {HTMLCanvasElement} canvas */
export const pen = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

export const capital = (/** @type {string} */ text) => text.charAt(0).toUpperCase() + text.slice(1);
export const words = (/** @type {string} */ name) => name.replaceAll("_", " ");
export const whole = new Intl.NumberFormat("en").format;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
/** With G for a thousand million, since B means bytes here. */
export const brief = (/** @type {number} */ number) => compact.format(number).replace("B", "G");
export const count = (/** @type {number} */ n, /** @type {string} */ one, many = `${one}s`) =>
  `${whole(n)} ${n === 1 ? one : many}`;
export const range = (/** @type {number} */ length) => Array.from({ length }, (_, index) => index);
export const sum = (/** @type {number[]} */ numbers) => numbers.reduce((total, number) => total + number, 0);
export const clamp = (/** @type {number} */ value, /** @type {number} */ least, /** @type {number} */ most) =>
  Math.min(most, Math.max(least, value));
export const bytesOf = (/** @type {string} */ base64) => {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
};
