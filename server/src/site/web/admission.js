// Admission's report on one upload.

import { get } from "./api.js";
import { aside, badge, brief, count, failed, fill, h, notice, prose, section, table, whole } from "./dom.js";
import { bytes, card, headline, link, percent, plain } from "./parts.js";

/** @type {Record<string, (amount: number) => string>} */
const UNITS = { fuel: brief, deadline: (microseconds) => `${whole(Math.ceil(microseconds / 1000))} ms` };

/** @param {Finding} finding @param {string} tone */
const finding = ({ code, place, cause, fix, log }, tone) =>
  h(
    "li",
    {},
    h("div", {}, badge(code, tone), " ", h("code", {}, place)),
    h("p", {}, prose(cause)),
    aside("To fix it: ", prose(fix)),
    log && h("pre", { class: "text" }, log),
  );

/** @param {Version} version */
function report({ report, entry, state, class: kind }) {
  if (!report) return notice("empty", `It was ${state} before admission tried it.`, "Upload it again for a verdict.");
  const { admitted, name, problems, warnings, headroom, turns_stood } = report;
  const limits = headroom.map(({ limit, used, allowed, place }) => [
    [limit, h("small", {}, place)],
    h("div", { class: "gauge plain-gauge", "--value": Math.min(1, used / (allowed || 1)), "aria-hidden": true }),
    [
      `${(UNITS[limit] ?? bytes)(used)} of ${(UNITS[limit] ?? bytes)(allowed)}`,
      h("small", {}, percent(used / (allowed || 1))),
    ],
  ]);
  const next = admitted
    ? [`${count(turns_stood, "trial turn")} stood. `, link(`/entries/${entry}`, "Follow its matches.")]
    : prose("Mend what is listed, and upload it again. `agon check` gives the same verdict at home.");
  return [
    h(
      "div",
      { class: `ruling ${admitted ? "good" : "bad"}` },
      h("h3", {}, plain(name ?? "The upload"), admitted ? ` is admitted to the ${kind} class` : " is rejected"),
      h("p", {}, next),
    ),
    problems.length > 0 &&
      section(
        "Problems",
        h(
          "ul",
          { class: "calls" },
          problems.map((found) => finding(found, "bad")),
        ),
      ),
    warnings.length > 0 &&
      section(
        "Warnings",
        h(
          "ul",
          { class: "calls" },
          warnings.map((found) => finding(found, "warn")),
        ),
      ),
    limits.length > 0 && section("How close it came to each limit", table(["Limit", "", "#Used"], limits)),
  ];
}

/**
 * Shows the report in `node` once there is one.
 * @param {HTMLElement} node
 * @param {Version} version
 */
export async function follow(node, version) {
  fill(
    node,
    notice(
      "loading",
      "Admission is compiling it and playing trial turns",
      "It is safely stored, so you can leave this page.",
    ),
  );
  while (version.state === "testing") {
    await new Promise((wake) => setTimeout(wake, 500));
    version = await get(`/api/v1/versions/${version.id}`);
  }
  fill(node, report(version));
}

/** @param {Visit} visit */
export async function page({ ids: [id] }) {
  const [version, node] = [await get(`/api/v1/versions/${id}`), h("div", { "aria-live": "polite" })];
  follow(node, version).catch((error) => fill(node, failed(error)));
  return [
    headline(
      `Upload ${id}`,
      "By ",
      plain(version.owner),
      " · ",
      link(`/api/v1/versions/${id}/bundle`, "Download the bundle"),
    ),
    card(null, node),
  ];
}
