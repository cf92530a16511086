// Pieces that several pages have.

import { failed, fill, h } from "./dom.js";

/**
 * Also names the browser's tab.
 * @type {(title: string, ...about: Child[]) => HTMLElement}
 */
export function headline(title, ...about) {
  document.title = `${title} · ${document.querySelector(".brand")?.textContent}`;
  return h("div", { class: "headline" }, h("h1", {}, h("bdi", {}, title)), h("p", { class: "muted" }, about));
}

/** @type {(title: Child, ...children: Child[]) => HTMLElement} */
export const card = (title, ...children) => h("section", { class: "card" }, title && h("h2", {}, title), children);

/** @type {(href: string, ...children: Child[]) => HTMLElement} */
export const link = (href, ...children) => h("a", { href, "data-key": href }, children);

export const plain = (/** @type {string} */ text) => h("bdi", {}, text);

/** @param {{entry: number, name: string}} seat */
export const entryLink = ({ entry, name }) => link(`/entries/${entry}`, plain(name));

/**
 * In the reader's own time zone.
 * @param {string} stamp
 */
export const time = (stamp) =>
  h(
    "time",
    { datetime: stamp, title: stamp },
    new Date(stamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
  );

/** @param {number} size */
export function bytes(size) {
  const power = Math.min(3, Math.floor(Math.log2(size || 1) / 10));
  return `${Number((size / 1024 ** power).toFixed(1))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

export const percent = (/** @type {number} */ share) => `${Number((100 * share).toPrecision(share < 0.1 ? 2 : 3))}%`;

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export const field = (label, control) => h("label", { class: "labelled" }, h("span", {}, label), control);

/** @param {string} name @param {[unknown, string][]} options @param {string} [chosen] */
export const select = (name, options, chosen) =>
  h(
    "select",
    { name },
    options.map(([value, text]) => h("option", { value: String(value), selected: String(value) === chosen }, text)),
  );

/**
 * A form that shows what came of it, or what went wrong.
 * @param {string} verb
 * @param {(values: Record<string, string>) => Promise<Child | void>} act
 * @param {Child[]} fields
 */
export function form(verb, act, ...fields) {
  const [button, outcome] = [
    h("button", { class: fields.length ? "primary" : null }, verb),
    h("div", { "aria-live": "polite" }),
  ];
  const onsubmit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    button.disabled = true;
    const values = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(node)));
    fill(outcome, (await act(values).catch(failed)) ?? null);
    button.disabled = false;
  };
  const node = h("form", { onsubmit }, h("div", { class: "fields" }, fields, button), outcome);
  return node;
}

/**
 * A button for what cannot be undone. It asks first.
 * @param {string} verb
 * @param {string} question
 * @param {() => Promise<unknown>} act
 * @param {() => unknown} then
 */
export function drastic(verb, question, act, then = () => location.reload()) {
  const onclick = () => {
    const confirm = form(
      verb,
      () =>
        act()
          .then(then)
          .then(() => dialog.close()),
      h("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
    );
    /** @type {HTMLDialogElement} */
    const dialog = h("dialog", { "aria-label": verb, onclose: () => dialog.remove() }, h("p", {}, question), confirm);
    document.body.append(dialog);
    dialog.showModal();
  };
  return h("button", { type: "button", class: "small", onclick }, verb);
}

/** @type {(about: Child, secret: string) => HTMLElement} */
export const secret = (about, secret) =>
  h("div", { class: "secret" }, h("p", {}, about, " It is shown only now."), h("code", {}, secret));

/**
 * A list that grows by a page at a time.
 * @template Item
 * @param {(before: number | null) => Promise<Page<Item>>} load
 * @param {(items: Item[], more: boolean) => Child} show
 */
export async function paged(load, show) {
  const node = h("div");
  /** @type {Item[]} */
  const items = [];
  const extend = async (/** @type {number | null} */ before) => {
    const page = await load(before);
    items.push(...page.items);
    const more = page.next !== null && form("Show older", () => extend(page.next));
    if (more) more.querySelector("button")?.setAttribute("data-key", "older");
    fill(node, show(items, page.next !== null), more);
  };
  await extend(null);
  return node;
}
