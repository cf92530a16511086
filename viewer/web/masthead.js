// The bar at the top of every page, and the choice of light or dark.

import { h, svg, tool } from "./dom.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

export const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);

/** A browser may deny storage to a file or a private window. The choice then lasts for this page. */
function remembered(/** @type {string} */ choice) {
  try {
    if (choice) localStorage.setItem("agon-theme", choice);
    return localStorage.getItem("agon-theme") ?? "";
  } catch {
    return choice;
  }
}

function wear(choice = "") {
  root.dataset.theme = remembered(choice);
  dispatchEvent(new Event("theme"));
}

/** @type {(name: string, home: string | null, ...children: Child[]) => HTMLElement} */
export function masthead(name, home, ...children) {
  wear();
  system.addEventListener("change", () => wear());
  const logo = svg(
    "svg",
    { viewBox: "0 0 32 32", "aria-hidden": true },
    svg("path", { d: "M16 1 29 8.5v15L16 31 3 23.5v-15zM16 8 9 23h4.2l2.8-6.6 2.8 6.6H23z" }),
  );
  return h(
    "header",
    { class: "masthead" },
    h("a", { class: "brand", href: home }, logo, h("bdi", {}, name)),
    children,
    tool("theme", "Switch between light and dark", () => wear(isDark() ? "light" : "dark")),
  );
}
