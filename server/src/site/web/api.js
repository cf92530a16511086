// Asking the server.

import { h } from "./dom.js";
import { request } from "./reel.js";

const stale = h(
  "div",
  { class: "stale", role: "status" },
  "This page is out of date. It will keep trying; if this stays, load it again.",
);

/**
 * Parameters that are empty are left out.
 * @param {string} path
 * @param {Record<string, unknown>} parameters
 */
export function address(path, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
  return given.length ? `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : path;
}

/** @type {(path: string, parameters?: Record<string, unknown>) => Promise<any>} */
export const get = async (path, parameters) => (await request(address(path, parameters))).json();

/** @param {"POST" | "DELETE"} method @param {string} path @param {object} [form] */
export async function send(method, path, form) {
  const response = await request(path, {
    method,
    headers: { "content-type": "application/json" },
    body: JSON.stringify(form),
  });
  return response.status === 204 ? null : response.json();
}

/** The page's own parameters. */
export const asked = () => Object.fromEntries(new URLSearchParams(location.search));

/**
 * Runs `refresh` every so often while the page is in view. A failure is shown until the next success.
 * @param {number} seconds
 * @param {() => Promise<unknown>} refresh
 */
export function every(seconds, refresh) {
  setTimeout(async () => {
    if (!document.hidden)
      await refresh().then(
        () => stale.remove(),
        () => document.body.append(stale),
      );
    every(seconds, refresh);
  }, 1000 * seconds);
}
